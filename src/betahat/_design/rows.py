"""The rows to fit, checked and in safe units: in memory, or as any other `Source`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from betahat._base import Array, Index
from betahat._design.centring import Centred, centred
from betahat._design.dense import DenseDesign
from betahat._design.interface import Design
from betahat._design.reduction import Reduction, reduce_rows
from betahat._design.units import Units, column_units, response_unit, weight_unit

TALL = 3  # from this many rows a column, it pays to reduce the rows before solving


class Source(Protocol):
    """What a least-squares model needs of its data: `Rows`, a `Reduction` or a Dask array."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def units(self) -> Units: ...

    @property
    def in_memory(self) -> Rows | None:
        """The rows themselves, if they can be had."""

    def keep(self, columns: Index) -> Source: ...

    def centre(self, intercept: bool) -> Centred: ...

    def condense(self) -> Source:
        """The same least-squares problem, in the form that is quickest to solve."""


@dataclass(frozen=True, eq=False)
class Rows:
    """Finite rows, each of positive weight. The arrays may be the caller's: never write to them."""

    design: Design
    y: Array
    weights: Array | None
    precision: Array  # of each column's entries as they were given: 2⁻²³ for float32
    units: Units
    offset: Array | None = None  # added to the linear predictor of a logistic or Poisson model
    subset: Index | None = None  # of the design's rows, picked out only when they are read

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.y), self.design.shape[1]

    @property
    def weight(self) -> float:
        return float(len(self.y) if self.weights is None else self.weights.sum())

    @property
    def in_memory(self) -> Rows:
        return self

    @property
    def X(self) -> Design:
        return self.design if self.subset is None else self.design.take_rows(self.subset)

    @property
    def is_tall(self) -> bool:
        return self.design.is_filled and self.shape[0] >= TALL * self.shape[1]

    def read(self, part: slice) -> Array:
        return self.design.dense(part if self.subset is None else self.subset[part])

    def take(self, rows: Index) -> Rows:
        weights, offset = (None if at is None else at[rows] for at in (self.weights, self.offset))
        subset = rows if self.subset is None else self.subset[rows]
        return Rows(self.design, self.y[rows], weights, self.precision, self.units, offset, subset)

    def keep(self, columns: Index) -> Rows:
        """With these ascending columns alone."""
        if len(columns) == self.shape[1]:
            return self
        # Whichever cut is deeper comes first, so that the copy between them is small.
        if len(columns) * self.design.shape[0] > self.shape[1] * len(self.y):
            design, subset = self.X.take(columns), None
        else:
            design, subset = self.design.take(columns), self.subset
        precision, units = self.precision[columns], self.units.take(columns)
        return Rows(design, self.y, self.weights, precision, units, self.offset, subset)

    def centre(self, intercept: bool) -> Centred:
        design = self.design
        if self.subset is not None:
            design = design.take_rows(self.subset).disposable()
        y, y_mean, _ = DenseDesign(self.y[:, None].copy(), own=True).centre(self.weights, intercept)
        root = np.ones(len(self.y)) if self.weights is None else np.sqrt(self.weights)
        x = design.centre(self.weights, intercept)
        return centred(x, (y.matrix[:, 0], y_mean), root, self.precision, self.weight, len(self.y))

    def condense(self) -> Rows | Reduction:
        return self.reduce() if self.is_tall else self

    def reduce(self) -> Reduction:
        return reduce_rows(self.read, self.y, self.weights, self.precision, self.units)

    def reduce_parts(self, parts: Index) -> list[Reduction]:
        """A reduction for each part, given each row's part: 0, 1, ..."""
        return [self.take(rows).reduce() for rows in members_of(parts)]


def members_of(parts: Index) -> list[Index]:
    """The rows of each part."""
    return np.split(np.argsort(parts, kind="stable"), np.cumsum(np.bincount(parts))[:-1])


def in_safe_units(
    design: Design, y: Array, weights: Array | None, precision: Array, offset: Array | None
) -> Rows:
    units = Units(column_units(design), response_unit(y))
    if (units.x != 1).any():
        design = design.divided(units.x)
    if weights is not None:
        units = replace(units, weight=weight_unit(weights))
        weights = np.maximum(weights / units.weight, 1e-300)
    return Rows(design, y / units.y, weights, precision, units, offset)
