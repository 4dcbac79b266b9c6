"""K-fold cross-validation, against literal refits."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

import betahat as bh

LAMS = [0.03, 1.0, 0.0, 0.2]


def problem(n, p, noise=1.0):
    rng = np.random.default_rng(n)
    X = rng.standard_normal((n, p)) * rng.uniform(0.5, 3, p) + 5
    return rng, X, X[:, 0] - X[:, 1] + noise * rng.standard_normal(n)


def refit(path, X, y, weights, splits, standardize=True, **options):
    def spreads(rows):
        return np.sqrt(np.diag(np.cov(X[rows].T, aweights=weights[rows], ddof=0)))

    errors, totals, options = [], [], options | {"standardize": False}
    for train, test in splits:
        scale = spreads(slice(None)) if standardize else 1
        if standardize and path is bh.lasso_path:
            scale = np.maximum(spreads(train), scale / 2)
        Z = X / scale
        fits = path(Z[train], y[train], LAMS, weights=weights[train], **options)
        errors.append(np.average((y[test, None] - fits.predict(Z[test])) ** 2, 0, weights[test]))
        totals.append(weights[test].sum())
    mse = np.average(errors, 0, totals)
    return mse, np.sqrt(np.average((errors - mse) ** 2, 0, totals) / (len(splits) - 1))


@pytest.mark.parametrize(
    ("cv", "path"), [(bh.lasso_cv, bh.lasso_path), (bh.ridge_cv, bh.ridge_path)]
)
@pytest.mark.parametrize("shape", [(24, 40), (40, 5), (300, 5), (20000, 5)])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("standardize", [True, False])
def test_labelled_folds_equal_refits(cv, path, shape, intercept, standardize):
    rng, X, y = problem(*shape)
    labels, weights = rng.choice(list("abcd"), len(y)), rng.integers(0, 5, len(y))
    X[:, 4] = 0.1 + (labels == "a") * rng.random(len(y))  # constant in one fold's training rows
    options = {"intercept": intercept, "standardize": standardize}
    splits = [(labels != label, labels == label) for label in "abcd"]
    result = cv(X, y, LAMS, folds=labels, weights=weights, **options)
    assert_allclose(
        [result.mse, result.se], refit(path, X, y, weights, splits, **options), rtol=1e-8
    )
    assert_allclose(
        result.path.coefs, path(X, y, LAMS, weights=weights, **options).coefs, atol=1e-10
    )


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
@pytest.mark.parametrize("ratio", [1, 0.5])
@pytest.mark.parametrize("width", [3, 450])
def test_a_held_out_row_does_not_decide_between_a_level_and_its_sublevel(family, ratio, width):
    rng, rows = np.random.default_rng(width), np.arange(80)
    X = np.column_stack([rows < 12, rows < 11, rng.uniform(size=(80, width))])
    y = (rng.random(80) < np.where(rows < 12, 0.95, 0.2)) * 1.0
    weights, labels = rng.uniform(1, 2, 80), rows % 4
    options = {"family": family, "l1_ratio": ratio}
    cv = bh.lasso_cv(X, y, np.geomspace(0.1, 0.04, 5), folds=labels, weights=weights, **options)
    for test in (labels == label for label in range(4)):
        refitted = bh.lasso_path(
            X[~test], y[~test], [cv.lam_min], weights=weights[~test], **options
        )
        assert_allclose(cv.predictions[test], refitted[0].predict(X[test]), rtol=1e-5)


def test_train_and_test_pairs_equal_refits():
    rng, X, y = problem(60, 5)
    weights = rng.integers(0, 3, 60)
    splits = [(np.arange(end), np.arange(end, end + 10)) for end in (20, 30, 40, 50)]
    result = bh.lasso_cv(X, y, LAMS, folds=iter(splits), weights=weights)
    assert_allclose([result.mse, result.se], refit(bh.lasso_path, X, y, weights, splits))


def test_one_split_has_no_standard_error():
    _, X, y = problem(60, 5)
    result = bh.lasso_cv(X, y, folds=[(range(40), range(40, 60))])
    assert np.isnan(result.se).all()
    assert result.lam_1se == result.lam_min


def test_sparse_equals_dense():
    rng, X, y = problem(700, 400)
    X *= rng.random(X.shape) < 0.02
    sparse, dense = (bh.lasso_cv(A, y, [0.3, 0.1], folds=3) for A in (sp.csr_array(X), X))
    assert_allclose(sparse.mse, dense.mse, rtol=1e-10)


def test_the_seed_shuffles_the_folds():
    _, X, y = problem(50, 5)
    first, again, other = (bh.lasso_cv(X, y, LAMS, seed=seed).mse for seed in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.allclose(first, other)


def test_a_zero_weight_is_no_row_in_the_folds_either():
    _, X, y = problem(50, 5)
    kept = np.arange(50) % 7 > 0
    assert_allclose(bh.lasso_cv(X, y, weights=kept).mse, bh.lasso_cv(X[kept], y[kept]).mse)


def test_the_two_choices():
    _, X, y = problem(50, 20)
    cv = bh.lasso_cv(X, y, np.random.default_rng(0).permutation(np.geomspace(5, 1e-3, 40)))
    best = cv.mse.argmin()
    assert cv.lam_min == cv.lams[best]
    assert cv.lam_1se == cv.lams[cv.mse <= cv.mse[best] + cv.se[best]].max() > cv.lam_min
    assert_allclose(cv.fit.coef, bh.lasso(X, y, cv.lam_min).coef)
    assert_allclose(cv.fit_1se.residuals, bh.lasso(X, y, cv.lam_1se).residuals)


@pytest.mark.parametrize("cv", [bh.lasso_cv, bh.ridge_cv])
@pytest.mark.parametrize("trouble", ["dominant signal", "huge column", "tiny units", "no signal"])
@pytest.mark.parametrize("shape", [(60, 10), (40, 60)])
def test_the_default_grid_finds_the_least_error(cv, trouble, shape):
    rng, X, y = problem(*shape, noise=0.3)
    if trouble == "dominant signal":
        y += 1e5 * X[:, 2]
    if trouble == "huge column":
        X[:, 0] *= 1e8
    if trouble == "tiny units":
        X *= 1e-9
    if trouble == "no signal":
        y = rng.standard_normal(len(y))
    found = cv(X, y, folds=5)
    everywhere = cv(X, y, found.lams[0] * np.logspace(4, -22, 105), folds=5)
    assert (np.diff(found.lams) < 0).all()
    assert found.mse.min() <= everywhere.mse.min() * 1.01


def test_without_noise_the_grid_goes_to_the_end_of_the_path():
    _, X, y = problem(60, 5, noise=0)
    assert_allclose(bh.lasso_cv(X, y).fit.coef, [1, -1, 0, 0, 0], atol=1e-12)
