"""Ridge and its leave-one-out errors against exact arithmetic and literal refits."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

import betahat as bh
from betahat._solvers.ridge import spectrum
from package.linear_oracle import (
    assert_entries,
    designs,
    exact_fit,
    exact_leave_one_out,
    troublesome,
)
from package.seeded import generators, given, one_of

penalties = one_of([0, 1e-30, 1e-12, 1e-3, 1.0, 1e5, 1e20])


def some_factors(rng, width):
    return rng.choice([0, 0.5, 1, 8], width) if rng.random() < 0.4 else np.ones(width)


def refitted_errors(X, y, lams, weights, **options):
    """Each row's squared error, from a fit that gives it no weight."""
    paths = (
        bh.ridge_path(X, y, lams, weights=w, standardize=False, **options)
        for w in weights * (1 - np.eye(len(y)))
    )
    return np.array([(y[i] - path.predict(X[[i]])[0]) ** 2 for i, path in enumerate(paths)])


@given(designs(), penalties, generators)
def test_each_coefficient_in_any_units_at_any_rank(design, lam, rng):
    X, y, options = design
    factors = some_factors(rng, X.shape[1])
    coef, constant, _ = exact_fit(X, y, lam * factors, **options)
    fit = bh.ridge(X, y, lam, penalty_factors=factors, standardize=False, **options)
    assert_entries([fit.intercept, *fit.coef], [constant, *coef], 1e-10)


@given(designs(most=5), penalties, generators)
def test_leave_one_out_equals_exact_refits(design, lam, rng):
    X, y, options = design
    factors = some_factors(rng, X.shape[1])
    cv = bh.ridge_cv(X, y, [lam], penalty_factors=factors, standardize=False, **options)
    assert_entries(cv.mse, [exact_leave_one_out(X, y, lam * factors, **options)], 1e-10)


@pytest.mark.parametrize(
    ("unit", "lam"), [(1e-200, 1e-280), (1e-140, 1e-280), (1e-140, 1), (1e140, 1e280), (1e200, 1)]
)
def test_extreme_units(unit, lam):
    X, y = troublesome(np.random.default_rng(0), 9, 3)
    X[:, :2] *= unit
    assert_entries(bh.ridge(X, y, lam, standardize=False).coef, exact_fit(X, y, lam)[0], 1e-12)


@pytest.mark.parametrize("function", [bh.ridge, bh.lasso])
def test_weights_that_fade_away_are_fitted_unless_the_lost_rows_would_decide(function):
    X, y = troublesome(np.random.default_rng(0), 60, 3)
    weights = 0.3 ** np.arange(60)
    fit, right = (function(X, y, 0.01, weights=w) for w in (weights, weights * (weights > 1e-20)))
    assert_entries(fit.coef, right.coef, 1e-12)
    with pytest.raises(ValueError, match="2 heavy rows are too few to determine 3"):
        function(X, y, 0.01, weights=np.where(np.arange(60) < 2, 1e14, 1))


@given(designs(most=4), generators, one_of([2, 4, 5.9]))
def test_each_columns_share_of_the_fit_under_widely_varying_weights(design, rng, decades):
    X, y, options = design
    weights = options["weights"] = 10.0 ** (decades * rng.choice([-1, -1, -1, 1], len(y)))
    lam = rng.choice(weights)
    sizes = np.abs(X).max(axis=0)
    exact = exact_fit(X, y, lam, **options)[0].astype(float) * sizes
    error = bh.ridge(X, y, lam, standardize=False, **options).coef * sizes - exact
    # The stated limit: up to a digit for each factor of 10 between the weights.
    assert np.abs(error).max() < 1e-15 * 100**decades * np.abs([*y, *exact]).max()


