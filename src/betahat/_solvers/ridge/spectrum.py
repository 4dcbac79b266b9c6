"""Ridge at any number of penalties, from one singular value decomposition.

The decomposition is of the design with column j divided by √l2[j], whose penalty is plain. The
formula is the course's `ridge-svd` (Hoerl and Kennard, 1970).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from betahat._base import EPS, Array, Index, Mask
from betahat._design.interface import SMALL
from betahat._linalg import lapack
from betahat._linalg.blocks import parts
from betahat._linalg.graded_svd import graded_svd
from betahat._linalg.rank import FACTORING_ERROR, find_echelon
from betahat._linalg.triangular import LEAST_EIGENVALUE, triangular_factor
from betahat._solvers.problem import Problem

WORST_CONDITION = 1e6  # that XXᵀ is used for, with its short directions measured again
LONG = 1e3  # times the n-th longest column
MANY_COLUMNS = 100  # with fewer, the careful route is quick enough


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The nonzero singular values, and at least one of the two sets of singular vectors."""

    problem: Problem
    singular: Array
    projected: Array  # Uᵀy
    left: Array | None  # U; None for tall data, where it is design @ right / singular
    right: Array | None  # V, divided by √l2; None for wide data
    split_off: tuple[Index, Array] | None = None  # wide data's columns in large units, and their V
    is_squared: bool = False  # whether it came from XᵀX or XXᵀ

    def gains(self, penalties: Array) -> Array:
        """s / (s² + t), one row a penalty, with no square to overflow."""
        with np.errstate(over="ignore"):
            return 1 / (self.singular + penalties[:, None] / self.singular)

    def dfs(self, penalties: Array) -> Array:
        return self.gains(penalties) @ self.singular

    def project(self, vectors: Array) -> Array:
        """Their coordinates along the left singular vectors."""
        if self.left is not None:
            return vectors @ self.left
        assert self.right is not None
        return self.problem.design.correlate(vectors) @ self.right / self.singular

    def coefs(self, penalties: Array, ys: Array | None = None) -> Array:
        """For the problem's y, or for a y of its own at each penalty."""
        gains, problem = self.gains(penalties), self.problem
        components = gains * (self.projected if ys is None else self.project(ys))
        coefs = self.combine(components)
        spread = self.singular.max(initial=0) / self.singular.min(initial=np.inf)
        if spread > 100 and self.split_off is None and (self.is_squared or ys is not None):
            # Cross-products have cancelled, so refine once.
            for part in parts(len(coefs), len(problem.y), least=4):
                misfit = (problem.y if ys is None else ys[part]) - problem.design.times(coefs[part])
                shrinkage = penalties[part, None] * components[part] / self.singular
                coefs[part] += self.combine(gains[part] * (self.project(misfit) - shrinkage))
        return coefs

    def combine(self, components: Array) -> Array:
        """The coefficients whose coordinates along the right singular vectors are these rows."""
        if self.right is not None:
            return components @ self.right.T
        assert self.left is not None
        coefs = self.problem.design.correlate(components / self.singular @ self.left.T)
        coefs /= self.problem.l2
        if self.split_off is not None:
            coefs[:, self.split_off[0]] = components @ self.split_off[1].T
        return coefs


def decompose(problem: Problem) -> Spectrum:
    """The careful route: right in any units and at any rank. It makes a wide design dense."""
    matrix, y = problem.design.compress(problem.y, problem.norms)
    root = np.sqrt(problem.l2)
    matrix, norms = matrix / root, problem.norms / root
    plain = _plain_svd(matrix, norms, problem.rounding)
    left, singular, right = plain or _careful_svd(matrix, norms, problem.rounding)
    whole = left if len(y) == len(problem.y) else None
    return Spectrum(problem, singular, y @ left, whole, right / root[:, None])


def _plain_svd(matrix: Array, norms: Array, rounding: Array) -> tuple[Array, Array, Array] | None:
    """LAPACK's answer, if the matrix is so well conditioned that nothing more is needed."""
    if not 0 < matrix.shape[1] < len(matrix) or not norms.min() > 1e-3 * norms.max():
        return None
    left, singular, right = lapack.svd(matrix)
    clear = singular[-1] > (1e-3 + 10 * rounding.max()) * norms.max()
    return (left, singular, right.T) if clear else None


def _careful_svd(matrix: Array, norms: Array, rounding: Array) -> tuple[Array, Array, Array]:
    echelon = find_echelon(matrix, norms, rounding, norms)
    Z, T = echelon.row_space
    left, singular, right = graded_svd(echelon.R @ T.T)
    return echelon.Q @ left, singular, Z @ right


