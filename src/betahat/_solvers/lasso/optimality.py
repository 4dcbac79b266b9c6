"""The certificate of an ℓ₁ solution: its KKT conditions and its duality gap.

The conditions are the course's `lasso-optimality`: a column's correlation with the residual equals
its bound, with the sign of its coefficient, if it is active, and is within the bound if it is not.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from betahat._base import EPS, Array, Mask
from betahat._solvers.problem import Problem

# Both are relative to ‖x_j‖ (‖y‖ + Σ ‖x_k‖ |β_k|), the size of the terms that cancel in
# x_jᵀ(y − Xβ). A solver ignores a violation below NOISE; a certificate allows TOLERANCE.
NOISE = 8 * EPS
TOLERANCE = 1024 * EPS
TIED = 1 - 1e-9  # a correlation that is this much of its bound is at it


@dataclass(frozen=True, eq=False)
class Certificate:
    """How near to optimal each of several solutions is, one a row, judged against X itself."""

    residuals: Array
    correlations: Array  # of each column with the residual, less the ridge term's gradient
    sizes: Array  # ‖y‖ + Σ ‖x_k‖ |β_k|
    violations: Array  # the worst column's, on the scale of TOLERANCE
    gaps: Array  # relative to the objective at β = 0

    @property
    def optimal(self) -> Mask:
        return (self.violations <= TOLERANCE) & (self.gaps <= 1e-11)

    @property
    def near(self) -> Mask:
        """Whether a solution is off by no more than ill-conditioning can explain."""
        return self.violations <= 1e-7


def term_sizes(problem: Problem, coefs: Array) -> Array:
    sizes: Array = np.abs(coefs).dot(problem.norms) + problem.y_norm
    return sizes


def violations(problem: Problem, bounds: Array, coefs: Array, correlations: Array) -> Array:
    """By how much each correlation misses its KKT condition, for a column of length 1."""
    active = np.abs(correlations - np.copysign(bounds, coefs))
    missed = np.where(coefs, active, problem.strength(correlations) - bounds)
    scaled: Array = missed / (problem.norms + 1e-150)
    return scaled


def certify(problem: Problem, penalties: Array, coefs: Array) -> Certificate:
    """Check solutions, one a row, column by column."""
    residuals = problem.y - problem.design.times(coefs)
    correlations, sizes = problem.design.correlate(residuals), term_sizes(problem, coefs)
    bounds = penalties[:, None] * problem.l1
    if problem.mix:
        # The elastic net is a lasso whose design has one more row for each column.
        correlations -= problem.mix * penalties[:, None] * problem.l2 * coefs
    worst = violations(problem, bounds, coefs, correlations).max(axis=1, initial=0.0)
    worst /= sizes + 1e-150
    if problem.positive:
        worst[(coefs < 0).any(axis=1)] = np.inf
    # The dual point is the residual, shrunk if that is not feasible to within rounding.
    gaps = np.vecdot(np.copysign(bounds, coefs) - correlations, coefs)
    if not worst.max() <= TOLERANCE:
        allowed = bounds + TOLERANCE * (problem.norms + 1e-150) * sizes[:, None]
        with np.errstate(divide="ignore", over="ignore"):
            shrinkage = 1 - (allowed / problem.strength(correlations)).min(axis=1, initial=1)
        ridge = problem.mix * penalties * (coefs**2 @ problem.l2)
        squares = np.vecdot(residuals, residuals) + ridge
        gaps += shrinkage * np.vecdot(correlations, coefs) + shrinkage**2 * squares / 2
    gaps = np.abs(gaps) * (2 / (problem.y_norm**2 or 1))
    return Certificate(residuals, correlations, sizes, worst, gaps)


def round_to_zero(problem: Problem, penalties: Array, coefs: Array, error: float = NOISE) -> Array:
    """Zero, in place, coefficients too small to affect the conditions: ties leave such traces."""
    floor, effect = error * term_sizes(problem, coefs), problem.norms
    if problem.mix:  # under a heavy ridge term, a coefficient matters before it shows in the fit
        ridge = (problem.mix * penalties)[..., None] * problem.l2
        effect = effect + ridge / np.where(effect, effect, np.inf)
    coefs[np.abs(coefs) * effect <= floor[..., None]] = 0.0
    return coefs
