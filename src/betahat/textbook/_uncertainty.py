"""Intervals that need no Gaussian linear model, and intervals for the lasso."""

from collections.abc import Callable

import numpy as np

from betahat.textbook._solvers import Array

__all__ = [
    "conformal_quantile",
    "debiased_lasso",
    "jackknife_plus",
    "lasso_polyhedron",
    "split_conformal",
    "truncation_limits",
]

# Takes training rows X and y, and returns the function that predicts at new rows.
Learner = Callable[[Array, Array], Callable[[Array], Array]]


def conformal_quantile(scores: Array, delta: float) -> Array:
    """Return the ⌈(1 − δ)(m + 1)⌉th smallest of m scores, or infinity.

    Examples:
        >>> float(conformal_quantile(np.arange(1.0, 10.0), delta=0.2))
        8.0
    """
    m = len(scores)
    # Not a ceiling: (1 − δ)(m + 1) can round past a whole number.
    k = m + 1 - np.sum(np.arange(1, m + 1) / (m + 1) <= delta)
    padded = np.insert(scores.astype(float), m, np.inf, axis=0)
    quantile: Array = np.sort(padded, axis=0)[k - 1]
    return quantile


def split_conformal(
    learn: Learner, X: Array, y: Array, X_new: Array, m: int, delta: float
) -> tuple[Array, Array]:
    """Return prediction limits, calibrated on the first m rows.

    Examples:
        >>> def learn(X, y):
        ...     return lambda rows: np.full(len(rows), y.mean())
        >>> X, y = np.ones((4, 1)), np.array([1.0, 3.0, 8.0, 4.0])
        >>> split_conformal(learn, X, y, X[:1], m=3, delta=0.5)
        (array([1.]), array([7.]))
    """
    predict = learn(X[m:], y[m:])
    q = conformal_quantile(np.abs(y[:m] - predict(X[:m])), delta)
    centre = predict(X_new)
    return centre - q, centre + q


def jackknife_plus(
    learn: Learner, X: Array, y: Array, X_new: Array, delta: float
) -> tuple[Array, Array]:
    """Return prediction limits from the n leave-one-out fits.

    Examples:
        >>> def learn(X, y):
        ...     return lambda rows: np.full(len(rows), y.mean())
        >>> X, y = np.ones((3, 1)), np.array([0.0, 2.0, 4.0])
        >>> jackknife_plus(learn, X, y, X[:1], delta=0.25)
        (array([-2.]), array([6.]))
    """
    lows, highs = [], []
    for i in range(len(y)):
        predict = learn(np.delete(X, i, axis=0), np.delete(y, i))
        centre, error = predict(X_new), abs(y[i] - predict(X[[i]]))
        lows.append(centre - error)
        highs.append(centre + error)
    low = -conformal_quantile(-np.array(lows), delta)
    return low, conformal_quantile(np.array(highs), delta)


def debiased_lasso(
    X: Array,
    y: Array,
    beta: Array,
    j: int,
    gamma: Array,
) -> tuple[float, float]:
    """Correct beta[j]; return it, and its standard error if σ = 1.

    beta is the lasso of y on X, and gamma that of column j on the others.

    Examples:
        >>> y, beta = np.array([3.0, 0.5]), np.array([2.0, 0.0])
        >>> debiased_lasso(np.eye(2), y, beta, j=0, gamma=np.zeros(1))
        (3.0, 1.0)
    """
    x = X[:, j]
    z = x - np.delete(X, j, axis=1) @ gamma
    estimate = beta[j] + z @ (y - X @ beta) / (z @ x)
    return float(estimate), float(np.linalg.norm(z) / (z @ x))


def lasso_polyhedron(X: Array, signs: Array, lam: float) -> tuple[Array, Array]:
    """Return B and b: the lasso has these signs where By ≤ b.

    Examples:
        >>> B, b = lasso_polyhedron(np.eye(2), np.array([1, 0]), lam=0.5)
        >>> all(B @ [3.0, 0.5] <= b), all(B @ [3.0, 1.5] <= b)
        (True, False)
    """
    n = len(X)
    chosen, others, s = X[:, signs != 0], X[:, signs == 0], signs[signs != 0]
    # The coefficients are Py − shift, and the others' xᵀe are Ry + offset.
    P = np.linalg.solve(chosen.T @ chosen, chosen.T)
    shift = n * lam * P @ P.T @ s
    R, offset = others.T - others.T @ chosen @ P, others.T @ chosen @ shift
    B = np.vstack([-s[:, None] * P, R, -R])
    return B, np.concatenate([-s * shift, n * lam - offset, n * lam + offset])


def truncation_limits(B: Array, b: Array, y: Array, w: Array) -> tuple[float, float]:
    """Return the range of wᵀy as y moves along w within By ≤ b.

    Examples:
        >>> truncation_limits(-np.eye(2), np.zeros(2), np.array([3.0, 1.0]), np.ones(2))
        (2.0, inf)
    """
    c = w / (w @ w)
    slope, slack = B @ c, b - B @ (y - (w @ y) * c)
    low = np.max(slack[slope < 0] / slope[slope < 0], initial=-np.inf)
    high = np.min(slack[slope > 0] / slope[slope > 0], initial=np.inf)
    return float(low), float(high)
