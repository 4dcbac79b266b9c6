"""What is learnt of each column of a table, and how its values are then read on any rows."""

from __future__ import annotations

import re
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias, cast

import numpy as np

from betahat._base import EPS, Array, Index, Mask
from betahat._inputs.expressions import Expression, evaluate
from betahat._inputs.findings import Finding
from betahat._inputs.frames import Column
from betahat._inputs.levels import match
from betahat._inputs.text import fault
from betahat._linalg.blocks import parts

Level: TypeAlias = str | int | float | bool
MISSING = "missing"  # the level, or the indicator, of a gap that is filled
UNSEEN, UNUSABLE = -1, -2  # the codes of a row that gets no dummy, and of one that gets NaN
SHARES = np.linspace(0, 1, 21)  # of the quantiles that are kept
NO_NUMBERS, NO_CODES = np.empty(0), np.arange(0)
NAMELESS = re.compile(r"(Unnamed: \d+)?")
FAR = 0.2  # a value is far if it is outside the training range by this share of the range


@dataclass(frozen=True)
class Variable:
    """A column of the table: a number, a category, or in a formula such as `t + C(t):x`, both."""

    name: str
    levels: tuple[Level, ...] | None = None
    counts: tuple[int, ...] = ()  # of each level's rows
    mean: float | None = None  # of a number, which also fills its gaps
    quantiles: tuple[float, ...] = ()
    boolean: bool = False
    gaps: int = 0  # how many training rows were filled with the mean

    @property
    def typical(self) -> Level | None:
        """The commonest level, or the median."""
        if self.levels is not None:
            return self.levels[int(np.argmax(self.counts))]
        return self.quantiles[len(self.quantiles) // 2] if self.quantiles else self.mean


@dataclass(frozen=True, eq=False)
class Reading:
    """A variable's values on some rows. Of `numbers` and `codes`, one is usually empty."""

    variable: Variable
    numbers: Array  # NaN in a gap that is not filled
    codes: Index  # each row's place among the levels, or UNSEEN, or UNUSABLE
    gaps: Mask
    precision: float = EPS


Readings: TypeAlias = Mapping[str, Reading]


def learn_variables(
    columns: Sequence[Column],
    y: Array,
    weights: Array,
    fill: bool,
    penalised: bool,
    quantities: Container[str] = (),
    categories: Container[str] = (),
) -> tuple[Variable, ...]:
    """From the rows of positive weight. A formula may ask for `quantities` and `categories`."""
    variables, faults = [], []
    rows = slice(None) if weights.all() else np.flatnonzero(weights)
    y, weights = y[rows], weights[rows] / weights.max()
    plain = {at.name for at in columns if at.is_quantity and at.name not in categories}
    numeric = [at for at in columns if at.name in plain or at.name in quantities]
    numbers = {variable.name: variable for variable in _learn_numbers(numeric, rows, weights)}
    for column in columns:
        name = column.name
        if NAMELESS.fullmatch(name):
            faults.append(
                f"column {name!r} had no name in its file, like a saved row index; drop it, or "
                "give it a name"
            )
        variable = numbers.get(name) or Variable(name)
        if name in categories or name not in numbers:
            labels, codes = _labels(column, fill)
            order = _order(codes[rows], y, weights, penalised)
            seen = [labels[code] for code in np.sort(order)]
            reason = None if column.declared else fault(seen, len(y))
            if reason:
                override = "or give it a categorical type if these really are levels"
                faults.append(f"column {name!r} {reason}, {override}")
            levels = tuple(cast(Level, labels[code]) for code in order)
            counts = tuple(np.bincount(codes[rows])[order].tolist())
            variable = replace(variable, levels=levels, counts=counts)
        variables.append(variable)
    if faults:
        raise ValueError("in X, " + "\nand ".join(faults))
    return tuple(variables)


def _learn_numbers(
    columns: Sequence[Column], rows: Index | slice, weights: Array
) -> Iterator[Variable]:
    """A block at a time, since on a wide table the calls cost more than the arithmetic."""
    for part in parts(len(columns), len(weights), least=1):
        block = np.array([column.numbers("X")[rows] for column in columns[part]])
        has_gaps = np.isnan(block).any(axis=1)
        summaries = _summarise(block[~has_gaps] if has_gaps.any() else block, weights)
        for column, values, is_gappy in zip(columns[part], block, has_gaps.tolist(), strict=True):
            if is_gappy:
                yield _learn_around_gaps(column, values, weights)
            else:
                yield Variable(column.name, None, (), *next(summaries), column.is_boolean)


def _learn_around_gaps(column: Column, values: Array, weights: Array) -> Variable:
    seen = ~np.isnan(values)
    gaps = len(values) - int(np.count_nonzero(seen))
    if not seen.any():
        return Variable(column.name, mean=0.0, gaps=gaps)
    ((mean, quantiles),) = _summarise(values[None, seen], weights[seen])
    return Variable(column.name, None, (), mean, quantiles, column.is_boolean, gaps)


def _summarise(block: Array, weights: Array) -> Iterator[tuple[float, tuple[float, ...]]]:
    """The mean and the quantiles of each row."""
    # Measured from one of the values, the mean of a constant column is that constant exactly.
    means = block[:, 0] + np.vecdot(block - block[:, :1], weights / weights.sum())
    quantiles = np.sort(block)[:, np.rint(SHARES * (len(weights) - 1)).astype(np.intp)]
    return zip(means.tolist(), map(tuple, quantiles.tolist()), strict=True)


def _labels(column: Column, fill: bool) -> tuple[list[Hashable], Index]:
    """The labels, and each row's place among them: −1 for a gap, unless it is filled."""
    labels, codes = list(column.labels or ()), column.codes
    if fill and (codes < 0).any():
        if MISSING not in labels:
            labels.append(MISSING)
        codes[codes < 0] = labels.index(MISSING)
    return labels, codes


def _order(codes: Index, y: Array, weights: Array, penalised: bool) -> Index:
    """The levels that occur, in the order of their dummies.

    For a penalised fit the order comes from the data, so that the spelling decides nothing: by
    total weight, then by mean response, then by first row.
    """
    present = np.flatnonzero(np.bincount(codes))
    if not penalised:
        return present
    first_rows = np.full(present[-1] + 1, len(codes))
    np.minimum.at(first_rows, codes, np.arange(len(codes)))
    spread = y - y.min()
    # Single precision hides the rounding of the sums, which depends on the order of the rows.
    totals = np.bincount(codes, weights).astype(np.float32)
    sums = np.bincount(codes, weights * (spread / (spread.max() or 1))).astype(np.float32)
    return present[np.lexsort((first_rows[present], sums[present], -totals[present]))]


def find_gaps(column: Column) -> Iterator[Finding]:
    """Its missing values, and its infinite ones."""
    if not np.vdot(column.values, column.values) < np.inf:  # the quickest way to rule both out
        for kind, wrong in ("gap", np.isnan(column.values)), ("infinite", np.isinf(column.values)):
            if (rows := np.flatnonzero(wrong)).size:
                yield Finding(kind, column.name, rows, column.values[rows])


def read_variable(
    variable: Variable, column: Column, fill: bool, penalised: bool
) -> tuple[Reading, list[Finding]]:
    """A level that was never seen has no effect in a `penalised` fit, and otherwise gives NaN."""
    numbers, codes = NO_NUMBERS, NO_CODES
    findings = list(find_gaps(column))
    gaps = np.isnan(column.values)
    if variable.levels is None or variable.mean is not None:
        numbers = column.numbers("X")
        if findings:
            filler = variable.mean if fill and variable.mean is not None else np.nan
            numbers = np.where(gaps, filler, np.where(np.isinf(numbers), np.nan, numbers))
    if fill and findings and gaps.any():
        is_new = variable.levels is None and not variable.gaps
        findings[:1] = [replace(findings[0], kind="new gap")] if is_new else []
    if variable.levels is not None:
        codes, strangers = _read_levels(variable.levels, column, fill, penalised)
        findings += strangers
    return Reading(variable, numbers, codes, gaps, column.precision), findings


def _read_levels(
    levels: Sequence[Level], column: Column, fill: bool, penalised: bool
) -> tuple[Index, list[Finding]]:
    labels, codes = _labels(column, fill)
    places: dict[Hashable, int] = {level: place for place, level in enumerate(levels)}
    findings = []
    for kind, matches in match(labels, levels).items():
        unknown = UNSEEN if kind == "unseen" and penalised else UNUSABLE
        for label, meant in matches.items():
            places[label] = places[meant[0]] if len(meant) == 1 else unknown
        rows = np.flatnonzero(np.array([*(label in matches for label in labels), False])[codes])
        named = "inestimable" if kind == "unseen" and not penalised else kind
        values = np.array(labels, dtype=object)[codes[rows]]
        findings.append(Finding(named, column.name, rows, values, matches))
    # A gap's code, −1, takes the last entry.
    return np.array([*map(places.get, labels), UNUSABLE], dtype=np.intp)[codes], findings


def find_far(reading: Reading, scales: Sequence[Expression]) -> Iterator[Finding]:
    """Values outside the training range, and well outside it as they are or on one of `scales`."""
    name, quantiles = reading.variable.name, reading.variable.quantiles
    if not quantiles:
        return
    numbers = reading.numbers
    outside = np.flatnonzero((numbers < quantiles[0]) | (numbers > quantiles[-1]))
    if not outside.size:
        return
    far = np.zeros(len(outside), dtype=bool)
    for scale in (name, *scales):
        seen = evaluate(scale, {name: np.array(quantiles)})
        values = evaluate(scale, {name: numbers[outside]})
        margin = FAR * np.ptp(seen)
        far |= (values < seen.min() - margin) | (values > seen.max() + margin)
    if (rows := outside[far]).size:
        yield Finding("far", name, rows, numbers[rows], {"range": (quantiles[0], quantiles[-1])})
