"""The rows to fit, in safe units, and the settings to fit them with."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from betahat._base import Array, Index, Input, Mask, listing
from betahat._design.interface import Design
from betahat._design.rows import Rows, in_safe_units
from betahat._inputs.arrays import complete_rows, is_dask_array
from betahat._inputs.columns import Columns
from betahat._inputs.curves import Number
from betahat._inputs.frames import shared_index, unwrap
from betahat._inputs.given import GivenRows, read_given
from betahat._inputs.labels import read_labels
from betahat._inputs.options import Options, check_factors
from betahat._inputs.response import YES_OR_NO, read_response
from betahat._inputs.terms import Term
from betahat._inputs.variables import Readings
from betahat._model.generalised import SeparationError
from betahat._model.settings import Penalty, Settings
from betahat._solvers.newton.families import FAMILIES

if TYPE_CHECKING:
    from betahat._inputs.dask import DaskRows

LIGHT = 1e-12  # a row with this fraction of the largest weight is lost in a penalised solver


@dataclass(frozen=True, eq=False)
class Data:
    source: Rows | DaskRows  # the rows that are kept, on the columns that are `used`
    used: Index
    columns: Columns
    options: Options  # as they were passed, without their arrays
    given: GivenRows | None = None  # None for a Dask array
    event: Hashable | None = None  # the label that is coded 1, if y has two
    intercept: bool = True

    def labels(self, given: Input) -> Input:
        """Folds or groups as they were given; or beside a formula, the column that they name."""
        table = {} if self.given is None else self.given.table
        return table[given](True).values if isinstance(given, str) and given in table else given

    def members(self, groups: Input) -> Index | None:
        """The number of each kept row's group, if there are groups."""
        return None if groups is None else read_labels("groups", self.labels(groups), self.kept)

    @property
    def kept(self) -> Mask:
        if self.given is not None:
            return self.given.kept
        assert not isinstance(self.source, Rows)
        return self.source.kept

    def rows(self, purpose: str) -> Rows:
        if (rows := self.source.in_memory) is None:
            raise TypeError(
                f"{purpose} needs the rows in memory; call .compute() on the Dask arrays, or on a "
                "sample of their rows"
            )
        return rows

    def restricted(self, kept: Mask, purpose: str) -> Data:
        """With these rows alone, as if the others had gaps."""
        rows = self.rows(purpose)
        given = self.given
        if given is None or np.array_equal(kept, given.kept):
            return self
        dropped = given.dropped + int(np.count_nonzero(given.kept & ~kept))
        source = rows.take(np.flatnonzero(kept[given.kept]))
        return replace(self, source=source, given=replace(given, kept=kept, dropped=dropped))

    def for_solving(self, settings: Settings) -> Settings:
        """The settings on the columns that are used, with one choice among equal fits made."""
        factors = settings.factors
        if settings.intercept and not (settings.penalty.l2 or settings.positive):
            factors = self._prefer_rarer_of_two_levels(factors)
        return settings if factors is None else replace(settings, factors=factors[self.used])

    @contextmanager
    def naming_columns(self) -> Iterator[None]:
        """Word an error that the layers below, which know no names, could only number."""
        try:
            yield
        except SeparationError as error:
            if not error.columns.size:
                raise ValueError(
                    "y has the same outcome on every row that is fitted, or on every training row "
                    "of a fold, so the intercept would be infinite"
                ) from None
            leak = self._separating_alone(error.columns)
            blamed = error.columns if leak is None else [leak]
            names = listing(self.columns.name(j) for j in self.used[blamed])
            complete = error.complete or leak is not None
            hint = "" if leak is None else f". Check that {names} is not a leak of the answer"
            where = "" if error.fold is None else f" in the training rows of fold {error.fold}"
            raise ValueError(
                f"{'complete' if complete else 'quasi-complete'} separation{where}: {names} can "
                f"predict y perfectly on {'every row' if complete else 'some rows'}, so no finite "
                "coefficients are best. Penalise these columns, as with "
                f"ridge_cv(X, y, family=...), or drop them{hint}"
            ) from None

    def _separating_alone(self, columns: Index) -> int | None:
        """The first of these columns on which one threshold parts the events from the rest."""
        rows = self.rows("a family")
        if self.event is None or not self.intercept or not np.ptp(rows.y):
            return None
        for column in columns.tolist():
            x = rows.X.take(np.array([column])).dense()[:, 0]
            events, others = x[rows.y == 1], x[rows.y == 0]
            if events.min() > others.max() or events.max() < others.min():
                return int(column)
        return None

    def _prefer_rarer_of_two_levels(self, factors: Array | None) -> Array | None:
        """Factors under which the lasso uses only the rarer dummy of a two-level category.

        Beside an intercept the two dummies mirror each other, so the fit is the same, and is
        optimal for the factors given too. One coefficient reads better than two halves. Levels
        are coded commonest first, so it is the first dummy's factor that is doubled.
        """
        full = {(at.name, at.levels) for at in self.columns.variables if len(at.levels or ()) == 2}
        if not full:
            return factors
        starts = [
            own.start
            for term, own in self.columns.spans
            if term.category and (term.category.variable, term.category.levels) in full
        ]
        pairs = np.array(starts, dtype=np.intp)
        if not pairs.size:
            return factors
        factors = np.ones(self.columns.count) if factors is None else factors.copy()
        factors[pairs[factors[pairs] == factors[pairs + 1]]] *= 2
        return factors


