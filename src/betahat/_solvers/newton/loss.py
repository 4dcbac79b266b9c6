"""Half the deviance, as a function of the fit, and its minimum over the unpenalised directions.

As everywhere among the solvers, each row has been multiplied by the root of its weight.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from betahat._base import Array, ConvergenceError
from betahat._solvers.newton.families import Family

NEWTON_STEPS = 100  # a fit that exists takes about ten
NO_CONVERGENCE = (
    "Newton's method could not meet the optimality conditions in float64; "
    "use a larger penalty, or remove columns that are nearly dependent"
)


class Separation(Exception):
    """The deviance falls for ever along a direction, given by its coordinates in the free basis."""

    def __init__(self, direction: Array, complete: bool) -> None:
        self.direction, self.complete = direction, complete


@dataclass(frozen=True, eq=False)
class Loss:
    family: Family
    y: Array
    offset: Array | float
    root: Array
    free: Array  # an orthonormal basis of the directions that have no penalty

    def value(self, fitted: Array) -> float:
        return float(self.root**2 @ self.family.deviance(self.y, self._eta(fitted))) / 2

    def derivatives(self, fitted: Array) -> tuple[Array, Array]:
        """Minus the gradient, which is the residual, and the curvature, for each row."""
        eta = self._eta(fitted)
        residual = self.family.residual(self.y, eta)
        # A badly fitted row with no curvature would ask for an endless step. Overstating the
        # curvature shortens the steps, and does not move the point that they lead to.
        floor = 1e-4 * np.minimum(np.abs(residual), 1.0) + 1e-200
        return self.root * residual, np.maximum(self.family.variance(eta), floor)

    def _eta(self, fitted: Array) -> Array:
        return fitted / self.root + self.offset


def fit_unpenalised(loss: Loss) -> Array:
    """The coordinates in the free basis, by reweighted least squares with halved steps."""
    free, root, weights = loss.free, loss.root, loss.root**2
    level = loss.family.link(float(weights @ loss.y / weights.sum()))
    coordinates: Array = (root * (level - loss.offset)) @ free
    if not coordinates.size:
        return coordinates
    escapes, value = loss.family.escapes(loss.y), loss.value(free @ coordinates)
    for _ in range(NEWTON_STEPS):
        residual, curvature = loss.derivatives(free @ coordinates)
        hessian = (free.T * curvature) @ free
        step: Array = np.asarray(
            np.linalg.lstsq(hessian, residual @ free, rcond=1e-15)[0], dtype=float
        )
        change = free @ step / root
        size = np.abs(change).max()
        if size < 1e-9:  # convergence is quadratic, so this step leaves only rounding error
            return coordinates + step
        # A step that improves every row that it moves could be repeated for ever.
        if (np.where(escapes, -escapes * change, np.abs(change)) <= 1e-7 * size).all():
            raise Separation(step, complete=bool((np.abs(change) > 1e-7 * size).all()))
        while not (trial := loss.value(free @ (coordinates + step))) <= value * (1 + 1e-13):
            step /= 2
        coordinates, value = coordinates + step, trial
    raise ConvergenceError(NO_CONVERGENCE)
