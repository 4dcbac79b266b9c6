"""The design matrix X as the rest of the package sees it, however it is stored.

Several coefficient vectors or residuals are passed at once, one a row.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from betahat._base import Array, Index
from betahat._linalg.blocks import parts
from betahat._linalg.triangular import triangular_factor

SMALL = 2**14  # up to this many entries, the most careful method is as quick as any
FILLED = 0.1  # the fraction of entries from which a dense XᵀX is quicker than a sparse one


class Mean(NamedTuple):
    """A mean in two parts, so that a timestamp, whose spread is tiny for its size, keeps digits."""

    anchor: Array  # one of the values, or zero
    offset: Array

    @property
    def value(self) -> Array:
        return self.anchor + self.offset

    def minus(self, other: Mean) -> Array:
        return (self.anchor - other.anchor) + (self.offset - other.offset)

    def take(self, columns: Index | slice) -> Mean:
        return Mean(self.anchor[columns], self.offset[columns])


class Design(ABC):
    """A matrix. It may be the caller's own, so nothing writes to it unless its method says so."""

    sparse: ClassVar[bool]  # if so, products are cheap, and making it dense may not be

    @property
    @abstractmethod
    def shape(self) -> tuple[int, int]: ...

    @property
    @abstractmethod
    def stored(self) -> int:
        """The number of entries held, which is the cost of one product."""

    @property
    def is_filled(self) -> bool:
        """Whether dense blocks of it multiply quicker than it does, as those of an array do."""
        return self.stored > FILLED * self.shape[0] * self.shape[1]

    # Products

    @abstractmethod
    def times(self, coefs: Array) -> Array:
        """Xβ."""

    @abstractmethod
    def correlate(self, residuals: Array) -> Array:
        """Xᵀr."""

    def times_gram(self, coefs: Array) -> Array:
        """XᵀXβ, without forming XᵀX."""
        return self.correlate(self.times(coefs))

    @abstractmethod
    def gram(self, known: Array | None = None) -> Array:
        """XᵀX. Its block for the first columns may be `known`."""

    @abstractmethod
    def weighted_gram(self, weights: Array) -> Array:
        """XᵀWX, of a design that `beside` made."""

    def weighted_grams(self, weights: Array, columns: Index | None) -> Array:
        """One for each row of weights, on that row of `columns`, or else on them all."""
        designs = [self] * len(weights) if columns is None else map(self.take, columns)
        return np.array([at.weighted_gram(row) for at, row in zip(designs, weights, strict=True)])

    @abstractmethod
    def kernel(self, scale: Array) -> Array:
        """ZZᵀ, where Z is X with each column multiplied by its `scale`."""

    @abstractmethod
    def row_products(self, matrix: Array, width: int = 0) -> Iterator[tuple[slice, Array]]:
        """X @ matrix in blocks of rows, low enough for the caller to widen to `width`."""

    # Parts

    @abstractmethod
    def take(self, columns: Index) -> Design: ...

    @abstractmethod
    def take_rows(self, rows: Index) -> Design:
        """Of a design that is not yet centred."""

    @abstractmethod
    def dense(self, rows: slice | Index = slice(None)) -> Array:
        """Some rows, as an array."""

    def row_blocks(self) -> Iterator[tuple[slice, Array]]:
        return ((part, self.dense(part)) for part in parts(*self.shape))

    def compress(self, y: Array, norms: Array) -> tuple[Array, Array]:
        """An array and a response with the cross-products of X and y, and few rows if X is tall.

        `norms` are the lengths that the columns had before anything was projected out of them.
        """
        rows, width = self.shape
        if rows <= width + 1 or rows * width <= SMALL:
            return self.dense(), y

        def blocks() -> Iterator[Array]:
            return (np.column_stack([block, y[part]]) for part, block in self.row_blocks())

        def gram() -> Array:
            edge = np.append(self.correlate(y), y @ y)
            return np.vstack([np.column_stack([self.gram(), edge[:-1]]), edge])

        factor = triangular_factor(blocks, self.shape, gram, np.append(norms, np.sqrt(y @ y)))
        return factor[:, :-1], factor[:, -1]

    # Facts about a design that is not yet centred

    @property
    @abstractmethod
    def squares(self) -> Array:
        """Each column's sum of squares: not finite if an entry is not, or if it overflows."""

    @abstractmethod
    def magnitudes(self, columns: Index) -> Array:
        """The largest absolute entry of each of these columns."""

    @abstractmethod
    def not_finite(self) -> tuple[Index, Index, Array]:
        """The rows, columns and values of the entries that are NaN or infinite."""

    # Transformations

    @abstractmethod
    def owned(self) -> Design:
        """The same design, sharing no memory with the caller's."""

    def disposable(self) -> Design:
        """The same design, marked as a copy of our own that nothing else will read."""
        return self

    @abstractmethod
    def divided(self, units: Array) -> Design:
        """With each column in its unit, before centring."""

    @abstractmethod
    def centre(self, weights: Array | None, intercept: bool) -> tuple[Design, Mean, Array]:
        """√W (X − mean), the mean, which is zero without an intercept, and the sums of squares."""

    @abstractmethod
    def without(self, columns: Index, basis: Array, loadings: Array) -> Design:
        """These ascending columns, less `basis @ loadings`. It uses up a design of our own."""

    @abstractmethod
    def beside(self, basis: Array, units: Array) -> tuple[Design, Array]:
        """[basis, (X + basis @ loadings) / units], and the loadings, which make products quickest.

        The basis is all that has been projected out of X.
        """

    @abstractmethod
    def zeroed(self, columns: Index) -> Design:
        """With these columns zero. It uses up a design of our own."""

    @abstractmethod
    def reweighted(self, root: Array, basis: Array) -> Design:
        """With each row multiplied by `root`, and then the orthonormal `basis` projected out.

        The basis must span `root` times whatever was projected out before.
        """
