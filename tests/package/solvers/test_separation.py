"""Separation is reported when a linear programme finds it, and only then."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.special import expit

import betahat as bh
from betahat._inputs.data import read_penalised
from betahat._inputs.options import Options
from betahat._model.generalised import make_model
from betahat._model.settings import LASSO
from package.seeded import booleans, generators, given, one_of


def separable(X, y, family, intercept=True, positive=False):
    """Whether some direction improves some rows and harms none."""
    A = np.column_stack([X, np.full(len(y), float(intercept))])
    ways = 1.0 * (y == 1) * (family == "binomial") - (y == 0)
    moves = A * ways[:, None]
    bounds = [(0 if positive else -1, 1)] * X.shape[1] + [(-1, 1)]
    best = linprog(-moves.sum(axis=0), -moves, 0 * y, A * (ways == 0)[:, None], 0 * y, bounds)
    return -best.fun > 1e-6


def is_refused(fit):
    try:
        fit()
    except ValueError as error:
        if "separation" not in str(error) and "same outcome" not in str(error):
            raise
        return True
    return False


def borderline(rng, family):
    """Few rows, a category with rare levels, whole numbers that tie, and sometimes a copy."""
    n, levels = rng.choice([12, 30, 90]), rng.integers(2, 6)
    dummies = np.eye(levels)[rng.choice(levels, n, p=rng.dirichlet(np.full(levels, 3)))]
    X = np.column_stack([dummies, rng.integers(-2, 3, n), rng.normal(size=(n, rng.integers(3)))])
    X = X[:, [*range(X.shape[1]), *[-1] * rng.integers(2)]]
    eta = X @ rng.normal(size=X.shape[1]) * rng.choice([0.3, 1, 3])
    y = (
        rng.poisson(np.exp(eta.clip(max=4) - 1))
        if family == "poisson"
        else rng.binomial(1, expit(eta))
    )
    y[:2] = 0, 1
    return X, 1.0 * y


@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize("way", ["glm", "positive", "unpenalised columns"])
@given(generators, booleans, one_of([np.asarray, sp.csr_array]), one_of([0, 0, 8]), examples=25)
def test_the_verdict_is_a_linear_programmes(family, way, rng, intercept, container, decades):
    X, y = borderline(rng, family)
    weights = 10 ** rng.uniform(0, decades, len(y))
    given_X = container(X * 10.0 ** rng.integers(-decades, decades + 1, X.shape[1]))
    options = {"family": family, "intercept": intercept, "weights": weights}
    free = rng.random(X.shape[1]) < 0.7 if way == "unpenalised columns" else slice(None)
    fit = {
        "glm": lambda: bh.glm(given_X, y, **options),
        "positive": lambda: bh.lasso(given_X, y, 0, positive=True, **options),
        "unpenalised columns": lambda: bh.lasso(given_X, y, 0.1, penalty_factors=~free, **options),
    }[way]
    assert is_refused(fit) == separable(X[:, free], y, family, intercept, way == "positive")


def test_an_unpenalised_category_among_many_rows_is_no_separation():
    rng = np.random.default_rng(0)
    for _ in range(4):
        arm, x = rng.random(20000) < 0.3, rng.normal(size=20000)
        y = rng.random(20000) < expit(x - 2)
        fit = bh.lasso(np.c_[arm, ~arm, x], y, 0.01, family="binomial", penalty_factors=[0, 0, 1])
        assert_allclose(fit.fitted[arm].mean(), y[arm].mean())


@pytest.mark.parametrize("far", [1e3, 999999, 1e9])
@pytest.mark.parametrize("family", ["binomial", "poisson"])
@given(generators, examples=4)
def test_a_far_row_that_is_well_predicted_changes_nothing(family, far, rng):
    X = rng.normal(size=(200, 2))
    y = rng.poisson(np.exp(X[:, 0])) if family == "poisson" else rng.binomial(1, expit(X[:, 0]))
    X[0, 0], y[0] = -far, 0
    assert_allclose(bh.glm(X, y, family).coef, bh.glm(X[1:], y[1:], family).coef, atol=1e-7)
    with_it, without = (
        bh.ridge(X[at:], y[at:], 1, family=family, standardize=False).coef for at in (0, 1)
    )
    assert_allclose(with_it, without, atol=1e-7)


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@given(generators, one_of([1e6, 1e9]), examples=8)
def test_group_means_of_very_different_sizes(container, rng, largest):
    groups = np.arange(120) % 6
    y = rng.poisson(np.geomspace(2, largest, 6)[groups])
    fit = bh.glm(container(np.eye(6)[groups]), y, "poisson")
    assert_allclose(fit.fitted[:6], np.bincount(groups, y) / 20, rtol=1e-8)


def test_a_level_that_only_well_predicted_rows_hold_is_not_separated():
    rng = np.random.default_rng(0)
    x, rare = np.r_[-15, 15, rng.normal(size=200)], np.arange(202) < 2
    y = rng.random(202) < expit(x)
    assert abs(bh.glm(np.c_[x, rare], y, "binomial").coef[1]) < 1


def test_a_model_knows_whether_it_has_an_unpenalised_fit():
    for y, exists in ([0, 0, 1, 1], False), ([0, 1, 0, 1], True):
        # This offset alone predicts every outcome, but cannot grow.
        for offset in None, np.where(y, 5.0, -5.0):
            options = Options(family="binomial", offset=offset)
            data, settings = read_penalised([1, 2, 3, 4], y, LASSO, options)
            model = make_model(data.source, settings)
            for lam in 10.0, 1e-4:
                assert model.has_unpenalised_fit(model.solve(np.array([lam]))) == exists
