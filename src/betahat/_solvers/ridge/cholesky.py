"""Ridge at one penalty by the normal equations, where they are well conditioned.

This is the course's `ridge-closed-form`, or for a wide design its dual form, β = Xᵀ(XXᵀ + λI)⁻¹y.
On a large design it is many times quicker than a singular value decomposition.
"""

from __future__ import annotations

import numpy as np

from betahat._linalg.triangular import trusted_inverse_root
from betahat._solvers.problem import Problem, Solution


def solve_cholesky(problem: Problem, penalty: float) -> Solution | None:
    """None if the answer would be inaccurate."""
    design = problem.design
    rows, width = design.shape
    with np.errstate(over="ignore", invalid="ignore"):
        if rows >= width:
            gram, ridge, squares = design.gram(), penalty * problem.l2, problem.norms**2
        else:
            gram, ridge = design.kernel(problem.l2**-0.5), np.full(rows, penalty)
            squares = (problem.norms**2 / problem.l2).max()
        system = gram + np.diag(ridge)
    if (root := trusted_inverse_root(system, squares)) is None:
        return None
    inverse = root @ root.T
    coef, dual, residual = np.zeros(width), np.zeros(rows), problem.y
    for _ in range(2):  # the second round wins back what the cross-products lost
        if rows >= width:
            coef += inverse @ (design.correlate(residual) - ridge * coef)
        else:
            step = inverse @ (residual - penalty * dual)
            coef, dual = coef + design.correlate(step) / problem.l2, dual + step
        residual = problem.y - design.times(coef)
    df = np.array([np.vdot(inverse, gram)])
    return Solution.of(np.array([penalty]), np.arange(width), coef[None], df)