def decompose_tall(problem: Problem) -> Spectrum | None:
    """The quick route for many columns, through XᵀX; None if the rank is in doubt."""
    design, root = problem.design, np.sqrt(problem.l2)
    sizes = (problem.norms / root)[problem.norms > 0]
    if len(sizes) <= MANY_COLUMNS or not max(sizes.max() / LONG, 1e-70) < sizes.min() < 1e70:
        return None
    values, vectors = lapack.eigh(design.gram() / root / root[:, None])
    top = max(values[-1], sizes.max() ** 2)
    kept = values > top * (LEAST_EIGENVALUE + 100 * problem.rounding.max() ** 2)
    singular, right = np.sqrt(values[kept]), vectors[:, kept] / root[:, None]
    projected = design.correlate(problem.y) @ right / singular
    found = Spectrum(problem, singular, projected, None, right, is_squared=True)
    if kept.all():
        return found
    # If the other directions are null, so is a random combination, once its error is taken out.
    probe = vectors[:, ~kept] @ np.random.default_rng(0).uniform(0.5, 1, np.sum(~kept)) / root
    probe -= found.combine(found.project(design.times(probe)) / singular)
    rounding = FACTORING_ERROR * np.linalg.norm(probe * problem.norms)
    return found if np.linalg.norm(design.times(probe)) <= rounding else None


def decompose_wide(problem: Problem) -> Spectrum | None:
    """The quick route for a large wide design, through XXᵀ; None if the rank is in doubt."""
    design, root = problem.design, np.sqrt(problem.l2)
    rows, width = design.shape
    sizes = problem.norms / root
    longest = sizes.max(initial=0)
    if rows * width <= SMALL or not 1e-70 < longest < 1e70:
        return None
    if longest > LONG * (usual := np.partition(sizes, -min(rows, width))[-min(rows, width)]) > 0:
        return _decompose_split(problem, np.flatnonzero(sizes > LONG * usual))
    kernel = design.kernel(1 / root)
    values, left = lapack.eigh(kernel)
    singular = np.sqrt(values.clip(0))
    top = max(singular[-1], longest)
    kept = singular > top * LEAST_EIGENVALUE**0.5
    if not _rest_is_null(problem, left, kept, top / singular[kept].min(initial=top)):
        columns = [np.arange(width)[part] for part in parts(width, rows)]
        factor = triangular_factor(
            lambda: ((design.take(part).dense() / root[part]).T for part in columns),
            (width, rows),
            lambda: kernel,
            np.full(rows, top),
        )
        left, singular, _ = lapack.svd(factor.T)
        kept = singular > top / WORST_CONDITION
        if not _rest_is_null(problem, left, kept, top / singular[kept].min(initial=top)):
            return None
    # The columns' rounding is spread over all the rows' directions.
    if (singular[kept] < np.linalg.norm(problem.rounding * sizes) / rows**0.5).any():
        return None
    left = left[:, kept]
    return Spectrum(problem, singular[kept], problem.y @ left, left, None, is_squared=True)


def _decompose_split(problem: Problem, long: Index) -> Spectrum | None:
    """Keep a few columns in large units out of XXᵀ, where they would swamp the rest."""
    rest = decompose_wide(problem.take(np.delete(np.arange(len(problem.l2)), long)))
    if rest is None or rest.left is None:
        return None
    root = np.sqrt(problem.l2[long])
    columns, norms = problem.design.take(long).dense() / root, problem.norms[long] / root
    outside = columns - rest.left @ (rest.left.T @ columns)
    outside -= rest.left @ (rest.left.T @ outside)
    extra = find_echelon(outside, norms, 1e-10 + problem.rounding[long], norms).Q
    basis = np.hstack([rest.left, extra])
    compact = np.hstack(
        [basis.T @ columns, np.eye(basis.shape[1], len(rest.singular)) * rest.singular]
    )
    rounding = np.append(problem.rounding[long], 0 * rest.singular)
    left, singular, right = _careful_svd(compact, np.append(norms, rest.singular), rounding)
    left, right = basis @ left, right[: len(long)] / root[:, None]
    return Spectrum(problem, singular, problem.y @ left, left, None, (long, right))


def _rest_is_null(problem: Problem, left: Array, kept: Mask, condition: float) -> bool:
    """Whether no column, however small its units, reaches into the directions not kept."""
    rest = left[:, ~kept]
    # A column that reaches into any of them reaches into a random combination, almost surely.
    probe = rest @ np.random.default_rng(0).uniform(0.5, 1, rest.shape[1])
    reach = np.abs(problem.design.correlate(probe))
    return bool((reach <= EPS * (256 + 8 * condition) * problem.norms).all())
