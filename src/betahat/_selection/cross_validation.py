"""Choose the penalty by cross-validation: check the data, make the folds, search, and wrap."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np

from betahat._base import Array, Input
from betahat._design.rows import Rows
from betahat._inputs.data import Data, read_penalised
from betahat._inputs.options import FamilyName, Missing, Options, check_l1_ratios, check_lams
from betahat._model.settings import RIDGE, Settings
from betahat._results.cross_validation import TIE, CrossValidation
from betahat._results.cv_plus import CVPlus, Errors
from betahat._results.wrapping import (
    describe,
    errors_in_users_units,
    in_users_units,
    make_path,
    with_rows,
)
from betahat._validation.counts import as_count_table
from betahat._validation.folds import (
    Folds,
    deal,
    generator,
    is_count,
    make_folds,
    mean_by_row,
    trainable,
)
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
    event: Input = None,
    offset: Input = None,
    progress: bool | None = None,
) -> CrossValidation:
    """Choose the penalty of `ridge`: by default by leave-one-out, from a single factorisation.

    That shortcut is for squared error and independent rows in memory. With `groups`, a `family`, a
    Dask array, or a sparse X too large to factor, the default is 10 folds; the result's `scheme`
    says which was done. `folds="gcv"` gives generalised cross-validation, which replaces each
    row's leverage by the mean. Any other `folds`, and the other arguments, are as for `lasso_cv`.

    Leave-one-out equals n refits, each without one row (with all of its weight) and each with
    its own intercept. They, and K-fold's, are standardised by the spreads of all the rows.
    A leave-one-out result keeps a copy of the rows, for `interval`.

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
        if result := _without_refits(data, settings, grid, gcv):
            # The copy is made only now that the factorisation has been freed.
            kept = replace(data, source=deepcopy(rows), given=None)
            return replace(
                result, _calibration=partial(_refit_folds, kept, settings, result.lam_min, seed)
            )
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
    event: Input = None,
    offset: Input = None,
    positive: bool = False,
    progress: bool | None = None,
) -> CrossValidation:
    """Choose the penalty of `lasso`, or of `elastic_net`, by K-fold cross-validation.

    Each fold has its own intercept and its own scales, but no scale is under half that of all the
    rows, which limits the sway of one far value. The fills for missing values never see y, and are
    learnt once. A binomial or Poisson model is scored by its deviance. Arguments that are not
    listed here are those of `lasso`.

    A table of binomial counts, as shares or as a weighted row for each outcome, is held out "by
    cell", or if it has under 20 cells or only categories, "by trial". `scheme` says which.

    Args:
        X: The predictors, as for `ols`.
        y: The response.
        lams: The penalties to try. By default, the grid of the path. That is extended while a
            penalty beyond it might do better, and cut short once the error has clearly risen
            and the fits have over 1,000 nonzero coefficients, or with a `family`, 50 degrees
            of freedom.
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
    folds, groups = data.labels(folds), data.labels(groups)
    family, y = settings.family, None if data.given is None else data.given.y
    if family is None:
        return make_folds(folds, groups, seed, data.kept, y, stratify=False)
    rows = data.rows("a family")
    dealt = is_count(folds) and folds > 1 and groups is None
    if dealt and (table := as_count_table(rows, family, folds, generator(seed))):
        rows, found = table.rows, deal(folds, len(table.groups), table.groups, seed, None)
        found = Folds(found.splits, f"{folds}-fold by {table.unit}", table=table)
    else:
        found = make_folds(folds, groups, seed, data.kept, y, stratify=True)
    return trainable(found, family.escapes(rows.y)) if settings.intercept else found


def _best_of(
    data: Data, candidates: list[Settings], folds: Folds, lams: Array | None, progress: bool | None
) -> CrossValidation:
    source, results = data.source if folds.table is None else folds.table.rows, []
    for settings in candidates:
        validator = KFold(source, data.for_solving(settings), folds.splits, progress)
        with data.naming_columns():
            curve = search(validator, lams)
        results.append(_result(data, settings, validator, curve, folds, lams is None))
    errors = {ratio: error for result in results for ratio, error in result.by_l1_ratio.items()}
    return replace(min(results, key=lambda result: result.mse.min()), by_l1_ratio=errors)


def _without_refits(
    data: Data, settings: Settings, lams: Array | None, gcv: bool
) -> CrossValidation | None:
    """By leave-one-out or GCV; None if X is too large to factor."""
    validator = leave_one_out(data.rows("leave-one-out"), data.for_solving(settings), gcv)
    if validator is None:
        return None
    folds = Folds([], "generalised cross-validation" if gcv else "leave-one-out")
    return _result(data, settings, validator, search(validator, lams), folds, lams is None)


def _result(
    data: Data, settings: Settings, validator: Validator, curve: Curve, folds: Folds, searched: bool
) -> CrossValidation:
    path = make_path(curve.path, data, describe(data, settings, validator.model()))
    mse, se = errors_in_users_units(curve.errors, data), errors_in_users_units(curve.se, data)
    held_out = validator.held_out(float(path.lams[curve.best]))
    predictions = _predictions(data, settings, held_out, folds) if held_out else None
    fit = with_rows(path[curve.best], data, held_out=predictions)
    falls_throughout = bool(curve.errors[curve.path.penalties.argmin()] <= TIE * curve.errors.min())
    has_intervals = settings.family is None and isinstance(validator, KFold)
    return CrossValidation(
        mse,
        se,
        path,
        fit,
        fit_1se=with_rows(path[curve.simplest], data, held_out=predictions),
        scheme=folds.name,
        by_l1_ratio={} if fit.l1_ratio is None else {fit.l1_ratio: float(mse.min())},
        _against_most_folds=validator.overrules_most(fit.lam),
        _searched=searched,
        _groups=folds.groups,
        _separated=falls_throughout and not validator.model().has_unpenalised_fit(curve.path),
        _predictions=predictions,
        _trials=_trials(folds.table.rows, held_out) if folds.table and held_out else None,
        _calibration=_cv_plus(data, held_out) if held_out and has_intervals else None,
    )


def _predictions(data: Data, settings: Settings, held_out: HeldOut, folds: Folds) -> Array:
    """For every row given, the mean of its held-out predictions."""
    given, rows = data.given, held_out.rows
    assert given is not None
    rows = np.flatnonzero(given.kept)[rows if folds.table is None else folds.table.origin[rows]]
    predictions = held_out.predictions * data.source.units.y
    if given.offset is not None and settings.family is None:  # it was taken from y on entry
        predictions = predictions + given.offset[rows]
    return mean_by_row(rows, predictions, len(given.y))


def _trials(table: Rows, held_out: HeldOut) -> tuple[Array, Array, Array]:
    rows = table.take(held_out.rows)
    assert rows.weights is not None
    return rows.y, held_out.predictions, rows.weights * rows.units.weight


def _cv_plus(data: Data, held_out: HeldOut) -> CVPlus:
    rows = data.rows("interval").take(held_out.rows)
    sizes = np.abs(rows.y - held_out.predictions) * rows.units.y
    if rows.weights is not None:
        sizes *= np.sqrt(rows.weights) * rows.units.weight**0.5
    ends = np.cumsum(np.bincount(held_out.folds))[:-1]
    errors, fits = tuple(map(Errors.of, np.split(sizes, ends))), in_users_units(held_out.fits, data)
    return CVPlus(tuple(fits.columns.tolist()), fits.coefs, fits.intercepts, errors)


def _refit_folds(data: Data, settings: Settings, lam: float, seed: int) -> CVPlus:
    """For a search that made no refits. The fit plus and minus its errors has no guarantee."""
    rows = data.rows("interval")
    folds = deal(min(FOLDS, rows.shape[0]), rows.shape[0], None, seed, None)
    validator = KFold(rows, data.for_solving(settings), folds.splits)
    validator.score(np.array([lam]))
    held_out = validator.held_out(lam)
    assert held_out is not None
    return _cv_plus(data, held_out)
