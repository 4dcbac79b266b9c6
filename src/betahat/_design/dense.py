"""A design held as a NumPy array."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from betahat._base import Array, Index
from betahat._design.interface import Design, Mean
from betahat._linalg.blocks import (
    BLOCK_ENTRIES,
    column_squares,
    cross_products,
    parts,
    weighted_sum,
)


@dataclass(frozen=True, eq=False)
class DenseDesign(Design):
    matrix: Array
    own: bool = False  # whether it is a copy, which may be overwritten to save memory
    sparse = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape[0], self.matrix.shape[1]

    @property
    def stored(self) -> int:
        return self.matrix.size

    def times(self, coefs: Array) -> Array:
        return coefs @ self.matrix.T

    def correlate(self, residuals: Array) -> Array:
        return residuals @ self.matrix

    def gram(self, known: Array | None = None) -> Array:
        if known is None:
            return cross_products(self.matrix)
        new = self.matrix[:, len(known) :].T @ self.matrix
        return np.vstack([np.hstack([known, new[:, : len(known)].T]), new])

    def weighted_gram(self, weights: Array) -> Array:
        roots, gram = np.sqrt(weights)[:, None], np.zeros((self.shape[1],) * 2)
        for part in parts(*self.shape):
            gram += cross_products(self.matrix[part] * roots[part])
        return gram

    def weighted_grams(self, weights: Array, columns: Index | None) -> Array:
        if weights.size * (self.shape[1] if columns is None else columns.shape[1]) > BLOCK_ENTRIES:
            return super().weighted_grams(weights, columns)
        chosen = self.matrix.T if columns is None else self.matrix.T[columns]
        scaled = chosen * np.sqrt(weights)[:, None]
        return scaled @ scaled.mT

    def kernel(self, scale: Array) -> Array:
        if (scale == 1).all():
            return cross_products(self.matrix.T)
        rows, width = self.shape
        blocks = (self.matrix[:, part] * scale[part] for part in parts(width, min(rows, 256)))
        return np.asarray(sum(cross_products(block.T) for block in blocks))

    def row_products(self, matrix: Array, width: int = 0) -> Iterator[tuple[slice, Array]]:
        blocks = parts(len(self.matrix), max(matrix.shape[1], width))
        return ((part, self.matrix[part] @ matrix) for part in blocks)

    def take(self, columns: Index) -> DenseDesign:
        if self.matrix.flags.c_contiguous:
            return DenseDesign(self.matrix.take(columns, axis=1))
        return DenseDesign(self.matrix.T[columns].T)

    def take_rows(self, rows: Index) -> DenseDesign:
        return DenseDesign(self.dense(rows))

    def dense(self, rows: slice | Index = slice(None)) -> Array:
        # Stored by columns, a few rows are quickest to read one by one, and many column by column.
        is_by_rows = not self.matrix.flags.f_contiguous
        if isinstance(rows, slice) or is_by_rows or 4 * len(rows) < len(self.matrix):
            return self.matrix[rows]
        return self.matrix.T.take(rows, axis=1).T

    @cached_property
    def squares(self) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            return column_squares(self.matrix)

    def magnitudes(self, columns: Index) -> Array:
        largest = np.empty(len(columns))
        for part in parts(len(columns), len(self.matrix), least=1):
            largest[part] = np.abs(self.matrix[:, columns[part]]).max(axis=0)
        return largest

    def not_finite(self) -> tuple[Index, Index, Array]:
        suspects = np.flatnonzero(~np.isfinite(self.squares))
        rows, places = np.nonzero(~np.isfinite(self.matrix[:, suspects]))
        return rows, suspects[places], self.matrix[rows, suspects[places]]

    def owned(self) -> DenseDesign:
        return self if self.own else DenseDesign(self.matrix.copy(order="K"), own=True)

    def disposable(self) -> DenseDesign:
        return DenseDesign(self.matrix, own=True)

    def divided(self, units: Array) -> DenseDesign:
        return DenseDesign(self.matrix / units)

    def centre(self, weights: Array | None, intercept: bool) -> tuple[DenseDesign, Mean, Array]:
        X, zero = self.matrix, np.zeros(self.shape[1])
        out = X if self.own else None
        if not intercept:
            if weights is None and (X.flags.c_contiguous or X.flags.f_contiguous):
                return self, Mean(zero, zero), self.squares
            root = 1.0 if weights is None else np.sqrt(weights)[:, None]
            weighted = np.multiply(X, root, out=out)
            return DenseDesign(weighted, own=True), Mean(zero, zero), column_squares(weighted)
        # Subtracting a row first is exact for nearby values, and makes a constant column zero.
        anchor = X[0 if weights is None else weights.argmax()].copy()
        centred = np.subtract(X, anchor, out=out)
        total = len(X) if weights is None else weights.sum()
        share = np.full(len(X), 1 / total) if weights is None else weights / total
        offset = weighted_sum(share, centred)
        centred -= offset
        if weights is not None:
            centred *= np.sqrt(weights)[:, None]
        squares = column_squares(centred)
        # Where that row was an outlier, the mean's rounding error is enough to add to the rank.
        far, ones = np.flatnonzero(offset**2 > 9 * squares / total), np.sqrt(share)
        for part in parts(len(far), len(X), least=1):
            centred[:, far[part]] -= np.outer(ones, weighted_sum(ones, centred[:, far[part]]))
        return DenseDesign(centred, own=True), Mean(anchor, offset), squares

    def without(self, columns: Index, basis: Array, loadings: Array) -> DenseDesign:
        matrix, by_rows = self.matrix, self.matrix.flags.c_contiguous
        shape = (len(matrix), len(columns)) if by_rows else (len(columns), len(matrix))
        size = shape[0] * shape[1]
        out = (matrix.ravel("K")[:size] if self.own else np.empty(size)).reshape(shape)
        # Entries only move towards the front of the memory, so none is lost before it is read.
        for part in parts(*shape, least=1):
            if by_rows:
                out[part] = matrix[part].take(columns, axis=1) - basis[part] @ loadings
            else:
                out[part] = matrix.T[columns[part]] - loadings.T[part] @ basis.T
        return DenseDesign(out if by_rows else out.T, own=True)

    def beside(self, basis: Array, units: Array) -> tuple[DenseDesign, Array]:
        count = basis.shape[1]
        matrix = np.empty((len(basis), count + len(units)), order="F")
        matrix[:, :count] = basis
        np.divide(self.matrix, units, out=matrix[:, count:])
        return DenseDesign(matrix), np.zeros((count, len(units)))

    def zeroed(self, columns: Index) -> DenseDesign:
        design = self.owned()
        design.matrix[:, columns] = 0
        return design

    def reweighted(self, root: Array, basis: Array) -> DenseDesign:
        weighted = DenseDesign(self.matrix * root[:, None], own=True)
        return weighted.without(np.arange(self.shape[1]), basis, weighted.correlate(basis.T))
