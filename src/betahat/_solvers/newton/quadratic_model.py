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
from betahat._linalg.triangular import invert_triangular, qr_factor, trusted_inverse_root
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
        self._inverse: Array | None = None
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
            new = self._solve(penalty, coef, working - self.basis @ along_free)
        elif self.is_ridge and (root := self._hessian_inverse_root(penalty)) is not None:
            new = coef + root @ ((gradient - penalty * self.problem.l2 * coef) @ root)
        else:
            inverse = self._compress()
            shift = gradient @ inverse
            # With dependent columns the inverse loses half the digits, and the steps would wander.
            shift += (gradient - self.problem.design.correlate(shift)) @ inverse
            new = self._solve(penalty, coef, shift)
        return new, self.free_inverse @ (along_free - self.loadings @ (new - coef))

    def _solve(self, penalty: float, coef: Array, residual: Array) -> Array:
        """The minimiser, for the y that leaves this residual at `coef`."""
        y = self.problem.design.times(coef) + residual
        problem = replace(self.problem, y=y, y_norm=float(np.linalg.norm(y)))
        if not self.is_ridge:
            return solve_near(problem, penalty, coef)
        quick = None if problem.design.sparse else solve_cholesky(problem, penalty)
        solution = quick or next(Ridge(problem).solve(np.array([penalty]), Start(np.inf, coef)))
        return solution.coefs.ravel()

    def _compress(self) -> Array:
        """Put a triangular design in place of the reweighted rows, once, and give its inverse."""
        if self._inverse is None:
            norms = self.problem.norms
            factor = self.problem.design.compress(self.root, norms)[0]
            factor = qr_factor(np.vstack([factor, np.diag(DAMPING * np.where(norms, norms, 1.0))]))
            self.problem = replace(self.problem, design=DenseDesign(factor))
            self._inverse = invert_triangular(factor)
        return self._inverse

    @cached_property
    def _gram(self) -> Array:
        return self.problem.design.gram()

    def _hessian_inverse_root(self, penalty: float) -> Array | None:
        """Ridge's, kept for the next step at this penalty. None if it is ill-conditioned."""
        if penalty != self._last_root[0]:
            with np.errstate(over="ignore"):
                hessian = self._gram + np.diag(penalty * self.problem.l2)
            self._last_root = penalty, trusted_inverse_root(hessian, self.problem.norms**2)
        return self._last_root[1]
