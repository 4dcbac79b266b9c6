"""The least-squares problem that agrees with the deviance to second order, at one point.

Its rows are reweighted by the curvature, and the unpenalised directions are projected out. It only
proposes steps: the exact gradient decides where they lead. So on tall data, where it is costly to
make, it is factored and serves for many steps.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from betahat._base import Array
from betahat._design.dense import DenseDesign
from betahat._linalg.triangular import (
    LEAST_EIGENVALUE,
    inverse_root,
    invert_triangular,
    qr_factor,
    well_conditioned,
)
from betahat._solvers.lasso.route import solve_near
from betahat._solvers.problem import Problem, Start
from betahat._solvers.ridge.cholesky import solve_cholesky
from betahat._solvers.ridge.route import Ridge

DAMPING = 1e-7  # of each column's length, which keeps the factor of dependent columns invertible


class QuadraticModel:
    def __init__(self, problem: Problem, free: Array, curvature: Array, reused: bool) -> None:
        self.root, self.reused = np.sqrt(curvature), reused
        self.basis, triangle = np.linalg.qr(free * self.root[:, None])
        self.free_inverse = np.linalg.inv(triangle)
        self.loadings = problem.design.correlate(self.basis.T * self.root)
        design = problem.design.reweighted(self.root, self.basis)
        norms = problem.norms * float(np.sqrt(curvature.mean()))
        self.problem = replace(problem, design=design, norms=norms)
        self.is_ridge = not (problem.l1.any() or problem.positive)
        self._last_root: tuple[float, Array | None] = np.nan, None

    def minimise(
        self, penalty: float, coef: Array, residual: Array, correlations: Array
    ) -> tuple[Array, Array]:
        """From a point and its gradient, the new coefficients and the step of the free ones."""
        working = residual / self.root
        along_free = working @ self.basis
        gradient = correlations - along_free @ self.loadings
        if not coef.size:
            new = coef
        elif not self.reused:
            new = self._solve(self.problem, penalty, coef, working - self.basis @ along_free)
        elif self.is_ridge and (root := self._hessian_inverse_root(penalty)) is not None:
            new = coef + root @ ((gradient - penalty * self.problem.l2 * coef) @ root)
        else:
            problem, inverse = self._compressed
            shift = gradient @ inverse
            # With dependent columns the inverse loses half the digits, and the steps would wander.
            shift += (gradient - problem.design.correlate(shift)) @ inverse
            new = self._solve(problem, penalty, coef, shift)
        return new, self.free_inverse @ (along_free - self.loadings @ (new - coef))

    def _solve(self, problem: Problem, penalty: float, coef: Array, residual: Array) -> Array:
        """The minimiser, for the y that leaves this residual at `coef`."""
        y = problem.design.times(coef) + residual
        problem = replace(problem, y=y, y_norm=float(np.linalg.norm(y)))
        if not self.is_ridge:
            return solve_near(problem, penalty, coef)
        quick = None if problem.design.sparse else solve_cholesky(problem, penalty)
        solution = quick or next(Ridge(problem).solve(np.array([penalty]), Start(np.inf, coef)))
        return solution.coefs.ravel()

    @cached_property
    def _compressed(self) -> tuple[Problem, Array]:
        """The problem on a triangular design, and that design's inverse."""
        norms = self.problem.norms
        factor = self.problem.design.compress(self.root, norms)[0]
        factor = qr_factor(np.vstack([factor, np.diag(DAMPING * np.where(norms, norms, 1.0))]))
        return replace(self.problem, design=DenseDesign(factor)), invert_triangular(factor)

    @cached_property
    def _gram(self) -> Array:
        return self.problem.design.gram()

    def _hessian_inverse_root(self, penalty: float) -> Array | None:
        """Ridge's, kept for the next step at this penalty. None if it is ill-conditioned."""
        if penalty != self._last_root[0]:
            with np.errstate(over="ignore"):
                hessian = self._gram + np.diag(penalty * self.problem.l2)
            clear = hessian.diagonal() > LEAST_EIGENVALUE * self.problem.norms**2
            trusted = np.isfinite(hessian).all() and clear.all() and well_conditioned(hessian)
            self._last_root = penalty, inverse_root(hessian) if trusted else None
        return self._last_root[1]
