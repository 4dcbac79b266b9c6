"""The distributions of y that can be fitted, each with its canonical link.

Every function takes the linear predictor η, and is safe from overflow and cancellation.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from betahat._base import Array


class Family(ABC):
    """Half its deviance has the slope mean − y in η, and the variance as its curvature."""

    name: ClassVar[str]

    @abstractmethod
    def mean(self, eta: Array) -> Array: ...

    @abstractmethod
    def link(self, mean: float) -> float: ...

    @abstractmethod
    def derivatives(self, y: Array, eta: Array) -> tuple[Array, Array]:
        """y − mean, and the variance."""

    @abstractmethod
    def variance_of(self, mean: Array) -> Array:
        """Quick, but only to within the mean's rounding error."""

    @abstractmethod
    def deviance(self, y: Array, eta: Array) -> Array:
        """Of each row."""

    @abstractmethod
    def escapes(self, y: Array) -> Array:
        """The way, 1 or −1, in which η can run to infinity with the fit improving; 0 if none."""

    @abstractmethod
    def saturated(self, y: Array, weights: Array) -> float:
        """The log-likelihood when each row's mean is y itself."""


class Binomial(Family):
    """y is the share of a row's trials that were events."""

    name = "binomial"

    def mean(self, eta: Array) -> Array:
        mean: Array = np.negative(eta)  # in place from here on, since this is the inner loop
        with np.errstate(over="ignore"):
            np.exp(mean, out=mean)
        mean += 1
        return np.divide(1, mean, out=mean)

    def link(self, mean: float) -> float:
        return math.log(mean / (1 - mean)) if 0 < mean < 1 else 0.0

    def derivatives(self, y: Array, eta: Array) -> tuple[Array, Array]:
        mean, rest = self.mean(eta), self.mean(-eta)
        return y * rest - (1 - y) * mean, mean * rest

    def variance_of(self, mean: Array) -> Array:
        return mean * (1 - mean)

    def deviance(self, y: Array, eta: Array) -> Array:
        against = eta * ((eta > 0) - y)
        deviance: Array = 2 * (against + np.log1p(np.exp(-np.abs(eta))) - _entropy(y))
        return deviance

    def escapes(self, y: Array) -> Array:
        return np.where(y == 1, 1.0, np.where(y == 0, -1.0, 0.0))

    def saturated(self, y: Array, weights: Array) -> float:
        mixed = (y > 0) & (y < 1)
        trials, events = weights[mixed], (weights * y)[mixed]
        return float(np.sum(_log_mode(events) + _log_mode(trials - events) - _log_mode(trials)))


class Poisson(Family):
    name = "poisson"
    LARGEST = 300  # an η whose mean, 2e130, can still be squared

    def mean(self, eta: Array) -> Array:
        mean: Array = np.minimum(eta, self.LARGEST)
        return np.exp(mean, out=mean)

    def link(self, mean: float) -> float:
        return math.log(mean) if mean else 0.0

    def derivatives(self, y: Array, eta: Array) -> tuple[Array, Array]:
        mean = self.mean(eta)
        return y - mean, mean

    def variance_of(self, mean: Array) -> Array:
        return mean

    def deviance(self, y: Array, eta: Array) -> Array:
        excess = np.minimum(eta, self.LARGEST) - np.log(np.where(y, y, 1.0))
        return 2 * np.where(y, y * (np.expm1(excess) - excess), self.mean(eta))

    def escapes(self, y: Array) -> Array:
        return np.where(y, 0.0, -1.0)

    def saturated(self, y: Array, weights: Array) -> float:
        counts = weights * y  # a weight is an exposure
        return float(_log_mode(counts).sum())


def _log_mode(counts: Array) -> Array:
    """The logarithm of the chance that a Poisson count equals its mean."""
    log_factorials = np.array([math.lgamma(count + 1) for count in counts.tolist()])
    logs: Array = counts * np.log(np.where(counts, counts, 1.0)) - counts - log_factorials
    return logs


def _entropy(shares: Array) -> Array | float:
    """Of one trial with each of these chances."""
    mixed = shares * (1 - shares) > 0
    if not mixed.any():
        return 0.0
    inside = np.where(mixed, shares, 0.5)
    entropy: Array = -(inside * np.log(inside) + (1 - inside) * np.log1p(-inside)) * mixed
    return entropy


# Least squares needs no outer loop, and is None.
FAMILIES: dict[str, Family | None] = {
    "gaussian": None,
    "binomial": Binomial(),
    "poisson": Poisson(),
}
