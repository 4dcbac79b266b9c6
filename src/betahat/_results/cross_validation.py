"""The result of a search for the penalty."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Literal

import numpy as np

from betahat._base import Array, Index, Input
from betahat._inputs.options import check_share
from betahat._results.classification import (
    Confusion,
    Roc,
    confusion,
    roc_curve,
    scored,
    scored_rows,
)
from betahat._results.cv_plus import CalibratedFit, CVPlus
from betahat._results.description import Kind
from betahat._results.fit import Fit
from betahat._results.frozen import Frozen
from betahat._results.path import Path
from betahat._results.tables import capitalise, make_frame
from betahat._results.wild import ROUNDING, blame, find_wild, link, losses_of

TIE = 1 + 1e-6  # errors within this ratio count as equal
FEW_FOLDS = (
    "Large errors in a few folds ruled out a penalty that does much better in the others. Look "
    "for a row far from the rest."
)
NO_ROWS = "{} needs the rows, and a fit to a Dask array keeps none"
SEPARATED = (
    "The columns separate the outcomes, so the error falls for as long as the penalty does, and "
    "no fit exists without one. Trust the signs of the fitted values, and not their sizes."
)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Frozen):
    """Held-out error along a path, and the two usual choices of penalty.

    Attributes:
        mse: The weighted mean squared error of all held-out predictions, at each penalty. For a
            binomial or Poisson model it is their mean deviance. It serves to choose the penalty.
            The folds' scales have seen every row of X, so it can miss most of the error on a row
            far from the rest. To report an error, use `compare`.
        se: Its standard error, from the spread of the folds' errors; NaN with a single split.
            It serves to choose `lam_1se`. Stratified folds all hold the same share of events, so
            for a rare outcome it understates how far the error would vary between samples.
        path: The fits to all the data, at each penalty.
        fit: The fit to all the data at `lam_min`.
        fit_1se: The fit to all the data at `lam_1se`.
        scheme: How rows were held out, such as "10-fold" or "leave-one-out".
        by_l1_ratio: The least error of each `l1_ratio` that was tried. The rest of the result is
            for the best of them, `fit.l1_ratio`.
    """

    mse: Array
    se: Array
    path: Path
    fit: Fit
    fit_1se: Fit
    scheme: str
    by_l1_ratio: Mapping[float, float]
    _against_most_folds: bool
    _searched: bool  # or the user gave the penalties
    _groups: Index | None  # of the rows that were kept
    _separated: bool  # so that no fit exists without a penalty
    _predictions: Array | None
    _trials: tuple[Array, Array, Array] | None  # of a table of counts: y, predictions and weights
    _calibration: CVPlus | Callable[[], CVPlus] | None  # or what makes it, when it is needed

    @property
    def lams(self) -> Array:
        """The penalties that were tried."""
        return self.path.lams

    @property
    def lam_min(self) -> float:
        """The penalty with the least error; the largest, if several tie."""
        return self.fit.lam

    @property
    def lam_1se(self) -> float:
        """The largest penalty whose error is within one standard error of the least."""
        return self.fit_1se.lam

    @property
    def predictions(self) -> Array:
        """For each row, the prediction at `lam_min` by the fit that did not see it.

        It is NaN for a row that was never held out, and the mean for one held out several times.
        """
        if self._predictions is None:
            raise ValueError(NO_ROWS.format("predictions"))
        return self._predictions

    @property
    def roc(self) -> Roc:
        """For a binomial y, the rates of true and false positives of `predictions`."""
        return roc_curve(*self._chances("the ROC curve"))

    @property
    def auc(self) -> float:
        """The area under `roc`: 0.5 for a guess, and 1 if every event is ranked above the rest."""
        return self.roc.auc

    def confusion(self, threshold: float = 0.5) -> Confusion:
        """The right and wrong calls, if `predictions` of at least `threshold` are called events."""
        threshold = check_share("threshold", threshold, 0.5)
        return confusion(*self._chances("a confusion table"), threshold)

    def _chances(self, purpose: str) -> tuple[Array, Array, Array]:
        if self.fit.family != "binomial":
            raise ValueError(f"{purpose} needs a yes/no outcome, fitted with family='binomial'")
        return self._scored

    @property
    def _scored(self) -> tuple[Array, Array, Array]:
        """A row of a table of counts has trials in every fold, so its mean has seen them all."""
        return self._trials or scored_rows(self.fit, self.predictions)

    def predict(self, X: Input, *, offset: Input = None, kind: Kind = "mean") -> Array:
        """Predict y for new rows at `lam_min`, as `fit.predict` does."""
        return self.fit.predict(X, offset=offset, kind=kind)

    def interval(
        self,
        X: Input,
        level: float = 0.95,
        *,
        weights: Input = None,
        offset: Input = None,
        kind: Literal["prediction", "original"] = "prediction",
    ) -> Array:
        """Prediction limits for new rows at `lam_min`, shape (m, 2), by CV+.

        Each held-out residual is added to and taken from its own fold's prediction, and the limits
        are quantiles of those (Barber, Candès, Ramdas and Tibshirani, 2021). No model is assumed,
        only that new rows are drawn like the old ones, and independently. After leave-one-out or
        GCV, which make no refits, the first call fits ten folds.

        For a penalty fixed in advance, a new y is covered with probability at least
        2 · level − 1 − √(2/n), and in practice about `level`. That is an average over rows, not a
        promise for each: the width hardly varies with X. Choosing the penalty on the same rows
        voids the guarantee, though it lowers the coverage little.

        Args:
            X: The new rows, as for `Fit.predict`.
            level: The coverage. With fewer than level/(1 − level) rows, the limits are infinite.
            weights: The new rows' weights, if the model has them. They are inverse variances, so
                four times the weight gives half the width.
            offset: The new rows' offsets, if the model has one.
            kind: "original" gives limits for price, after a formula for log(price).
        """
        return self._calibrated.interval(X, level, weights=weights, offset=offset, kind=kind)

    def save(self, path: str | PathLike[str]) -> None:
        """Write `fit` as JSON, with what `interval` needs, for `betahat.load`.

        That is each fold's coefficients, and a summary of the sizes of its errors: the twenty
        largest, and below those, ranks about 5% apart. No row is kept. Each error is rounded up to
        one that is, so the guarantee stands, and a 95% interval is at most as wide as a 95.3% one.
        A binomial or Poisson model, or one of a Dask array, has none, and saves `fit` alone.
        """
        (self.fit if self._calibration is None else self._calibrated).save(path)

    def to_frame(self, library: str = "pandas") -> Input:
        """One row a penalty: `lam`, its error, `se`, `df`, and the number of `nonzero` terms.

        Args:
            library: "pandas", "polars" or "pyarrow".
        """
        loss = self.path._about.loss
        table = {"lam": self.lams, loss: self.mse, "se": self.se, "df": self.path.dfs}
        nonzero = np.count_nonzero(self.path._solution.coefs, axis=1)
        return make_frame(table | {"nonzero": nonzero}, library)

    @cached_property
    def _calibrated(self) -> CalibratedFit:
        if self.fit.family != "gaussian":
            raise ValueError(
                f"a prediction interval of one width has no meaning for a {self.fit.family} y, "
                "whose spread follows from its mean; use fit.predict(X)"
            )
        if self._calibration is None:
            raise ValueError(NO_ROWS.format("interval"))
        folds = self._calibration() if callable(self._calibration) else self._calibration
        return CalibratedFit(*self.fit._saved, _folds=folds)

    def _caution(self) -> str:
        """What it means if the least error is at an end of the path, or a few folds decided it."""
        lams = self.lams
        least = TIE * self.mse.min()
        at_top, at_bottom = self.mse[lams.argmax()] <= least, self.mse[lams.argmin()] <= least
        if self._against_most_folds:
            return FEW_FOLDS
        if self._searched and (at_top or not self.fit.df):
            return "The emptiest fit does best: no gain from the penalised columns was found."
        if self.fit.df and not (self.fit_1se.df or at_top or at_bottom):
            return "The empty fit is within one standard error of the best: the gain may be chance."
        if lams.min() == lams.max() or not (at_top or at_bottom):
            return ""
        if at_bottom and self._separated:
            return SEPARATED
        if at_bottom and (self._searched or not lams.min()):
            return "The error is as low with no penalty at all."
        if at_bottom:
            return "The least error is at the smallest penalty given: try smaller ones."
        advice = ": try larger ones" if self.fit.df else ""
        return f"The least error is at the largest penalty given{advice}."

    def _wild_rows(self) -> list[int]:
        """In a table of counts, one row may rightly stand for most of the trials."""
        if self._predictions is None or self._trials:
            return []
        y, predictions, weights = self._scored
        family = self.fit._about.settings.family
        losses = weights * losses_of(y, link(predictions, family), family)
        wild = find_wild(losses, ROUNDING * float(self.mse.max()) * weights.sum())
        return [int(row) for row in scored(self.fit, self._predictions)[wild]]

    def __repr__(self) -> str:
        best = int(np.argmax(self.lams == self.lam_min))
        lines = [
            f"Cross-validation: {self.path._about.title()}",
            f"{capitalise(self.scheme)}, {len(self.path)} penalties",
            f"lam_min={self.lam_min:.4g}, lam_1se={self.lam_1se:.4g}, "
            f"{self.path._about.loss}={self.mse[best]:.4g}, se={self.se[best]:.3g}",
            self._caution(),
            blame(self._wild_rows(), "the held-out error"),
        ]
        return "\n".join(textwrap.fill(line, 80) for line in lines if line)
