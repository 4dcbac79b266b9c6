"""Half the deviance, as a function of the fit.

As everywhere among the solvers, each row has been multiplied by the root of its weight.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from betahat._base import Array
from betahat._solvers.newton.families import Family


@dataclass(frozen=True, eq=False)
class Loss:
    family: Family
    y: Array
    offset: Array | None
    root: Array
    free_basis: Array  # orthonormal, for the directions that have no penalty
    counts: Array  # how many times each row counts, one row a fit: in a fold, some do not

    def eta(self, fitted: Array) -> Array:
        return fitted / self.root if self.offset is None else fitted / self.root + self.offset

    def value(self, fitted: Array) -> float:
        deviances = self.family.deviance(self.y, self.eta(fitted))
        return float(np.sum(self.counts * self.root**2 * deviances)) / 2

    def derivatives(self, fitted: Array) -> tuple[Array, Array]:
        """The residuals, which are minus the gradient, and the curvatures."""
        residuals, variances = self.family.derivatives(self.y, self.eta(fitted))
        return residuals * (self.counts * self.root), variances * self.counts

    def first_guess(self) -> Array:
        """The coordinates in the free basis that come nearest to predicting the mean of y."""
        level = self.family.link(float(np.average(self.y, weights=self.root**2)))
        coordinates: Array = (self.root * (level - self.eta(0 * self.root))) @ self.free_basis
        return coordinates