@pytest.mark.parametrize("octaves", [0, 6, 40])
@pytest.mark.parametrize("copies", [(3000, 1), (1, 3000)], ids=["tall", "wide"])
def test_paths_of_large_designs(copies, octaves):
    X, y = troublesome(np.random.default_rng(1), 7, 9, octaves=octaves, dependent=1)
    lams = np.geomspace(1e-12, 1e8, 60)
    path = bh.ridge_path(np.tile(X, copies), np.tile(y, copies[0]), lams, standardize=False)
    for i in (0, 35, 59):
        exact = np.tile(exact_fit(X, y, lams[i] / 3000)[0], copies[1]) / copies[1]
        assert_entries(path.coefs[i], exact, 1e-9)


@pytest.mark.parametrize("octaves", [0, 40])
@pytest.mark.parametrize("shape", [(150, 80), (80, 300)])
def test_one_penalty_agrees_with_the_path(shape, octaves):
    X, y = troublesome(np.random.default_rng(2), *shape, octaves=octaves, dependent=3)
    alone, along = (
        bh.ridge(X, y, 2.0, standardize=False),
        bh.ridge_path(X[::-1, ::-1], y[::-1], [2.0, 1.0], standardize=False)[0],
    )
    assert_entries([alone.df, *alone.coef], [along.df, *along.coef[::-1]], 1e-8)


def test_wide_design_with_a_few_columns_in_huge_units():
    X, y = troublesome(np.random.default_rng(3), 8, 10)
    long = np.column_stack([X[:, :2], X[:, 0] + X[:, 1]]) * 2.0**40
    exact = exact_fit(np.hstack([long, 64 * X[:, 2:]]), y, 0.5)[0]  # 64² copies act as one
    fit = bh.ridge(np.hstack([long, np.tile(X[:, 2:], 64**2)]), y, 0.5, standardize=False)
    assert_entries(fit.coef[:11], [*exact[:3], *exact[3:] / 64], 1e-10)


@pytest.mark.parametrize("blur", [0, 2.0**-12, 2.0**-25, 2.0**-40])
def test_many_rows_of_leverage_at_or_near_one(blur):
    rng = np.random.default_rng(4)
    X, y = troublesome(rng, 30, 3, octaves=5)
    X = np.hstack([X, np.eye(30, 13) + blur * rng.integers(-3, 4, (30, 13))])
    lams, weights = [0, 1e-14, 1e-7, 1], rng.uniform(0.5, 2, 30)
    errors = refitted_errors(X, y, lams, weights)
    assert_entries(
        bh.ridge_cv(X, y, lams, weights=weights, standardize=False).mse,
        weights @ errors / weights.sum(),
        1e-8,
    )


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("unpenalised", [[], [0, 1], [0, 3]])
def test_rows_that_share_the_tails_of_a_spline_share_one_refit(intercept, unpenalised):
    rng = np.random.default_rng(8)
    X, y, weights = np.zeros((60, 18)), rng.standard_normal(60), rng.uniform(0.5, 2, 60)
    X[:, :3] = rng.standard_normal((60, 3)) + 5
    X[:14, 3:17] = np.triu(rng.uniform(0.5, 1, (14, 14))) + np.eye(14)
    X[:, 17] = X[:, 2] + 1e-5 * rng.standard_normal(60)
    factors, lams = np.ones(18), [1e-2, 1e-4, 1e-5]
    factors[unpenalised] = 0
    options = {"intercept": intercept, "penalty_factors": factors}
    errors = refitted_errors(X, y, lams, weights, **options)
    cv = bh.ridge_cv(X, y, lams, weights=weights, standardize=False, **options)
    assert_entries(cv.mse, weights @ errors / weights.sum(), 1e-10)


@pytest.mark.parametrize("shape", [(25, 4), (9, 14)])
def test_standardising_keeps_the_deviations_of_the_whole_data(shape):
    X, y = troublesome(np.random.default_rng(5), *shape, octaves=10)
    X[:, 0] = np.arange(len(y)) == 0
    lams = [0, 1e-9, 3]
    errors = refitted_errors(X / X.std(axis=0), y, lams, np.ones(len(y)))
    cv = bh.ridge_cv(X, y, lams, standardize=True)
    assert_entries(cv.mse, errors.mean(axis=0), 1e-9)
    assert_entries(cv.se, errors.std(axis=0, ddof=1) / np.sqrt(len(y)), 1e-9)


