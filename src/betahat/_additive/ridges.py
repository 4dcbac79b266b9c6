"""A regression with a ridge for each block, whose penalties maximise the marginal likelihood."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import compress

import numpy as np

from betahat._additive.bases import INTERCEPT, Block
from betahat._additive.design import BlockDesign, Sample
from betahat._additive.robust import are_freaks, cluster_variances, outlier_weights, sandwich_ratios
from betahat._base import EPS, Array, ConvergenceError
from betahat._linalg.triangular import inverse_root
from betahat._solvers.newton.families import Family

FLAT = 0.05  # a slope of twice the log posterior, in a log penalty, that counts as none
GAP = 1e-14  # of the null deviance
LEAST_PENALTY = 1e-10  # for each row; blocks overlap, so the Gram matrix alone is singular
POOLED = "line", "levels"  # their penalties share a prior, which is worth one degree of freedom


class Ridges:
    """The sample holds places among the nodes, and a y that a linear predictor of 0 roughly fits.

    Attributes:
        lams: Each block's penalty; 0 for the intercept.
        common_lam: The mean of the prior that the pooled penalties share.
        dfs: Each block's degrees of freedom.
        sizes: Each block's sum of squared coefficients, over the dispersion.
        root: Times its transpose, the inverse of the penalised Gram matrix.
        gap: What the last Newton step could gain, as a fraction of the null deviance.
    """

    coef: Array
    eta: Array  # the linear predictor
    outlier_weights: Array

    def __init__(self, sample: Sample, family: Family | None, unit_dispersion: bool) -> None:
        self.sample, self.family, self.unit_dispersion = sample, family, unit_dispersion
        self.design = BlockDesign(sample.values, [INTERCEPT], hold=True)
        self.lams, self.common_lam = np.zeros(1), 1.0
        self._cluster_variances = np.zeros(1)
        self._move_to(np.zeros(1))
        self._move_to(np.array([self._weigh_outliers()]))
        self.step(1)

    @property
    def dispersions(self) -> Array:
        """As each block sees it, given unequal variances and clusters."""
        dispersions: Array = self.dispersion * self._sandwich_ratios + self._cluster_variances
        return dispersions

    def working(self) -> tuple[Array, Array]:
        """Each row's weight and weighted residual in a Newton step."""
        y, weights = self.sample.y, self.sample.weights * self.outlier_weights
        if self.family is None:
            return weights, weights * (y - self.eta)
        residuals, variances = self.family.derivatives(y, self.eta)
        return weights * variances.clip(EPS), weights * residuals

    def add(self, lams: dict[Block, float]) -> None:
        self.design.add(lams, self.sample.weights)
        self.lams = np.append(self.lams, list(lams.values()))
        self.coef = np.pad(self.coef, (0, len(self.design.gram) - len(self.coef)))
        self._cluster_variances = np.zeros(len(self.lams))
        if (groups := self.sample.groups) is not None:
            self._cluster_variances = cluster_variances(self.design, *self.working(), groups)

    def use_rows(self, sample: Sample) -> None:
        """Go on with more rows than can be held. No block can be added after this."""
        self.sample = sample
        self.design = BlockDesign(sample.values, self.design.blocks, hold=False)
        self._move_to(self.coef)

    def step(self, updates: int, final: bool = False) -> bool:
        """Up to `updates` of the penalties, and then a Newton step. True if neither had far to go.

        In the `final` steps the common prior is fixed, and the Gram matrix is kept more exact.
        """
        self._weigh_outliers()
        self._expand(tolerance=0.02 if final else 0.3)
        for remaining in reversed(range(updates + 1)):
            self._solve()
            lams, settled = self._next_penalties(final)
            if settled or not remaining:
                break
            self.lams = lams
        self._search_line()
        return settled and self.gap * self._null < FLAT * self.dispersion

    def certify(self) -> None:
        """Minimise, with the penalties and the outliers' weights fixed."""
        for _ in range(50):
            self._expand(tolerance=1e-3)
            self._solve()
            self._search_line()
            if self.gap <= GAP:
                return
        raise ConvergenceError(f"the additive fit stopped {self.gap:.1e} short of its minimum")

    def restore_mean(self) -> None:
        """Refit the intercept with every row but the freaks, since a long tail adds to the mean."""
        are_outliers = self.outlier_weights < 1
        self.outlier_weights = np.ones(len(self.eta))
        self.outlier_weights[are_freaks(*self.working(), are_outliers)] = 0
        for _ in range(50 if are_outliers.any() else 0):
            weights, residuals = self.working()
            change = residuals.sum() / weights.sum()
            self.coef[0] += change
            self.eta += change
            if abs(change) < 1e-10:
                return

    def explained(self) -> float:
        """The share of the null deviance."""
        return max(1 - self._objective(self.eta, 0 * self.coef) / self._null, 0)

    def prune(self, price: Callable[[Block, list[Block]], float]) -> None:
        """Drop, weakest first, each block whose log Bayes factor is below its price."""
        for _ in range(30):  # until the quadratic model, on which they are judged, holds
            if self._step_length < 1:
                self.step(1)
        blocks, owners, root = self.design.blocks, self.design.owners, self.root
        whitened = (self.design.gram @ self.coef + self.lams[owners] * self.coef) @ root
        kept = np.ones(len(blocks), dtype=bool)
        freedom = len(self.eta) - 1
        for j in 1 + np.argsort((self.sizes * self.lams)[1:]):
            # Holding a block at zero takes its rows' span out of the root.
            span, triangle = np.linalg.qr(root[owners == j].T)
            rise = np.sum((whitened @ span) ** 2)  # of the objective
            gain = rise / self.dispersions[j]
            if not self.unit_dispersion:
                gain = freedom * math.log1p(gain / freedom)
            complexity = -np.log(self.lams[j] * triangle.diagonal() ** 2).sum()
            if (gain - complexity) / 2 < price(blocks[j], list(compress(blocks, kept))):
                kept[j] = False
                root = root - (root @ span) @ span.T
                self.dispersion += 0 if self.unit_dispersion else rise / freedom
        self.design.keep(kept)
        self.lams, self._cluster_variances = self.lams[kept], self._cluster_variances[kept]
        self._move_to((root @ whitened)[kept[owners]])

    def _weigh_outliers(self) -> float:
        """Returns the intercept of the null fit, whose deviance sets the scale of tolerances."""
        sample = self.sample
        floor = 1e-12 * float(sample.weights.sum())  # so that rounding is not taken for signal
        self.outlier_weights = np.ones(len(sample.y))
        if not self.unit_dispersion:
            self.outlier_weights = outlier_weights(*self.working(), sample.y, floor)
        mean = float(np.average(sample.y, weights=sample.weights * self.outlier_weights))
        intercept = self.family.link(mean) if self.family else mean
        self._null = self._objective(sample.offset + intercept, 0 * self.coef) + floor
        return intercept

    def _expand(self, tolerance: float) -> None:
        """The quadratic model of the deviance. Its slope is exact, even if its curvature is not."""
        weights, residuals = self.working()
        self.design.reweight(weights, tolerance)
        self._pearson = float(residuals @ (residuals / weights))
        self._score, meat = np.zeros(len(self.coef)), np.zeros(len(self.coef))
        for rows, columns in self.design.pieces():
            self._score += columns @ residuals[rows]
            if not self.unit_dispersion:
                meat += np.einsum("ij,ij,j->i", columns, columns, residuals[rows] ** 2)
        self._sandwich_ratios = sandwich_ratios(self.design, weights, residuals, meat)

    def _solve(self) -> None:
        """Minimise the quadratic model, at the present penalties."""
        penalties = self.lams[self.design.owners]
        self.root = inverse_root(self.design.gram + np.diag(penalties))
        whitened = (self._score - penalties * self.coef) @ self.root
        self._move = self.root @ whitened
        decrement = float(whitened @ whitened)
        self.gap = decrement / self._null
        least = max(self._pearson + float(penalties @ self.coef**2) - decrement, EPS * self._null)
        self.dispersion = 1.0 if self.unit_dispersion else least / max(len(self.eta) - 1, 1)
        self.dfs = self.design.by_block(1 - penalties * np.vecdot(self.root, self.root))
        self.sizes = self.design.by_block((self.coef + self._move) ** 2) / self.dispersion

    def _next_penalties(self, final: bool) -> tuple[Array, bool]:
        """MacKay's update, and whether the slope that it follows is flat already."""
        pooled = np.array([block.kind in POOLED for block in self.design.blocks])
        if pooled.any() and not final:
            self.common_lam = self.lams[pooled].mean()
        dfs = pooled + self.dfs.clip(EPS) * self.dispersions / self.dispersion
        sizes = pooled / self.common_lam + self.sizes.clip(EPS**2)
        lams = np.clip(dfs / sizes, LEAST_PENALTY * self.sample.weights.sum(), 1 / EPS)
        slopes = (self.lams / lams - 1) * dfs
        return np.append(0, lams[1:]), bool((np.abs(slopes[1:]) < FLAT).all())

    def _search_line(self) -> None:
        """Halve the Newton step until it does not raise the objective."""
        change = self.design.times(self._move)
        limit = self._objective(self.eta, self.coef) + 1e-12 * self._null
        for halvings in range(60):
            self._step_length = length = 0.5**halvings
            eta, coef = self.eta + length * change, self.coef + length * self._move
            if self._objective(eta, coef) <= limit:
                self.eta, self.coef = eta, coef
                return

    def _move_to(self, coef: Array) -> None:
        self.coef = coef
        self.eta = self.sample.offset + self.design.times(coef)

    def _objective(self, eta: Array, coef: Array) -> float:
        y, weights = self.sample.y, self.sample.weights * self.outlier_weights
        losses = (y - eta) ** 2 if self.family is None else self.family.deviance(y, eta)
        return float(weights @ losses + self.lams[self.design.owners] @ coef**2)
