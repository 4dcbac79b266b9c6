"""Projected conjugate gradients, for large supports: products with X, and no factorisation.

With the signs fixed, the KKT conditions of `lasso-optimality` are linear, and conjugate gradients
solve them. Every few steps the signs are reviewed, as Moré and Toraldo (1991) do for bounds: a
coefficient that has crossed zero stops there, and a column that violates its bound enters. The
search then carries on in its last direction, so a few changes of sign cost it little.

Coefficients, steps and gradients have one row a penalty, so the work is products of matrices.
"""

from __future__ import annotations

import numpy as np

from betahat._base import Array
from betahat._solvers.lasso.optimality import TOLERANCE, round_to_zero, term_sizes
from betahat._solvers.problem import Problem

# Steps between reviews. Along dependent columns the iterates run far past zero if they are left to.
FEWEST_STEPS, MOST_STEPS = 4, 16
GOAL = TOLERANCE / 16  # the errors are updated, not recomputed, so leave room for their drift


class ProjectedCG:
    def __init__(
        self, problem: Problem, penalties: Array, start: Array, gram: Array | None = None
    ) -> None:
        self.problem, self.penalties, self.gram = problem, penalties, gram
        self.bounds = penalties[:, None] * problem.l1
        self.ridge = (problem.mix * penalties)[:, None] * problem.l2
        self.lengths = np.where(problem.norms > 0, problem.norms, 1.0)
        # Scaling steps by the Hessian's diagonal makes them independent of the columns' units.
        self.diagonal = self.lengths**2 + self.ridge
        self.coefs = np.tile(start, (len(penalties), 1))
        # The last direction of search, and the Hessian times it.
        self.direction, self.product = np.zeros((2, *self.coefs.shape))
        self.spent = 0  # products with the Hessian; a review costs about one

    def advance(self, budget: int) -> Array:
        """The solutions, once they are optimal or about `budget` has been spent in all."""
        problem, coefs, bounds = self.problem, self.coefs, self.bounds
        correlations = problem.design.correlate(problem.y) - self._hessian_product(coefs)
        signs, steps = np.zeros_like(coefs), FEWEST_STEPS
        while self.spent < budget:
            self.spent += 1
            sizes = term_sizes(problem, coefs)[:, None]
            allowed = GOAL * sizes * self.lengths
            entering = problem.strength(correlations) - bounds > allowed
            before, signs = signs, np.sign(np.where(coefs, coefs, correlations * entering))
            descent = correlations * np.abs(signs) - bounds * signs
            if (np.abs(descent) <= allowed).all():
                break
            steps = min(2 * steps, MOST_STEPS) if np.array_equal(signs, before) else FEWEST_STEPS
            move, change = self._conjugate_gradients(signs, descent, sizes, steps)
            if ((coefs + move) * signs < 0).any():
                move, change = self._project(signs, descent, move)
            coefs += move
            correlations -= change
        return round_to_zero(problem, self.penalties, coefs.copy(), TOLERANCE / 4)

    def _conjugate_gradients(
        self, signs: Array, descent: Array, sizes: Array, steps: int
    ) -> tuple[Array, Array]:
        """A move towards the minimiser that has these signs, and the Hessian times it."""
        preconditioner = np.abs(signs) / self.diagonal
        # Below this, every column is within GOAL, although the diagonal holds the ridge term too.
        enough = (GOAL * sizes) ** 2 * (self.lengths**2 / self.diagonal).min(axis=1, keepdims=True)
        move, remaining = np.zeros_like(descent), descent.copy()
        # If a column has left, the product is stale and the first step only nearly conjugate.
        # It still goes downhill, because its length comes from a fresh product.
        direction, product = self.direction * (self.coefs != 0), self.product
        curvature = _dots(direction, product)
        for _ in range(steps):
            scaled = remaining * preconditioner
            squared_error = _dots(remaining, scaled)
            if not (moving := squared_error > enough).any():
                break
            direction *= _ratio(-_dots(scaled, product), curvature)
            direction += scaled
            product = self._hessian_product(direction)
            # Dependent columns can leave no curvature. With this floor, a step of steepest descent
            # is no longer than `sizes`, the scale of the whole fit.
            curvature = np.maximum(_dots(direction, product), squared_error**1.5 / sizes)
            length = _ratio(_dots(remaining, direction) * moving, curvature)
            move += length * direction
            remaining -= length * product
        self.direction, self.product = direction, product
        return move, descent - remaining

    def _project(self, signs: Array, descent: Array, move: Array) -> tuple[Array, Array]:
        """The move with each coefficient stopped at zero, and the Hessian times it.

        If that raises the objective, the move is shortened. A short enough one goes downhill.
        """
        while True:
            stopped = np.where((self.coefs + move) * signs < 0, -self.coefs, move)
            product = self._hessian_product(stopped)
            if not (uphill := _dots(stopped, descent - product / 2).ravel() < 0).any():
                return stopped, product
            move[uphill] /= 3
            self.direction[uphill] = 0.0

    def _hessian_product(self, steps: Array) -> Array:
        self.spent += 1
        product = self.problem.design.times_gram(steps) if self.gram is None else steps @ self.gram
        return product + self.ridge * steps if self.problem.mix else product


def _dots(left: Array, right: Array) -> Array:
    """The inner product of each pair of rows, as a column."""
    products: Array = np.vecdot(left, right)
    return products[:, None]


def _ratio(top: Array, bottom: Array) -> Array:
    """Zero where the bottom is not positive."""
    return top / np.where(bottom > 0, bottom, np.inf)
