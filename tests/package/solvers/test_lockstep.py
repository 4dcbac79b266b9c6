"""A family's folds, stepped together, score as separate certified fits of their rows do."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from scipy.special import expit, xlogy

import betahat as bh
from betahat._solvers.newton import lockstep, solve
from betahat._validation.search import Curve
from package import lasso_oracle as oracle
from package.seeded import booleans, generators, given, one_of
from package.solvers.test_families import families, outcomes, worst_violation


def deviances(family, y, eta):
    if family == "binomial":
        return 2 * (np.logaddexp(0, eta) - y * eta)
    return 2 * (xlogy(y, y) - y * eta - y + np.exp(eta))


def by_refits(X, y, lams, labels, ratio, weights, offset, **options):
    total = np.zeros(len(lams))
    for test in (labels == label for label in np.unique(labels)):
        options |= {"weights": weights[~test], "offset": offset[~test]}
        if ratio is None:
            path = bh.ridge_path(X[~test], y[~test], lams, **options)
        else:
            path = bh.lasso_path(X[~test], y[~test], lams, l1_ratio=ratio, **options)
        eta = path.coefs @ X[test].T + path.intercepts[:, None] + offset[test]
        total += deviances(options["family"], y[test], eta) @ weights[test]
    return total / weights.sum()


@families
@pytest.mark.parametrize("ratio", [1, 0.5, None])
@given(
    generators,
    one_of([oracle.gaussian, oracle.copied]),
    one_of([(150, 6), (300, 110), (45, 420)]),
    one_of([np.asarray, sp.csr_array]),
    booleans,
    examples=4,
)
def test_scores_are_right_to_seven_digits(family, ratio, rng, design, shape, container, intercept):
    X = design(rng, *shape)
    X = X / np.maximum(X.std(axis=0), 1e-9) * (rng.random(shape) < rng.choice([0.08, 1]))
    X[:, 0] = rng.normal(size=len(X))
    y, labels = outcomes(rng, family, np.tanh(X[:, 0])), np.arange(len(X)) % 3
    options = {
        "weights": rng.uniform(1, 3, len(y)),
        "offset": rng.normal(0, 0.3, len(y)),
        "penalty_factors": np.arange(shape[1]) >= rng.integers(2),
        "family": family,
        "intercept": intercept,
        "standardize": False,
    }
    lams = np.geomspace(1, 0.1, 12) * (0.2 if ratio else 50)
    if ratio is None:
        cv = bh.ridge_cv(container(X), y, lams, folds=labels, **options)
    else:
        options["positive"] = bool(options["penalty_factors"].all())
        cv = bh.lasso_cv(container(X), y, lams, l1_ratio=ratio, folds=labels, **options)
    assert_allclose(cv.mse, by_refits(X, y, lams, labels, ratio, **options), rtol=5e-7)


@families
@given(generators, examples=12)
def test_small_tables_of_dependent_dummies(family, rng):
    X = np.hstack([np.eye(count)[rng.integers(count, size=24)] for count in rng.integers(2, 5, 3)])
    y, weights = outcomes(rng, family, X @ rng.normal(size=X.shape[1])), rng.integers(1, 900, 24)
    options = {"weights": weights, "family": family, "standardize": rng.random() < 0.5}
    for fit in bh.lasso_path(X, y, np.geomspace(0.3, 1e-5, rng.choice([2, 20])), **options):
        assert worst_violation(X, y, fit, weights) < 1e-10


@pytest.mark.parametrize("search", [bh.lasso_cv, bh.ridge_cv])
def test_the_careful_iteration_is_seldom_needed_and_gives_the_same(search, monkeypatch):
    rng = np.random.default_rng(0)
    X = np.hstack([rng.normal(size=(200, 3)), np.eye(4)[rng.integers(4, size=200)]])
    y, lams = rng.random(200) < expit(X[:, 0] + X[:, 3]), np.geomspace(0.1, 0.01, 8)
    with monkeypatch.context() as patch:
        patch.setattr(solve, "minimise", None)
        patch.setattr(lockstep, "minimise", None)
        quick = search(X, y, lams, folds=3, family="binomial")
    monkeypatch.setattr(lockstep, "STEPS", 0)
    careful = search(X, y, lams, folds=3, family="binomial")
    assert_allclose(quick.mse, careful.mse, rtol=1e-7)
    assert_allclose(quick.path.coefs, careful.path.coefs, atol=1e-10)


@families
@pytest.mark.parametrize("search", [bh.lasso_cv, bh.ridge_cv])
def test_the_order_and_units_of_columns_change_no_choice(family, search):
    rng = np.random.default_rng(3)
    X = np.hstack([rng.normal(size=(150, 4)), np.eye(6)[rng.integers(6, size=150)]])
    y = outcomes(rng, family, X[:, 0] / 2 + X[:, 5])
    other = X[:, rng.permutation(10)] * 10 ** rng.uniform(-6, 6, 10)
    one, two = (search(at, y, family=family, folds=4) for at in (X, other))
    assert_allclose([two.lam_min, two.lam_1se], [one.lam_min, one.lam_1se])
    assert_allclose(two.mse, one.mse, rtol=1e-9)


@pytest.mark.parametrize("width", [40, 1500])
@given(generators, examples=6)
def test_columns_that_tie_in_a_fold_share_as_in_a_refit(width, rng):
    X = (rng.random((30, width)) < 0.08) * 1.0
    y, labels = np.arange(30) % 2, np.arange(30) % 5
    lams, ones = np.geomspace(0.03, 0.003, 15), np.ones(30)
    options = {"family": "binomial", "standardize": False}
    cv = bh.lasso_cv(X, y, lams, folds=labels, **options)
    assert_allclose(cv.mse, by_refits(X, y, lams, labels, 1, ones, 0 * ones, **options), rtol=5e-7)


def test_rounding_does_not_choose_among_equal_errors():
    errors = np.array([2, 1 + 4e-16, 1 + 2e-16, 1, 1 + 1e-9])
    assert Curve(np.geomspace(1, 0.1, 5), None, errors, 0 * errors).best == 1


@pytest.mark.parametrize("unit", [1e-8, 1e12])
@pytest.mark.parametrize("search", [bh.lasso_cv, bh.ridge_cv])
def test_a_poisson_search_follows_the_units_of_y(search, unit):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(100, 4))
    y, folds = rng.poisson(np.exp(2 + X[:, 0])), np.arange(100) % 3
    plain, scaled = (search(X, y * by, family="poisson", folds=folds) for by in (1, unit))
    assert_allclose(scaled.mse, unit * plain.mse, rtol=1e-6)
    assert_allclose(scaled.fit.coef, plain.fit.coef, atol=1e-9)


def test_a_separation_in_one_fold_alone_names_the_fold():
    rng = np.random.default_rng(0)
    X = {"x": rng.normal(size=60), "rare": np.arange(60) < 3}
    y = np.r_[1, 1, 0, rng.integers(2, size=57)]
    with pytest.raises(ValueError, match="separation in the training rows of fold 2: 'rare'"):
        bh.lasso_cv(X, y, family="binomial", folds=np.arange(60) % 3, penalty_factors={"rare": 0})


@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize("strength", [0.3, 1.5])
def test_compare_scores_the_same_if_it_solves_the_whole_path(family, strength, monkeypatch):
    rng = np.random.default_rng(4)
    X = rng.normal(size=(60, 4))
    counts = rng.poisson(np.exp(strength * X[:, 0]))
    y = counts if family == "poisson" else counts > 0
    options = {"family": family, "folds": 2, "methods": ["ridge", "simple lasso"]}
    quick = bh.compare(X, y, **options)
    monkeypatch.setattr("betahat._validation.search._needs_only_the_last", lambda _: False)
    assert_allclose(quick.errors, bh.compare(X, y, **options).errors, rtol=1e-6)
