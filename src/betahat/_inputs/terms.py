"""A term is a product of factors. It is plain data, and makes the same columns from any rows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from itertools import repeat
from typing import TypeAlias

import numpy as np

from betahat._base import Array, Index, Mask
from betahat._design.dense import DenseDesign
from betahat._design.interface import Design
from betahat._inputs.arrays import as_design
from betahat._inputs.curves import BSpline, NaturalSpline, Number, Polynomial
from betahat._inputs.expressions import evaluate
from betahat._inputs.findings import Finding
from betahat._inputs.variables import MISSING, UNUSABLE, Level, Readings

# The matrix is sparse past this many columns, and this many for each entry that a row can have.
SPARSE_WIDTH, SPARSE_RATIO = 200, 10


@dataclass(frozen=True)
class Dummies:
    """A column for each of `levels`. The variable's other level, if any, is the reference."""

    name: str
    variable: str
    levels: tuple[Level, ...]

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,)

    @property
    def names(self) -> list[str]:
        return [f"{self.variable}[{level}]" for level in self.levels]


@dataclass(frozen=True)
class Gap:
    """1 on the rows where a number was filled."""

    variable: str

    @property
    def name(self) -> str:
        return f"{self.variable}[{MISSING}]"

    @property
    def variables(self) -> tuple[str, ...]:
        return (self.variable,)

    @property
    def names(self) -> list[str]:
        return [self.name]


Factor: TypeAlias = Number | BSpline | NaturalSpline | Polynomial | Dummies | Gap


@dataclass(frozen=True)
class Term:
    factors: tuple[Factor, ...]

    @property
    def name(self) -> str:
        return ":".join(factor.name for factor in self.factors)

    @property
    def category(self) -> Dummies | None:
        """Its dummies, if it is one category alone."""
        first = self.factors[0]
        return first if isinstance(first, Dummies) and len(self.factors) == 1 else None

    @cached_property
    def column(self) -> str | None:
        """The name of a number, if it is that alone and as it stands. Wide tables have many."""
        first = self.factors[0]
        is_plain = type(first) is Number and len(self.factors) == 1 and first.is_column
        return first.name if is_plain else None

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for factor in self.factors for name in factor.variables))

    @property
    def width(self) -> int:
        return 1 if self.column else math.prod(map(_width, self.factors))

    @property
    def names(self) -> list[str]:
        """Of its columns in the design. The first factor varies fastest."""
        names = self.factors[0].names
        for factor in self.factors[1:]:
            names = [f"{first}:{last}" for last in factor.names for first in names]
        return names


def _width(factor: Factor) -> int:
    return len(factor.levels if isinstance(factor, Dummies) else factor.names)


def numbers_of(factor: Number, readings: Readings) -> Array:
    return evaluate(factor.expression, {name: readings[name].numbers for name in factor.variables})


def find_undefined(
    factor: Number, columns: Mapping[str, Array], unused: Mask | None = None
) -> Iterator[Finding]:
    """The rows on which every column has a value, but the function of them has none."""
    inputs = {name: columns[name] for name in factor.variables}
    wrong = np.isnan(evaluate(factor.expression, inputs))
    if wrong.any():
        wrong &= ~np.isnan(list(inputs.values())).any(axis=0)
        if (rows := np.flatnonzero(wrong if unused is None else wrong & ~unused)).size:
            values = {name: column[rows] for name, column in inputs.items()}
            yield Finding("undefined", factor.name, rows, values)


def undefined_in(
    factors: Iterable[object], readings: Readings, unused: Mask | None = None
) -> Iterator[Finding]:
    columns = {name: reading.numbers for name, reading in readings.items()}
    computed = {at.name: at for at in factors if isinstance(at, Number)}
    for factor in computed.values():
        if not isinstance(factor.expression, str):
            yield from find_undefined(factor, columns, unused)


def build_design(terms: Sequence[Term], readings: Readings) -> Design:
    """A row that cannot be coded gets NaN, in one column at least."""
    starts = np.cumsum([0, *(term.width for term in terms)]).tolist()
    count = len(next(iter(readings.values())).gaps)
    shape = count, starts[-1]
    is_thin = shape[1] > max(SPARSE_WIDTH, SPARSE_RATIO * sum(map(_entries, terms)))
    if is_thin and find_spec("scipy"):  # a browser has none
        from scipy.sparse import csc_array

        triples = (
            (values[kept], np.nonzero(kept)[1], np.broadcast_to(places, kept.shape)[kept])
            for places, values in map(_product, terms, starts, repeat(readings))
            for kept in [values != 0]
        )
        entries, rows, columns = (np.concatenate(part) for part in zip(*triples, strict=True))
        return as_design(csc_array((entries, (rows, columns)), shape=shape))
    transposed = np.zeros(shape[::-1])
    for term, start in zip(terms, starts[:-1], strict=True):
        if name := term.column:
            transposed[start] = readings[name].numbers
            continue
        places, values = _product(term, start, readings)
        if places.shape[1] == 1:
            transposed[places[:, 0]] = values
        else:
            transposed[places, np.arange(count)] = values
    return DenseDesign(transposed.T)


def _entries(term: Term) -> int:
    """How many of its columns can be nonzero on one row."""
    return math.prod([len(at.names) for at in term.factors if isinstance(at, Number)])


def _product(term: Term, start: int, readings: Readings) -> tuple[Index, Array]:
    """The entries that may be nonzero, shape (k, rows), and their columns, which broadcast."""
    places, values = _block(term.factors[0], readings)
    width = _width(term.factors[0])
    for factor in term.factors[1:]:
        its_places, its_values = _block(factor, readings)
        places = np.concatenate(places + width * its_places[:, None])
        values = np.concatenate(values * its_values[:, None])
        width *= _width(factor)
    return start + places, values


def _block(factor: Factor, readings: Readings) -> tuple[Index, Array]:
    if isinstance(factor, Dummies):
        reading = readings[factor.variable]
        place_of = {level: place for place, level in enumerate(factor.levels)}
        levels = reading.variable.levels or ()
        # The two negative codes take the last two entries.
        places = np.array([*(place_of.get(level, 0) for level in levels), 0, 0], dtype=np.intp)
        values = np.array([*(level in place_of for level in levels), 0, 0], dtype=np.float64)
        values[UNUSABLE] = np.nan
        return places[None, reading.codes], values[None, reading.codes]
    if isinstance(factor, Gap):
        values = readings[factor.variable].gaps[None, :].astype(np.float64)
    else:
        values = factor.basis(numbers_of(factor, readings))
    return np.arange(len(values))[:, None], values
