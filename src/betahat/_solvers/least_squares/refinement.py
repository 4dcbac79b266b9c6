"""Refine a least-squares solution against the data as given, with residuals in double-double.

It is the course's `iterative-refinement` (Björck, 1967). The factorisation only proposes each
correction. The residuals, and their products with the columns, decide where the steps lead: to the
exact solution for these very numbers.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from betahat._base import Array
from betahat._linalg import double_double as dd

CORRECTIONS = 12  # at most; NIST's hardest sets take three
SLICED_ENTRIES = 2**14  # a block, its slices and their temporaries stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Refinement:
    """Fits y − origin[-1] to A = [1, X − origin[:-1]], whose columns must be independent."""

    read: Callable[[slice], Array]  # gives rows of X
    y: Array
    weights: Array | None
    origin: Array
    scale: Array  # powers of two that bring the columns of A to one size, as slicing needs

    def run(self, start: Array, whitener: Array, reduction: float) -> tuple[Array, Array]:
        """The coefficients of [1, X], and the residuals.

        With T the whitener, TTᵀ is about (AᵀWA)⁻¹; a first row of zeros holds the constant at
        zero. The last step is the first that is shorter than `reduction` times the solution.
        """
        coef, whitener = (start / self.scale, np.zeros_like(start)), whitener / self.scale[:, None]
        previous = np.inf
        for _ in range(CORRECTIONS):
            residuals, gradient = self._measure(coef)
            whitened = gradient @ whitener
            if not (size := float(np.linalg.norm(whitened))) < previous:
                break
            step, previous = whitener @ whitened, size / 2
            coef = dd.add(coef, (step, np.zeros_like(step)))
            if np.abs(step).max() <= reduction * np.abs(coef[0]).max():
                step *= self.scale
                for part in self._parts():
                    residuals[part] -= step[0] + (self.read(part) - self.origin[:-1]) @ step[1:]
                break
        # What is left of an exact zero is below even this precision.
        floor = dd.PRECISION * np.abs(coef[0]).max()
        high, low = np.where(np.abs(coef[0]) > floor, coef, 0) * self.scale
        multipliers = np.append(1.0, -self.origin[:-1])
        terms = np.concatenate([*dd.two_product(multipliers, high), multipliers * low])
        constant = math.fsum([self.origin[-1], *terms])
        high[0] = constant if abs(constant) > dd.PRECISION * np.abs(terms).max() else 0.0
        return high, residuals if np.abs(residuals).max() > floor else np.zeros_like(residuals)

    def _measure(self, coef: dd.Pair) -> tuple[Array, Array]:
        """The residuals r, and AᵀWr."""
        bits = dd.slice_bits(max(self._height, len(self.scale)))
        residuals, sliced = np.empty(len(self.y)), -dd.slices(coef, bits)
        gradient = np.zeros_like(coef[0]), np.zeros_like(coef[0])
        for part in self._parts():
            rows = self.read(part)
            high, low = np.empty((2, len(rows), len(self.scale)))
            high[:, 0], low[:, 0] = 1, 0
            high[:, 1:], low[:, 1:] = dd.two_sum(rows, -self.origin[:-1])
            high *= self.scale
            low *= self.scale
            block = dd.slices((high, low), bits)
            target = dd.two_sum(self.y[part], -self.origin[-1:])
            misfit = dd.add(target, dd.product(sliced, block.transpose(0, 2, 1)))
            residuals[part] = misfit[0]
            if self.weights is not None:
                high, low = dd.two_product(self.weights[part], misfit[0])
                misfit = high, low + self.weights[part] * misfit[1]
            gradient = dd.add(gradient, dd.product(dd.slices(misfit, bits), block))
        return residuals, gradient[0]

    @property
    def _height(self) -> int:
        return min(max(SLICED_ENTRIES // len(self.scale), 64), dd.TERMS, len(self.y))

    def _parts(self) -> Iterator[slice]:
        height = self._height
        return (slice(start, start + height) for start in range(0, len(self.y), height))
