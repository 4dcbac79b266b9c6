"""Choose the penalty by cross-validation: check the data, make the folds, search, and wrap."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from betahat._base import Array, Input
from betahat._inputs.data import Data, read_penalised
from betahat._inputs.options import FamilyName, Missing, Options, check_l1_ratios, check_lams
from betahat._model.settings import RIDGE, Settings
from betahat._results.cross_validation import CrossValidation, OutOfFold
from betahat._results.wrapping import (
    describe,
    errors_in_users_units,
    in_users_units,
    make_path,
    with_rows,
)
from betahat._validation.folds import Folds, make_folds
from betahat._validation.k_fold import HeldOut, KFold
from betahat._validation.leave_one_out import leave_one_out
from betahat._validation.search import Curve, Validator, search

FOLDS = 10


def ridge_cv(
    X: Input,
    y: Input,
    lams: Input = None,
    *,
    folds: Input = None,
    groups: Input = None,
    seed: int = 0,
    weights: Input = None,
    intercept: bool = True,
    standardize: bool = True,
    penalty_factors: Input = None,
    missing: Missing = "error",
    family: FamilyName | None = None,
    offset: Input = None,
    progress: bool | None = None,
) -> CrossValidation:
    """Choose the penalty of `ridge`: by default by leave-one-out, from a single factorisation.

    That shortcut is for squared error and independent rows in memory. With `groups`, a `family`, a
    Dask array, or a sparse X too large to factor, the default is 10 folds; the result's `scheme`
    says which was done. `folds="gcv"` gives generalised cross-validation, which replaces each
    row's leverage by the mean. Any other `folds`, and the other arguments, are as for `lasso_cv`.

    Leave-one-out equals n refits, each without one row (with all of its weight) and each with
    its own intercept. It and GCV keep the whole data's standard deviations in every refit; pass
    `folds=len(y)` to learn those afresh too.

    Examples:
        >>> import betahat as bh
        >>> data = bh.datasets.diabetes()
        >>> bh.ridge_cv(data.X, data.y, [1000, 1, 0.001]).lam_min
        1.0
    """
    options = Options.of(locals())
    data, settings = read_penalised(X, y, RIDGE, options)
    grid, rows = check_lams(lams), data.source.in_memory
    gcv = isinstance(folds, str) and folds == "gcv"
    if (folds is None or gcv) and rows is not None and groups is None and settings.family is None:
        if rows.shape[0] < 2:
            raise ValueError("X must have at least 2 rows of positive weight to leave one out")
        if validator := leave_one_out(rows, data.for_solving(settings), gcv):
            scheme = "generalised cross-validation" if gcv else "leave-one-out"
            curve = search(validator, grid)
            return _result(data, settings, validator, curve, Folds([], scheme), grid is None)
    if gcv:
        raise ValueError(
            "GCV needs squared error, no groups, and an X that is in memory and can be factored; "
            "pass folds=10, say"
        )
    splits = folds_of(data, settings, FOLDS if folds is None else folds, groups, seed)
    return _best_of(data, [settings], splits, grid, progress)


def lasso_cv(
    X: Input,
    y: Input,
    lams: Input = None,
    *,
    l1_ratio: Input = 1.0,
    folds: Input = 10,
    groups: Input = None,
    seed: int = 0,
    weights: Input = None,
    intercept: bool = True,
    standardize: bool = True,
    penalty_factors: Input = None,
    missing: Missing = "error",
    family: FamilyName | None = None,
    offset: Input = None,
    positive: bool = False,
    progress: bool | None = None,
) -> CrossValidation:
    """Choose the penalty of `lasso`, or of `elastic_net`, by K-fold cross-validation.

    Centring and scaling are learnt from each fold's training rows alone. Fills for missing values
    are learnt once, since they never see y. A binomial or Poisson model is scored by its deviance.
    Arguments that are not listed here are those of `lasso`.

    Args:
        X: The predictors, as for `ols`.
        y: The response.
        lams: The penalties to try. By default, the grid of the path. That is extended while a
            penalty beyond it might do better, and cut short once the error has clearly risen
            and the fits have over 1,000 nonzero coefficients, or 200 with a `family`.
        l1_ratio: As for `elastic_net`, or a list of them to try on the same folds.
        folds: A number of folds, to which rows are dealt at random, with a family's rarer outcome
            spread evenly; or a scikit-learn splitter; or a label for each row, each label being
            held out in turn; or (train, test) pairs of row indices, as a time series needs.
        groups: A label for each row, such as its patient. Rows that share one stay in one fold.
        seed: Fixes the random folds.
        weights: As for `ols`. They weight the held-out errors too.
        progress: Whether to show a progress bar, which needs tqdm. By default one appears after
            two seconds, in a terminal or a notebook.

    Examples:
        >>> import betahat as bh
        >>> data = bh.datasets.diabetes()
        >>> cv = bh.lasso_cv(data.X, data.y)
        >>> cv.lam_1se > cv.lam_min, cv.fit_1se.df < cv.fit.df
        (True, True)
    """
    mixtures = check_l1_ratios(l1_ratio)
    options = Options.of(locals())
    data, settings = read_penalised(X, y, mixtures[0], options)
    candidates = [replace(settings, penalty=penalty) for penalty in mixtures]
    grid = check_lams(lams)
    return _best_of(data, candidates, folds_of(data, settings, folds, groups, seed), grid, progress)


def folds_of(data: Data, settings: Settings, folds: Input, groups: Input, seed: int) -> Folds:
    y = None if data.given is None else data.given.y
    return make_folds(folds, groups, seed, data.kept, y, stratify=settings.family is not None)


def _best_of(
    data: Data, candidates: list[Settings], folds: Folds, lams: Array | None, progress: bool | None
) -> CrossValidation:
    results = []
    for settings in candidates:
        validator = KFold(data.source, data.for_solving(settings), folds.splits, progress)
        with data.naming_columns():
            curve = search(validator, lams)
        results.append(_result(data, settings, validator, curve, folds, lams is None))
    errors = {ratio: error for result in results for ratio, error in result.by_l1_ratio.items()}
    return replace(min(results, key=lambda result: result.mse.min()), by_l1_ratio=errors)


def _result(
    data: Data, settings: Settings, validator: Validator, curve: Curve, folds: Folds, searched: bool
) -> CrossValidation:
    path = make_path(curve.path, data, describe(data, settings, validator.model()))
    mse, se = errors_in_users_units(curve.errors, data), errors_in_users_units(curve.se, data)
    fit = with_rows(path[curve.best], data)
    return CrossValidation(
        mse,
        se,
        path,
        fit,
        fit_1se=with_rows(path[curve.simplest], data),
        scheme=folds.name,
        by_l1_ratio={} if fit.l1_ratio is None else {fit.l1_ratio: float(mse.min())},
        _against_most_folds=validator.overrules_most(fit.lam),
        _searched=searched,
        _groups=folds.groups,
        _out_of_fold=_out_of_fold(data, settings, validator.held_out(fit.lam)),
    )


def _out_of_fold(data: Data, settings: Settings, held_out: HeldOut | None) -> OutOfFold | None:
    if held_out is None or (given := data.given) is None:
        return None
    rows = np.flatnonzero(given.kept)[held_out.rows]
    predictions = held_out.predictions * data.source.units.y
    if given.offset is not None and settings.family is None:  # it was taken from y on entry
        predictions = predictions + given.offset[rows]
    times = np.bincount(rows, minlength=len(given.y))
    means = np.bincount(rows, predictions, len(given.y)) / np.where(times, times, np.nan)
    ends = np.cumsum(np.bincount(held_out.folds))[:-1]
    errors = [np.sort(own) for own in np.split(np.abs(given.y[rows] - predictions), ends)]
    return OutOfFold(means, in_users_units(held_out.fits, data), errors)
