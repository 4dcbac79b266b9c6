"""The least-squares problem that agrees with the deviance to second order, at one point.

Its rows are reweighted by the curvature, and the unpenalised directions are projected out. It only
proposes steps: the exact gradient decides where they lead. So on tall data, where it is costly to
make, it is compressed and serves for many steps.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from betahat._base import Array
from betahat._design.dense import DenseDesign
from betahat._linalg.triangular import invert_triangular, qr_factor
from betahat._solvers.lasso.route import solve_near
from betahat._solvers.problem import Problem, Start
from betahat._solvers.ridge.cholesky import solve_cholesky
from betahat._solvers.ridge.route import Ridge

DAMPING = 1e-7  # of each column's length, which keeps the factor of dependent columns invertible


class QuadraticModel:
    def __init__(self, problem: Problem, free: Array, curvature: Array, compress: bool) -> None:
        self.root = np.sqrt(curvature)
        self.basis, triangle = np.linalg.qr(free * self.root[:, None])
        self.free_inverse = np.linalg.inv(triangle)
        self.loadings = problem.design.correlate(self.basis.T * self.root)
        design = problem.design.reweighted(self.root, self.basis)
        norms = problem.norms * float(np.sqrt(curvature.mean()))
        self.inverse = None
        if compress:
            factor = design.compress(self.root, norms)[0]
            factor = qr_factor(np.vstack([factor, np.diag(DAMPING * np.where(norms, norms, 1.0))]))
            design, self.inverse = DenseDesign(factor), invert_triangular(factor)
        self.problem = replace(problem, design=design, norms=norms)

    def minimise(
        self, penalty: float, coef: Array, residual: Array, correlations: Array
    ) -> tuple[Array, Array]:
        """From a point and its gradient, the new coefficients and the step of the free ones."""
        working = residual / self.root
        along_free = working @ self.basis
        if self.inverse is None:
            shift = working - self.basis @ along_free
        else:
            gradient = correlations - along_free @ self.loadings
            shift = gradient @ self.inverse
            # With dependent columns the inverse loses half the digits, and the steps would wander.
            shift += (gradient - self.problem.design.correlate(shift)) @ self.inverse
        y = self.problem.design.times(coef) + shift
        problem = replace(self.problem, y=y, y_norm=float(np.linalg.norm(y)))
        if not coef.size:
            new = coef
        elif problem.l1.any() or problem.positive:
            new = solve_near(problem, penalty, coef)
        else:
            quick = None if problem.design.sparse else solve_cholesky(problem, penalty)
            solution = quick or next(Ridge(problem).solve(np.array([penalty]), Start(np.inf, coef)))
            new = solution.coefs[0]
        return new, self.free_inverse @ (along_free - self.loadings @ (new - coef))
