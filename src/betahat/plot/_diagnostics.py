"""Plots of how well one model fits."""

from __future__ import annotations

from statistics import NormalDist
from typing import Literal

import numpy as np
from matplotlib.axes import Axes

from betahat._base import Array
from betahat._inputs.options import check_choice, check_count
from betahat._results.cross_validation import CrossValidation
from betahat._results.fit import Fit
from betahat._results.inference import UnpenalisedFit
from betahat.plot._drawing import axes_or_new, expect, guide, ink
from betahat.plot._labels import label_size, plain


def residuals(
    fit: Fit, ax: Axes | None = None, kind: Literal["fitted", "qq", "leverage"] = "fitted"
) -> Axes:
    """Draw a diagnostic of the residuals, each multiplied by the root of its row's weight.

    Those of a binomial or Poisson fit are Pearson's: divided by their standard deviations.

    Args:
        fit: A fit to data in memory. Rows that it left out are not drawn.
        ax: The axes to draw on.
        kind: `"fitted"` draws them against the fitted values, to show curvature or uneven
            variance. `"qq"` sorts them against normal quantiles, with a line through the
            quartiles, to show heavy tails. `"leverage"`, for `ols` or `glm`, draws them
            standardised against leverage, and names the row of largest Cook's distance,
            by its pandas label if it has one.
    """
    expect(fit, Fit, "a Fit, such as ols(X, y) or cv.fit")
    if check_choice("kind", kind, ("fitted", "qq", "leverage")) == "leverage":
        return _influence(fit, ax)
    weights = np.ones(len(fit.residuals)) if fit.weights is None else fit.weights
    rows = np.flatnonzero(fit._training_rows().kept)
    errors, fitted = fit.residuals[rows] * np.sqrt(weights[rows]), fit.fitted[rows]
    label = "Residual" if (weights[rows] == 1).all() else "Weighted residual"
    if fit.family != "gaussian":
        errors, label = errors / np.sqrt(_variances(fit, fitted).clip(1e-16)), "Pearson residual"
    ax = axes_or_new(ax)
    ax.set_ylabel(label)
    if kind == "qq":
        _quantiles(ax, errors)
    else:
        ax.axhline(0, **guide())
        _draw_dots(ax, fitted, errors)
        ax.set_xlabel("Fitted value")
    return ax


def calibration(result: CrossValidation | Fit, ax: Axes | None = None, bins: int = 10) -> Axes:
    """Draw the mean outcome against the mean prediction, for rows binned by their predictions.

    A well calibrated model follows the diagonal, to within the bars of two standard errors.

    Args:
        result: A cross-validation, for its out-of-fold predictions; or a fit, for its fitted
            values, which flatter it.
        ax: The axes to draw on.
        bins: How many bins, of about equal size.
    """
    fit = result.fit if isinstance(result, CrossValidation) else result
    expect(fit, Fit, "a Fit, or the result of ridge_cv or lasso_cv")
    predictions = result.predictions if isinstance(result, CrossValidation) else fit.fitted
    training = fit._training_rows()
    rows = np.flatnonzero(training.kept & np.isfinite(predictions))
    predictions, y = predictions[rows], training.y[rows]
    weights = np.ones(len(rows)) if training.weights is None else training.weights[rows]
    # Cutting by value keeps equal predictions together, whatever the order of the rows.
    edges = np.quantile(predictions, np.linspace(0, 1, check_count("bins", bins, 1) + 1)[1:-1])
    members = np.unique(np.searchsorted(edges, predictions), return_inverse=True)[1]
    shares = weights / np.bincount(members, weights)[members]
    predicted, observed = (np.bincount(members, shares * values) for values in (predictions, y))
    variances = (y - predictions) ** 2 if fit.family == "gaussian" else _variances(fit, predictions)
    margin = 2 * np.sqrt(np.bincount(members, shares**2 * variances))
    ax = axes_or_new(ax)
    ax.plot(predicted, observed, "o")
    ax.vlines(predicted, predicted - margin, predicted + margin, color=ink(), alpha=0.3, zorder=1)
    ax.axline((predicted[0], predicted[0]), slope=1, **guide())
    binomial = fit.family == "binomial"
    ax.set_xlabel("Predicted probability" if binomial else "Predicted mean")
    ax.set_ylabel(f"Share with {plain(str(fit.event))}" if binomial else "Observed mean")
    return ax


def _variances(fit: Fit, means: Array) -> Array:
    """Of a binomial or Poisson y."""
    return means * (1 - means) if fit.family == "binomial" else means


def _draw_dots(ax: Axes, x: Array, y: Array) -> None:
    ax.plot(x, y, "o", markeredgewidth=0, alpha=min(0.8, max(0.15, 10 / np.sqrt(len(x)))))


def _quantiles(ax: Axes, errors: Array) -> None:
    normal, count = NormalDist(), len(errors)
    quantiles = np.array([normal.inv_cdf((i + 0.5) / count) for i in range(count)])
    _draw_dots(ax, quantiles, np.sort(errors))
    lower, upper = np.quantile(errors, [0.25, 0.75])
    slope = (upper - lower) / (2 * normal.inv_cdf(0.75))
    ax.axline((0, (lower + upper) / 2), slope=slope, **guide())
    ax.set_xlabel("Normal quantile")


def _influence(fit: Fit, ax: Axes | None) -> Axes:
    if not isinstance(fit, UnpenalisedFit):
        raise ValueError("kind='leverage' needs a least-squares fit from ols, or one from glm")
    labels, rows = fit._training_rows().labels, np.flatnonzero(np.isfinite(fit.cooks_distance))
    if not rows.size:
        raise ValueError("the fit passes through every row, so no residual can be standardised")
    leverage, standardised = fit.leverage[rows], fit._standardised[rows]
    ax = axes_or_new(ax)
    ax.axhline(0, **guide())
    _draw_dots(ax, leverage, standardised)
    worst = np.argmax(fit.cooks_distance[rows])
    side = 1 if leverage[worst] < leverage.max() / 2 else -1
    ax.annotate(
        plain(f"row {rows[worst] if labels is None else labels[rows[worst]]}"),
        (leverage[worst], standardised[worst]),
        (5 * side, 0),
        textcoords="offset points",
        size=label_size(),
        ha="left" if side > 0 else "right",
        va="center",
    )
    ax.set(xlim=(0, None), xlabel="Leverage", ylabel="Standardised residual")
    return ax