@pytest.mark.parametrize("shape", [(25, 4), (9, 14), (40_000, 9)])
def test_generalised_cross_validation(shape):
    rng = np.random.default_rng(6)
    (X, y), weights = troublesome(rng, *shape), rng.uniform(0.5, 2, shape[0])
    cv = bh.ridge_cv(X, y, [0.1, 30], folds="gcv", weights=weights, standardize=False)
    A = np.column_stack([np.ones(len(y)), X])
    gram = A.T * weights @ A
    for lam, mse in zip(cv.lams, cv.mse, strict=True):
        inverse = np.linalg.inv(gram + lam * np.diag(np.arange(len(gram)) > 0))
        squares = np.average((y - A @ (inverse @ (A.T @ (weights * y)))) ** 2, weights=weights)
        assert mse == pytest.approx(squares / (1 - np.trace(inverse @ gram) / len(y)) ** 2, 1e-9)


@given(generators, examples=3)
def test_leave_one_out_on_wide_fingerprints_with_repeated_rows(rng):
    X, y = (rng.random((60, 1200)) < 0.1) * 1.0, rng.standard_normal(60)
    X[20:30], X[30:40] = X[:10], X[10:20]
    X[30:40, :10] += np.eye(10)  # nearly repeated, which makes the design ill-conditioned
    lams = [100, 1e-2, 1e-7]
    errors = refitted_errors(X, y, lams, np.ones(60))
    assert_entries(bh.ridge_cv(X, y, lams, standardize=False).mse, errors.mean(axis=0), 1e-9)


def test_leave_one_out_across_blocks_of_rows():
    rng = np.random.default_rng(7)
    X, y = troublesome(rng, 40_000, 9)
    X[rng.random(X.shape) < 0.7] = 0
    Q = np.linalg.qr(np.column_stack([np.ones(len(y)), X])).Q
    errors = ((y - Q @ (y @ Q)) / (1 - np.sum(Q**2, axis=1))) ** 2
    for matrix in (X, sp.csr_array(X)):
        cv = bh.ridge_cv(matrix, y, [0.0], standardize=False)
        assert_entries([*cv.mse, *cv.se], [errors.mean(), errors.std(ddof=1) / 200], 1e-11)


@pytest.mark.parametrize("blur", [0, 1e-11, 1e-2])
@pytest.mark.parametrize("container", [np.asarray, sp.csc_array])
def test_many_tall_columns_are_decomposed_as_the_careful_route_would(container, blur, monkeypatch):
    """With a dummy trap, and one column that is a copy of another, or nearly or roughly so."""
    rng = np.random.default_rng(0)
    X = np.hstack([np.eye(110)[np.arange(600) % 110], rng.normal(size=(600, 2))])
    X[:, -1] = X[:, -2] + blur * X[:, -1]
    y, lams = X @ rng.normal(size=112) + rng.normal(size=600), [100, 1, 1e-3]
    quick = bh.ridge_cv(container(X), y, lams)
    monkeypatch.setattr(spectrum, "MANY_COLUMNS", 1000)
    careful = bh.ridge_cv(container(X), y, lams)
    assert_allclose(quick.path.coefs, careful.path.coefs, atol=1e-11)
    assert_allclose([quick.mse, quick.path.dfs], [careful.mse, careful.path.dfs], rtol=1e-10)


def test_thousands_of_levels_are_cross_validated_without_a_factorisation(monkeypatch):
    rng = np.random.default_rng(0)
    codes = np.arange(5000) % 1600
    X, y = sp.csc_array((np.ones(5000), (np.arange(5000), codes))), rng.normal(size=5000)
    monkeypatch.setattr(np.linalg, "eigh", None)
    cv = bh.ridge_cv(X, y, [3.0, 1.0], intercept=False, standardize=False)
    assert cv.scheme == "10-fold"
    assert_allclose(cv.path.coefs[1], np.bincount(codes, y) / (np.bincount(codes) + 1), atol=1e-13)
