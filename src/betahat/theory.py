"""Exact bias, variance, risk and degrees of freedom: the formulas that the chapters prove.

No intercept is fitted: centre X first, or include a column of ones, which is then penalised.
A penalty `lam` is that of `betahat.ridge`, in ‖y − Xβ‖² + λ‖β‖², and λ = 0 is minimum-norm
least squares. Where an argument may be an array, the result has its shape.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from betahat._base import EPS, Array
from betahat._inputs.options import as_counts, as_finite, as_non_negative, require_length
from betahat._linalg.blocks import column_norms
from betahat._linalg.rank import find_echelon

__all__ = [
    "Risk",
    "james_stein_risk",
    "marchenko_pastur",
    "min_norm_risk",
    "ridge_df",
    "ridge_risk",
    "ridge_shrinkage",
    "smoother",
    "smoother_risk",
]

# A float for scalar arguments and an array otherwise, which no one static type expresses.
FloatOrArray = Any


@dataclass(frozen=True)
class Risk:
    """An expected squared error, in its two parts.

    Attributes:
        bias2: The squared bias.
        variance: The variance.
    """

    bias2: FloatOrArray
    variance: FloatOrArray

    @property
    def total(self) -> FloatOrArray:
        """Squared bias plus variance. A test error has the noise variance σ² on top."""
        return self.bias2 + self.variance


def ridge_shrinkage(X: ArrayLike, lam: ArrayLike) -> Array:
    """Return the factors d²/(d² + λ) by which ridge shrinks the fitted values.

    Args:
        X: The design, n × p.
        lam: A penalty, or an array of them.

    Returns:
        One factor for each nonzero singular value d of X, largest first, along the last axis.

    Examples:
        >>> ridge_shrinkage(np.diag([3.0, 1.0]), 1.0)
        array([0.9, 0.5])
    """
    _, d, _ = _compact_svd(as_finite("X", X, ndim=2))
    return d**2 / (d**2 + as_non_negative("lam", lam)[..., None])


def ridge_df(X: ArrayLike, lam: ArrayLike) -> FloatOrArray:
    """Return ridge's effective degrees of freedom, Σ d²/(d² + λ).

    Args:
        X: The design, n × p.
        lam: A penalty, or an array of them.

    Examples:
        >>> ridge_df(np.diag([3.0, 1.0]), [0.0, 1.0])
        array([2. , 1.4])
    """
    return ridge_shrinkage(X, lam).sum(axis=-1)


def ridge_risk(X: ArrayLike, beta: ArrayLike, sigma: float, lam: ArrayLike) -> Risk:
    """Return E‖β̂ − β⋆‖² for ridge, when y = Xβ⋆ + noise.

    X may have any rank: the part of β⋆ in its null space counts as bias.

    Args:
        X: The design, n × p.
        beta: The true coefficients β⋆, p of them.
        sigma: The standard deviation of the noise.
        lam: A penalty, or an array of them.

    Examples:
        >>> ridge_risk(np.eye(2), [1.0, 1.0], sigma=1.0, lam=[0.0, 1.0]).total
        array([2., 1.])
    """
    X, beta = as_finite("X", X, ndim=2), as_finite("beta", beta, ndim=1)
    require_length("beta", len(beta), X.shape[1], "column of X")
    lam = as_non_negative("lam", lam)[..., None]
    noise = as_non_negative("sigma", sigma, ndim=0) ** 2
    _, d, Vt = _compact_svd(X)
    alpha = Vt @ beta
    unseen = np.sum((beta - Vt.T @ alpha) ** 2) if len(d) < len(beta) else 0.0
    return Risk(
        bias2=unseen + np.sum((lam * alpha / (d**2 + lam)) ** 2, axis=-1),
        variance=noise * np.sum((d / (d**2 + lam)) ** 2, axis=-1),
    )


def smoother(X: ArrayLike, X_test: ArrayLike, lam: ArrayLike = 0) -> Array:
    """Return the matrix that maps y to ridge's predictions, X_test (XᵀX + λI)⁻¹Xᵀ.

    Args:
        X: The training design, n × p.
        X_test: The points to predict at, m × p.
        lam: A penalty, or an array of them.

    Returns:
        An m × n matrix, or a stack of them for an array of penalties.

    Examples:
        >>> smoother(np.ones((4, 1)), np.ones((1, 1)))
        array([[0.25, 0.25, 0.25, 0.25]])
    """
    X, X_test = as_finite("X", X, ndim=2), as_finite("X_test", X_test, ndim=2)
    require_length("each row of X_test", X_test.shape[1], X.shape[1], "column of X")
    U, d, Vt = _compact_svd(X)
    factors = d / (d**2 + as_non_negative("lam", lam)[..., None, None])
    return (X_test @ Vt.T * factors) @ U.T


def smoother_risk(
    S: ArrayLike, truth_train: ArrayLike, truth_test: ArrayLike, sigma: float
) -> Risk:
    """Return the squared bias and variance of the predictions Sy, averaged over the test points.

    Args:
        S: An m × n smoother matrix, or a stack of them.
        truth_train: The mean of y at the n training points.
        truth_test: The mean of y at the m test points.
        sigma: The standard deviation of the noise.

    Examples:
        >>> risk = smoother_risk([[0.5, 0.5]], [0.0, 2.0], [3.0], sigma=1.0)
        >>> print(risk.bias2, risk.variance)
        4.0 0.5
    """
    S = as_finite("S", S)
    if S.ndim < 2:
        raise ValueError(f"S must be a matrix or a stack of matrices, but has shape {S.shape}")
    truth_train = as_finite("truth_train", truth_train, ndim=1)
    truth_test = as_finite("truth_test", truth_test, ndim=1)
    require_length("truth_train", len(truth_train), S.shape[-1], "column of S")
    require_length("truth_test", len(truth_test), S.shape[-2], "row of S")
    return Risk(
        bias2=np.mean((S @ truth_train - truth_test) ** 2, axis=-1),
        variance=as_non_negative("sigma", sigma, ndim=0) ** 2 * np.sum(S**2, axis=-1).mean(axis=-1),
    )


def marchenko_pastur(x: ArrayLike, ratio: float) -> FloatOrArray:
    """Return the limiting density of the eigenvalues of XᵀX/n, for X of unit-variance noise.

    For a ratio above 1 the density integrates to 1/ratio: the other eigenvalues are zero.

    Args:
        x: A point, or an array of them.
        ratio: The limit of p/n.

    Examples:
        >>> marchenko_pastur([0.1, 1.0, 3.0], ratio=0.25).round(3)
        array([0.   , 0.616, 0.   ])
    """
    x = as_finite("x", x)
    gamma = as_finite("ratio", ratio, ndim=0)
    if gamma <= 0:
        raise ValueError(f"ratio must be positive, but is {gamma}")
    low, high = (1 - np.sqrt(gamma)) ** 2, (1 + np.sqrt(gamma)) ** 2
    inside = (low < x) & (x < high)
    t = x[inside]
    density = np.zeros_like(x)
    density[inside] = np.sqrt((high - t) * (t - low)) / (2 * np.pi * gamma * t)
    return density[()]


def min_norm_risk(n: ArrayLike, p: ArrayLike, signal: ArrayLike, sigma: float) -> FloatOrArray:
    """Return E‖β̂ − β⋆‖² for minimum-norm least squares on a standard Gaussian design.

    The expectation is over the design and the noise. With noise, it is infinite when n and p
    differ by 1 or less.

    Args:
        n: The number of rows, or an array of them.
        p: The number of columns, or an array of them.
        signal: The norm ‖β⋆‖, or an array of them.
        sigma: The standard deviation of the noise.

    Examples:
        >>> min_norm_risk(n=21, p=[10, 21, 42], signal=1.0, sigma=1.0)
        array([1.  ,  inf, 1.55])
    """
    n, p = as_counts("n", n, least=1), as_counts("p", p, least=1)
    bias2 = as_non_negative("signal", signal) ** 2 * np.maximum(1 - n / p, 0)
    noise = as_non_negative("sigma", sigma, ndim=0) ** 2
    spare = np.abs(n - p) - 1
    at_the_peak = np.inf if noise > 0 else 0.0
    return bias2 + np.where(spare > 0, noise * np.minimum(n, p) / np.maximum(spare, 1), at_the_peak)


def james_stein_risk(p: int, signal: ArrayLike, sigma: float) -> FloatOrArray:
    """Return E‖θ̂ − θ‖² for θ̂ = (1 − (p − 2)σ²/‖z‖²)z, where z ~ N(θ, σ²I).

    The risk of z itself is pσ².

    Args:
        p: The dimension, at least 3.
        signal: The norm ‖θ‖, or an array of them.
        sigma: The standard deviation of the noise, which the estimator knows.

    Examples:
        >>> james_stein_risk(10, signal=[0.0, 3.0, 30.0], sigma=1.0).round(2)
        array([2.  , 5.99, 9.93])
    """
    size = as_counts("p", p, least=3, ndim=0)
    noise = as_non_negative("sigma", sigma, ndim=0) ** 2
    if noise == 0:
        raise ValueError("sigma must be positive, but is 0")
    half_snr = as_non_negative("signal", signal)[..., None] ** 2 / (2 * noise)
    # E[σ²/‖z‖²] is the integral over [0, 1] of (1 − w)^(p − 3) exp(−half_snr · w(2 − w)).
    # Beyond `width` the integrand is below exp(−40), so Gauss–Legendre needs only what is before.
    width = 40 / np.maximum(size - 3 + half_snr, 40)
    nodes, weights = np.polynomial.legendre.leggauss(64)
    w = width * (nodes + 1) / 2
    integrand = np.exp((size - 3) * np.log1p(-w) - half_snr * w * (2 - w))
    return noise * (size - (size - 2) ** 2 * (width / 2 * integrand @ weights))


def _compact_svd(X: Array) -> tuple[Array, Array, Array]:
    """Return U, d and Vᵀ for the nonzero singular values, whatever the columns' units."""
    sizes = column_norms(X)
    rank = len(find_echelon(X, sizes, np.full(len(sizes), EPS), sizes).basis)
    # With the largest columns first, the small singular values keep their relative accuracy.
    order = np.argsort(-sizes)
    U, d, Vt = np.linalg.svd(X[:, order], full_matrices=False)
    return U[:, :rank], d[:rank], Vt[:rank, np.argsort(order)]
