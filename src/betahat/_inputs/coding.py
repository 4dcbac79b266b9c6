"""Code the columns of a frame as a matrix: a dummy for each level, and a fill for each gap."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Literal, TypeAlias

import numpy as np

from betahat._base import Array, Index, listing
from betahat._design.dense import DenseDesign
from betahat._design.interface import Design
from betahat._inputs.arrays import MISSING_ADVICE, as_design
from betahat._inputs.frames import Column
from betahat._inputs.text import fault

# Which levels get a dummy: all; all but a reference; or, where there is no intercept to stand
# for the references, all those of the first category and all but a reference of the others.
Coding: TypeAlias = Literal["full", "reference", "first-in-full"]

MISSING = "missing"  # the level, or the indicator, of a gap that is filled
# The matrix is sparse past this many columns, and this many for each column of the frame.
SPARSE_WIDTH, SPARSE_RATIO = 400, 10


@dataclass(frozen=True)
class Variable:
    """A column of the frame: a number, or a category with these levels."""

    name: str
    levels: tuple[Hashable, ...] | None = None
    reference: bool = False  # whether the first level goes without a dummy
    fill: float | None = None  # what stands in for a missing number
    indicator: bool = False  # whether a further column marks the rows that were filled
    counts: tuple[int | None, ...] = (None,)  # the rows on which each term is 1, if it is a dummy

    @property
    def terms(self) -> list[str]:
        """The names of its columns in the matrix."""
        if self.levels is None:
            return [self.name, f"{self.name}[{MISSING}]"] if self.indicator else [self.name]
        levels = self.levels[1:] if self.reference else self.levels
        return [f"{self.name}[{level}]" for level in levels]


def first_columns(variables: Sequence[Variable]) -> Index:
    """Where each variable's terms start in the matrix, and lastly its width."""
    return np.cumsum([0, *(len(variable.terms) for variable in variables)])


def learn(
    columns: Sequence[Column], y: Array, weights: Array, coding: Coding, fill: bool
) -> tuple[Variable, ...]:
    """Find the levels and fills, on the rows of positive weight, and refuse what is no category."""
    variables, faults = [], []
    reference, kept = coding == "reference", weights > 0
    for column in columns:
        if re.fullmatch(r"(Unnamed: \d+)?", column.name):
            faults.append(
                f"column {column.name!r} had no name in its file, like a saved row index; drop it, "
                "or give it a name"
            )
        if column.labels is None or column.is_boolean:
            variables.append(_learn_number(column, weights, fill))
            continue
        present = [column.labels[code] for code in np.unique(column.codes[kept]) if code >= 0]
        if not column.declared and (reason := fault(present, int(np.count_nonzero(kept)))):
            override = "or give it a categorical type if these really are levels"
            faults.append(f"column {column.name!r} {reason}, {override}")
        labels, codes = _levels(column, fill)
        order = _order(codes[kept], y[kept], weights[kept], coding)
        counts = tuple(np.bincount(codes[kept])[order[reference:]].tolist())
        levels = tuple(labels[code] for code in order)
        variables.append(Variable(column.name, levels, reference, counts=counts))
        reference = coding != "full"  # with "first-in-full", from the second category on
    if faults:
        raise ValueError("in X, " + "\nand ".join(faults))
    _require_distinct_terms(variables)
    return tuple(variables)


def _learn_number(column: Column, weights: Array, fill: bool) -> Variable:
    values = column.numbers("X")
    seen = (weights > 0) & ~np.isnan(values)
    count = int(values[seen].sum()) if column.is_boolean else None
    if not fill:
        return Variable(column.name, counts=(count,))
    # Measured from one of the values, the mean of a constant column is that constant exactly.
    first = values[seen][:1].sum()
    mean = first + (np.average(values[seen] - first, weights=weights[seen]) if seen.any() else 0)
    gaps = int(np.count_nonzero(weights) - np.count_nonzero(seen))
    counts = (count, gaps) if gaps else (count,)
    return Variable(column.name, fill=float(mean), indicator=bool(gaps), counts=counts)


def _levels(column: Column, fill: bool) -> tuple[list[Hashable], Index]:
    """The labels, and each row's place among them: −1 for a gap, unless it is filled."""
    if column.labels is None:  # a category of numbers, given now as plain numbers
        distinct, codes = np.unique(column.values, return_inverse=True)
        labels: list[Hashable] = distinct[~np.isnan(distinct)].tolist()
        codes[np.isnan(column.values)] = -1
    else:
        labels, codes = list(column.labels), column.codes
    if fill and (codes < 0).any():
        if MISSING not in labels:
            labels.append(MISSING)
        codes[codes < 0] = labels.index(MISSING)
    return labels, codes


