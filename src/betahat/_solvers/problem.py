"""What goes into a solver, and what comes out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from betahat._base import Array, Index
from betahat._design.dense import DenseDesign
from betahat._design.interface import Design
from betahat._solvers.route import Route, choose_route


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise ‖y − Xβ‖²/2 + t Σ l1[j] |β[j]| + (mix · t/2) Σ l2[j] β[j]², for penalties t.

    `l1` and `l2` hold a weight for each column. The lasso has mix = 0, and ridge has l1 = 0 and
    mix = 1. Of several minimisers, the one with the least Σ l2[j] β[j]² is wanted.

    `norms` and `y_norm` are the lengths of the columns and of y before unpenalised columns were
    projected out of them. With `rounding`, which `_linalg.rank` defines, they size the errors.
    """

    design: Design
    y: Array
    norms: Array
    y_norm: float
    rounding: Array
    l1: Array
    l2: Array
    mix: float = 0.0  # the ridge term for each unit of ℓ₁: (1 − l1_ratio) / l1_ratio
    positive: bool = False  # whether β ≥ 0 is required
    scales: Array | None = None  # for folds: multipliers of `l1` and of √l2, one row each

    @property
    def has_signs(self) -> bool:
        """Whether a coefficient can be held at zero, so that the path has kinks."""
        return self.positive or bool(self.l1.any())

    @property
    def route(self) -> Route:
        return choose_route(*self.design.shape, self.design.stored, bool(self.mix))

    def take(self, columns: Index) -> Problem:
        """The same problem, with every other coefficient held at zero."""
        if np.array_equal(columns, np.arange(len(self.norms))):
            return self
        design, norms = self.design.take(columns), self.norms[columns]
        rounding, l1, l2 = self.rounding[columns], self.l1[columns], self.l2[columns]
        scales = None if self.scales is None else self.scales[:, columns]
        return Problem(
            design, self.y, norms, self.y_norm, rounding, l1, l2, self.mix, self.positive, scales
        )

    def of_folds(self, folds: int | Index | slice) -> Problem:
        """With the weights of one fold, or with a row of them for each of several."""
        if self.scales is None:
            return self
        scales = self.scales[folds]
        return replace(self, l1=self.l1 * scales, l2=self.l2 * scales**2, scales=None)

    def compressed(self) -> Problem:
        """The same problem on a dense design with no more rows than it needs."""
        matrix, y = self.design.compress(self.y, self.norms)
        return replace(self, design=DenseDesign(matrix), y=y)

    def densified(self) -> Problem:
        return replace(self, design=DenseDesign(self.design.dense()))

    def strength(self, correlations: Array) -> Array:
        """What must exceed a column's ℓ₁ bound for it to enter. A sign constraint changes this."""
        return np.maximum(correlations, 0.0) if self.positive else np.abs(correlations)


@dataclass(frozen=True, eq=False)
class Solution:
    """The minimisers at some penalties, one a row. Only `columns` have any nonzero coefficient."""

    penalties: Array
    columns: Index
    coefs: Array
    dfs: Array  # the degrees of freedom; NaN where they are not known
    gaps: Array  # relative duality gaps; NaN without an ℓ₁ term
    intercepts: Array  # zero as a solver leaves them: the model fills them in

    @classmethod
    def of(
        cls,
        penalties: Array,
        columns: Index,
        coefs: Array,
        dfs: Array | None = None,
        gaps: Array | None = None,
    ) -> Solution:
        unknown, zero = np.full(len(penalties), np.nan), np.zeros(len(penalties))
        dfs, gaps = (unknown if known is None else known for known in (dfs, gaps))
        return cls(penalties, columns, coefs, dfs, gaps, zero)

    @classmethod
    def stack(cls, pieces: Sequence[Solution]) -> Solution:
        if len(pieces) == 1:
            return pieces[0]
        columns = np.flatnonzero(np.bincount(np.concatenate([at.columns for at in pieces])))
        placed = (replace(at, columns=np.searchsorted(columns, at.columns)) for at in pieces)
        width = len(columns)
        rows = [(at.penalties, at.full(width), at.dfs, at.gaps, at.intercepts) for at in placed]
        penalties, *others = map(np.concatenate, zip(*rows, strict=True))
        return cls(penalties, columns, *others)

    def __len__(self) -> int:
        return len(self.penalties)

    def __getitem__(self, rows: Index | slice) -> Solution:
        fields = self.coefs[rows], self.dfs[rows], self.gaps[rows], self.intercepts[rows]
        return Solution(self.penalties[rows], self.columns, *fields)

    def renumbered(self, columns: Index) -> Solution:
        """As a solution of a wider problem, of which its own had these columns."""
        used = np.flatnonzero(self.coefs.any(axis=0))
        used = used[columns[self.columns[used]].argsort()]
        return replace(self, columns=columns[self.columns[used]], coefs=self.coefs.take(used, 1))

    def full(self, width: int) -> Array:
        """The coefficients of all the columns. `columns` ascend, so there may be nothing to do."""
        if len(self.columns) == width:
            return self.coefs
        coefs = np.zeros((len(self), width))
        coefs[:, self.columns] = self.coefs
        return coefs


@dataclass(frozen=True, eq=False)
class Start:
    """A warm start: the minimiser at a larger penalty or, if that is infinite, any guess."""

    penalty: float
    coef: Array  # with a family, one row a fit
    free: Array = field(default_factory=lambda: np.empty(0))  # coordinates in its free basis
    was_direct: bool = False  # whether it was found without iterating
    basis: Array | None = None  # the homotopy's, of the first columns
    gram: Array | None = None  # of the first columns

    @classmethod
    def cold(cls, problem: Problem) -> Start:
        return cls(np.inf, np.zeros(len(problem.norms)))


@dataclass(frozen=True, eq=False)
class Batch:
    """What an inner solver gives the `path` loop, for a few penalties on a working set."""

    solution: Solution
    residuals: Array  # a row for each of the solution's
    kept: Index  # the columns that the next batch begins with
    then: Start  # and its start, on those
    free: Array = field(default_factory=lambda: np.empty(0))  # as in `Start`, for each row