def read_data(X: Input, y: Input, options: Options, penalised: bool = True) -> Data:
    """Check X and y, or a formula and its table, and keep the rows that can be fitted."""
    if is_dask_array(X):
        return _read_dask(X, y, options)
    return as_data(read_given(X, y, options, penalised), options.is_least_squares)


def as_data(given: GivenRows, least_squares: bool) -> Data:
    """With the design that the terms of `given.columns` make."""
    y, offset = given.y, given.offset
    if least_squares and offset is not None:
        y, offset = y - offset, None
    design, weights = given.design, given.weights
    if not given.kept.all():
        kept = np.flatnonzero(given.kept)
        design, y = design.take_rows(kept), y[kept]
        weights = None if weights is None else weights[kept]
        offset = None if offset is None else offset[kept]
    columns = given.columns
    precision = np.full(columns.count, given.precision)
    if not isinstance(given.source, Design):
        if not np.isfinite(design.squares).all():  # a product or a power may have overflowed
            complete_rows(design, columns.names)
        widths = [term.width for term in columns.terms]
        precision = np.repeat([_precision(term, given.source) for term in columns.terms], widths)
        dummies = np.repeat([_is_dummy(term, given.source) for term in columns.terms], widths)
        pairs = zip(design.squares.tolist(), dummies.tolist(), strict=True)
        counts = tuple(int(ones) if is_dummy else None for ones, is_dummy in pairs)
        columns = replace(columns, counts=counts)
    rows = in_safe_units(design, y, weights, precision, offset)
    used = np.arange(columns.count)
    return Data(rows, used, columns, given.options, given, given.event, given.intercept)


def _precision(term: Term, readings: Readings) -> float:
    if name := term.column:
        return readings[name].precision
    return max(readings[name].precision for name in term.variables)


def _is_dummy(term: Term, readings: Readings) -> bool:
    """A Boolean column is one too, unless a gap in it was filled with its mean."""
    for factor in term.factors:
        if isinstance(factor, Number):
            variable = readings[factor.name].variable if factor.is_column else None
            if variable is None or not variable.boolean or variable.gaps:
                return False
    return True


def read_penalised(X: Input, y: Input, penalty: Penalty, options: Options) -> tuple[Data, Settings]:
    """The data, without the columns that can never enter, and the checked settings."""
    data = read_data(X, y, options)
    factors = check_factors(options.penalty_factors, data.columns)
    settings = Settings(
        penalty,
        data.intercept,
        bool(options.standardize),
        factors,
        bool(options.positive),
        FAMILIES[options.family or "gaussian"],
    )
    if settings.positive and factors is not None and not factors.all():
        raise ValueError(
            "positive=True cannot constrain a column whose penalty factor is zero; give it a tiny "
            "factor, such as 1e-6"
        )
    wanted = np.ones(data.columns.count, dtype=bool) if factors is None else factors < np.inf
    if (rows := data.source.in_memory) is not None:
        _require_comparable_weights(rows)
        if rows.design.sparse:  # most columns may be empty, as with hashed features
            occupied = wanted & (rows.design.squares > 0)
            wanted = occupied if 0 < np.count_nonzero(occupied) < len(wanted) / 2 else wanted
    if not wanted.all():
        used = np.flatnonzero(wanted)
        data = replace(data, source=data.source.keep(used), used=used)
    return data, settings


def _require_comparable_weights(rows: Rows) -> None:
    if rows.weights is None:
        return
    heavy = np.count_nonzero(rows.weights > LIGHT * rows.weights.max())
    if heavy < len(rows.weights) and heavy <= rows.shape[1]:
        raise ValueError(
            f"the weights are more than {1 / LIGHT:g} apart, and the {heavy} heavy rows are too "
            f"few to determine {rows.shape[1]} coefficients, so a penalised fit would rest on rows "
            "that are lost in rounding; cap the largest weights, or set the negligible ones to zero"
        )


def _read_dask(X: Input, y: Input, options: Options) -> Data:
    from betahat._inputs.dask import DaskRows

    shared_index({"y": y} | options.by_row)
    family, missing = options.family, options.missing
    asked = {
        f"family={family!r}": not options.is_least_squares,
        f"missing={missing!r}": missing != "error",
        "offset": options.offset is not None,
        "event": options.event is not None,
    }
    if refused := [name for name, wanted in asked.items() if wanted]:
        raise TypeError(
            f"{refused[0]} is not offered for a Dask array, which is read only once; call "
            ".compute() on it, or on a sample of its rows"
        )
    if not is_dask_array(y):
        y = read_response(y, np.size(y), family, gaps=False)[0]
    elif family is None and y.dtype == bool:
        raise ValueError(YES_OR_NO.format("False and True"))
    source = DaskRows(X, y, unwrap("weights", options.weights))
    width = source.X.shape[1]
    kept = options.without_arrays()
    return Data(source, np.arange(width), Columns(width), kept, intercept=bool(options.intercept))