def _order(codes: Index, y: Array, weights: Array, coding: Coding) -> Index:
    """The levels that occur, in the order of their dummies.

    For a penalised fit the order comes from the data, so that the spelling decides nothing: by
    total weight, then by mean response, then by first row.
    """
    present, first_rows = np.unique(codes, return_index=True)
    if coding != "full":
        return present
    shares, spread = weights / weights.max(), y - y.min()
    totals = np.bincount(codes, shares)[present]
    sums = np.bincount(codes, shares * (spread / (spread.max() or 1)))[present]
    # Single precision hides the rounding of the sums, which depends on the order of the rows.
    return present[np.lexsort((first_rows, sums.astype(np.float32), -totals.astype(np.float32)))]


def _require_distinct_terms(variables: Sequence[Variable]) -> None:
    counts = Counter(term for variable in variables for term in variable.terms)
    if not counts:
        raise ValueError("every column of X is a category with one level, which leaves none to fit")
    if repeated := [term for term, count in counts.items() if count > 1]:
        raise ValueError(
            f"once its categories are coded, X has duplicate names: {listing(repeated)}; rename "
            "a column or a level"
        )


def require_complete(columns: Sequence[Column], most: int = 40) -> None:
    gaps = [(column.name, np.flatnonzero(np.isnan(column.values))) for column in columns]
    counts = [
        f"{rows.size} in column {name!r} ({'first in ' if rows.size > 1 else ''}row {rows[0]})"
        for name, rows in gaps
        if rows.size
    ]
    if counts:
        if len(counts) > most:
            counts[most:] = [f"and others in {len(counts) - most} more columns"]
        found = " " + ", ".join(counts) if len(counts) <= 3 else "\n  ".join(["", *counts])
        raise ValueError(
            f"X has missing values (NaN, null or blank):{found}. In fitting, {MISSING_ADVICE}"
        )


def unseen_levels(variable: Variable, column: Column, fill: bool) -> list[Hashable]:
    """Those of the column that the variable lacks. One that is a misspelling is an error."""
    if variable.levels is None:
        return []
    known = set(variable.levels)
    unseen = [label for label in _levels(column, fill)[0] if label not in known]
    by_spelling = {_spelling(level): level for level in variable.levels} if unseen else {}
    for label in unseen:
        if label != MISSING and (twin := by_spelling.get(_spelling(label))) is not None:
            raise ValueError(
                f"column {variable.name!r} of X has the level {label!r}, which differs only in "
                f"case, spaces or type from the fit's {twin!r}; write it as in the training data"
            )
    return unseen


def _spelling(label: Hashable) -> str:
    return "".join(str(label).split()).casefold().removesuffix(".0")


def as_matrix(
    variables: Sequence[Variable], columns: Sequence[Column], fill: bool, penalised: bool
) -> Design:
    """A gap that is not filled gives NaN, and so does a new level unless the fit is penalised."""
    starts = first_columns(variables)
    shape = len(columns[0].values), starts[-1]
    entries = (
        (rows, start + terms, values)
        for variable, column, start in zip(variables, columns, starts[:-1], strict=True)
        for rows, terms, values in _entries(variable, column, fill, penalised)
    )
    # A browser has no SciPy.
    if shape[1] > max(SPARSE_WIDTH, SPARSE_RATIO * len(variables)) and find_spec("scipy"):
        from scipy.sparse import csc_array

        rows, terms, values = (np.concatenate(part) for part in zip(*entries, strict=True))
        return as_design(csc_array((values, (rows, terms)), shape=shape))
    matrix = np.zeros(shape, order="F")
    for rows, terms, values in entries:
        matrix[rows, terms] = values
    return DenseDesign(matrix)


def _entries(
    variable: Variable, column: Column, fill: bool, penalised: bool
) -> Iterator[tuple[Index, Index, Array]]:
    """The rows, the terms and the values of one variable's nonzero entries."""
    if variable.levels is None:
        numbers = column.numbers("X")
        gaps = np.isnan(numbers)
        if variable.fill is not None:
            numbers = np.where(gaps, variable.fill, numbers)
        for term, values in enumerate([numbers, 1.0 * gaps] if variable.indicator else [numbers]):
            rows = np.flatnonzero(values)
            yield rows, np.full(len(rows), term), values[rows]
    elif variable.terms:
        # The reference and a new level have no term, and get −1. A gap's code, −1, takes the last
        # entry of each list. The NaN of a row that cannot be coded goes in the first term.
        labels, codes = _levels(column, fill)
        term_of = {level: i - variable.reference for i, level in enumerate(variable.levels)}
        terms = np.array([*(term_of.get(label, -1) for label in labels), -1], dtype=np.intp)[codes]
        known = np.array([*(penalised or label in term_of for label in labels), False])[codes]
        rows = np.flatnonzero((terms >= 0) | ~known)
        yield rows, terms[rows].clip(0), np.where(known[rows], 1.0, np.nan)
