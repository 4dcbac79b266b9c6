"""Logistic and Poisson fits, against their optimality conditions, statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.optimize import nnls
from scipy.special import expit
from sklearn import linear_model, metrics

import betahat as bh
from package import lasso_oracle as oracle
from package.seeded import booleans, generators, given, one_of

MEANS = {"binomial": expit, "poisson": np.exp}
THEIRS = {"binomial": sm.families.Binomial(), "poisson": sm.families.Poisson()}
families = pytest.mark.parametrize("family", MEANS)


def outcomes(rng, family, eta):
    y = rng.binomial(1, expit(eta)) if family == "binomial" else rng.poisson(np.exp(eta))
    y[:2] = 0, 1
    return y


def problem(family, n=120, p=4, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(1, 1, (n, p))
    return rng, X, outcomes(rng, family, 0.6 * X[:, 0] - 0.5 * X[:, 1])


def worst_violation(X, y, fit, weights, offset=0, factors=1, intercept=True, positive=False):
    """As a fraction of the length of the column times that of y."""
    share = weights / weights.sum()
    residual = share * (y - MEANS[fit.family](fit.intercept + X @ fit.coef + offset))
    spread = np.sqrt(share @ (X - X[0] - share @ (X - X[0])) ** 2)
    scale = np.where(spread, spread, np.abs(X[0]) + (X[0] == 0)) if fit.standardize else 1
    l1, l2 = (0, 1 / weights.sum()) if fit.l1_ratio is None else (fit.l1_ratio, 1 - fit.l1_ratio)
    gradient = residual @ X - fit.lam * factors * l2 * scale**2 * fit.coef
    bounds = fit.lam * factors * l1 * scale
    inactive = (gradient if positive else np.abs(gradient)) - bounds
    missed = np.where(fit.coef, np.abs(gradient - bounds * np.sign(fit.coef)), inactive)
    worst = max((missed / (np.sqrt(share @ X**2) + 1e-300)).max(), intercept * abs(residual.sum()))
    return worst / np.sqrt(share @ y**2)


@families
@pytest.mark.parametrize(
    "design", [oracle.gaussian, oracle.copied, oracle.dummies, oracle.mixed_units, oracle.spectra]
)
@given(
    generators,
    one_of([(30, 5), (200, 12), (25, 70)]),
    one_of([1, 1, 0.5, None]),
    booleans,
    booleans,
    examples=8,
)
def test_paths_meet_the_optimality_conditions(family, design, rng, shape, ratio, intercept, sparse):
    X = design(rng, *shape)
    y = outcomes(rng, family, np.tanh(X[:, 0] / (X[:, 0].std() or 1)))
    weights, offset = rng.integers(1, 4, len(y)), rng.normal(0, 0.3, len(y))
    factors = rng.choice([0.5, 1, 2], X.shape[1])
    options = {"weights": weights, "offset": offset, "intercept": intercept, "family": family}
    given_X, positive = sp.csr_array(X) if sparse else X, ratio is not None and rng.random() < 0.3
    if ratio is None:
        path = bh.ridge_path(given_X, y, [100, 3, 0.1], penalty_factors=factors, **options)
    else:
        options |= {"l1_ratio": ratio, "positive": positive, "penalty_factors": factors}
        path = bh.lasso_path(given_X, y, [0.3, 0.1, 0.03, 0.002], **options)
        assert path.gaps.max() < 1e-9
    assert (
        max(
            worst_violation(X, y, fit, weights, offset, factors, intercept, positive)
            for fit in path
        )
        < 1e-10
    )
    assert not positive or path.coefs.min() >= 0


@families
@pytest.mark.parametrize("ratio", [1, 0.5])
def test_a_large_sparse_design_with_an_unpenalised_column(family, ratio):
    rng = np.random.default_rng(1)
    X = (rng.random((700, 600)) < 0.02) * rng.normal(size=(700, 600))
    X[:, 0] = rng.normal(size=700)
    y, factors = outcomes(rng, family, X[:, :9].sum(axis=1) / 2), np.arange(600) > 0
    fit = bh.elastic_net(
        sp.csr_array(X), y, 0.02, l1_ratio=ratio, family=family, penalty_factors=factors
    )
    assert worst_violation(X, y, fit, np.ones(700), factors=factors) < 1e-10


@families
def test_the_default_path_starts_where_the_first_column_enters(family):
    _, X, y = problem(family)
    path = bh.lasso_path(X, y, family=family)
    assert_allclose(path.lams[0], np.abs((y - y.mean()) @ X / X.std(axis=0)).max() / len(y))
    assert path.dfs[0] == 0 < path.dfs[1]


def test_the_penalties_are_scikit_learns():
    _, X, y = problem("binomial")
    plain = {"family": "binomial", "standardize": False}
    theirs = linear_model.LogisticRegression(C=0.2, solver="newton-cholesky", tol=1e-14).fit(X, y)
    assert_allclose(bh.ridge(X, y, 5, **plain).predict(X), theirs.predict_proba(X)[:, 1], rtol=1e-9)
    settings = {"solver": "saga", "l1_ratio": 1, "tol": 1e-13, "max_iter": 10**5, "random_state": 0}
    if linear_model.LogisticRegression().get_params().get("penalty") == "l2":  # before 1.8
        settings["penalty"] = "elasticnet"
    theirs = linear_model.LogisticRegression(C=1 / (120 * 0.03), **settings).fit(X, y)
    assert_allclose(bh.lasso(X, y, 0.03, **plain).coef, theirs.coef_[0], atol=1e-8)
    _, X, y = problem("poisson")
    theirs = linear_model.PoissonRegressor(alpha=0.1, solver="newton-cholesky", tol=1e-14).fit(X, y)
    assert_allclose(bh.ridge(X, y, 12, family="poisson", standardize=False).coef, theirs.coef_)


def test_the_lassos_penalty_is_glmnets():
    glmnet = pytest.importorskip("glmnet", reason="python-glmnet comes with the bench extra")
    _, X, y = problem("binomial")
    theirs = glmnet.LogitNet(lambda_path=[0.03], n_splits=0, tol=1e-20).fit(X, y)
    assert_allclose(
        bh.lasso(X, y, 0.03, family="binomial").coef, theirs.coef_path_[0, :, 0], atol=1e-8
    )


@families
@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("errors", ["classical", "HC0", "cluster"])
def test_glm_equals_statsmodels(family, weighted, errors):
    rng, X, y = problem(family)
    offset, groups = rng.normal(0, 0.2, 120), np.arange(120) // 4
    weights = rng.uniform(0.5, 9, 120) if weighted else None
    model = sm.GLM(y, sm.add_constant(X), THEIRS[family], offset=offset, var_weights=weights)
    covariance = {"classical": {}, "HC0": {"cov_type": "HC0"}}.get(
        errors, {"cov_type": "cluster", "cov_kwds": {"groups": groups}}
    )
    theirs = model.fit(tol=1e-14, **covariance)
    fit = bh.glm(X, y, family, weights=weights, offset=offset)
    summary = fit.summary(errors=errors, groups=groups if errors == "cluster" else None)
    assert_allclose(
        [summary.coef, summary.std_errors, summary.p_values],
        [theirs.params, theirs.bse, theirs.pvalues],
        rtol=1e-6,
    )
    assert_allclose(summary.intervals, theirs.conf_int(), rtol=1e-6)
    aic = theirs.aic
    if weighted and family == "poisson":  # the likelihood is that of the counts
        counts = sm.GLM(weights * y, model.exog, THEIRS[family], offset=offset, exposure=weights)
        aic = counts.fit(tol=1e-14).aic
    assert_allclose(
        [fit.deviance, fit.null_deviance, fit.aic],
        [theirs.deviance, theirs.null_deviance, aic],
    )
    assert_allclose(fit.fitted, theirs.fittedvalues)
    ratio = (theirs.null_deviance - theirs.deviance) / 4
    wald = theirs.f_test(np.eye(5)[1:]).fvalue
    assert_allclose(summary.f, ratio if errors == "classical" else wald, rtol=1e-6)


@families
def test_glm_in_any_units_with_dependent_columns(family):
    _, X, y = problem(family)
    moved = np.column_stack([X * [1e9, 1e-9, 1, 1] + [0, 0, 1e7, 0], X[:, 3]])
    fit, right = bh.glm(moved, y, family), bh.glm(X, y, family)
    assert fit.rank == 5
    assert_allclose(fit.summary().t[1:4], right.summary().t[1:4], rtol=1e-6)
    assert_allclose(bh.lasso(X, y, 0, family=family).coef, right.coef)


def test_separation_names_its_columns_and_a_penalty_cures_it():
    rng, X, y = problem("binomial")
    table = pd.DataFrame(X, columns=list("abcd"))
    with pytest.raises(ValueError, match=r"^complete separation: 'c'.*Penalise"):
        bh.glm(table, table["c"] > 1, "binomial")
    table["rare"] = (y == 1) & (rng.random(120) < 0.1)
    for family, response in ("binomial", y), ("poisson", 1 - y):
        with pytest.raises(ValueError, match="quasi-complete separation: 'rare' can"):
            bh.glm(table, response, family)
    with pytest.raises(ValueError, match="separation: 'rare' can"):
        bh.lasso(table, y, 0.1, family="binomial", penalty_factors={"rare": 0})
    fit = bh.lasso(X, X[:, 2] > 1, 1e-7, family="binomial")
    assert worst_violation(X, 1.0 * (X[:, 2] > 1), fit, np.ones(120)) < 1e-12


@families
def test_extreme_predictors_do_not_overflow(family):
    _, X, y = problem(family)
    X[0], X[1] = [-1e4, 0, 0, 0], [0, 0, 1e6, 0]
    fit = bh.ridge(X, y, 0.01, family=family)
    assert worst_violation(X, y, fit, np.ones(120)) < 1e-10
    assert np.isfinite(fit.predict(1e9 * X)).all()
    assert np.isfinite(bh.lasso_cv(X, y, [0.01], family=family).mse).all()


def test_any_two_labels_give_one_model_and_the_event_is_named():
    _, X, y = problem("binomial")
    right, words = bh.lasso(X, y, 0.02, family="binomial"), np.where(y, "sick", "healthy")
    reordered = pd.Categorical(np.where(y, "a", "b"), categories=["b", "a"])
    for labels, event in (
        (y == 1, True),
        (words, "sick"),
        (list(words), "sick"),
        (reordered, "a"),
        (y + 1, 2),
        (np.where(y, "Yes", "no"), "Yes"),
    ):
        fit = bh.lasso(X, labels, 0.02, family="binomial")
        assert np.array_equal(fit.coef, right.coef)
        assert f"event={event!r}" in repr(fit)
    assert_allclose(expit(right.predict(X, kind="linear")), right.predict(X))
    for labels in (y == 1, list(y == 1), pd.Series(words)):
        with pytest.raises(ValueError, match=r"family='binomial'.*family='gaussian'"):
            bh.lasso_cv(X, labels)
        assert_allclose(bh.ols(X, labels).coef, bh.ols(X, y).coef)
        assert_allclose(bh.ridge(X, labels, 1, family="gaussian").coef, bh.ridge(X, y, 1).coef)


@pytest.mark.parametrize(
    ("y", "family", "message"),
    [
        ([0, 1, 2, 1], "binomial", "needs two values, but has 3: 0, 1, 2"),
        (list("abca"), "binomial", "needs two values, but has 3"),
        ([1, 1, 1, 1], "binomial", "same outcome on every row"),
        ([0, 0, 0, 0], "poisson", "same outcome on every row"),
        ([0, 1, -2, 1], "poisson", "holds counts, but is -2 in row 2"),
        ([0, 1, 0, 1], "logistic", "family must be"),
    ],
)
def test_bad_responses(y, family, message):
    with pytest.raises(ValueError, match=message):
        bh.lasso([1, 2, 3, 4], y, 0.1, family=family)


def test_an_offset_is_needed_again_to_predict():
    rng, X, y = problem("poisson")
    offset = rng.normal(size=120)
    for family in ("poisson", "gaussian"):
        fit = bh.ridge(X, y, 1, family=family, offset=offset)
        assert_allclose(fit.predict(X, offset=offset), fit.fitted)
        assert abs(fit.residuals.sum()) < 1e-9
        with pytest.raises(ValueError, match="offset too"):
            fit.predict(X)


def test_an_exposure_in_place_of_its_logarithm_is_refused():
    with pytest.raises(ValueError, match=r"pass np\.log\(exposure\)"):
        bh.glm([1, 2, 3], [4, 9, 30], "poisson", offset=[500, 900, 4000])


def test_cross_validation_scores_the_deviance_of_refits():
    _, X, y = problem("binomial")
    labels, predictions = np.arange(120) % 3, np.empty(120)
    for fold in range(3):
        train = labels != fold
        fit = bh.lasso(X[train], y[train], 0.02, family="binomial")
        predictions[~train] = fit.predict(X[~train])
    cv = bh.lasso_cv(X, y, [0.02], folds=labels, family="binomial")
    assert_allclose(cv.predictions, predictions)
    assert_allclose(cv.mse, 2 * metrics.log_loss(y, predictions))
    with pytest.raises(ValueError, match="no meaning for a binomial"):
        cv.interval(X)


def test_three_events_in_sixty_six_rows():
    X, y = np.random.default_rng(0).normal(size=(66, 4)), np.arange(66) < 3
    X[:3, 0] += 2
    for seed in range(3):
        cv = bh.lasso_cv(X, y, [0.1, 0.03, 1e-3], family="binomial", seed=seed)
        assert np.isfinite(cv.mse).all()
    assert cv.scheme == "stratified 10-fold"
    assert bh.ridge_cv(X, y, family="binomial", folds=3).fit.coef[0] > 0
    assert (
        bh.selection_frequencies(X, y, 0.03, family="binomial", subsamples=10).frequencies[0] > 0.5
    )


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("shape", [(40, 8), (30, 500)])
@pytest.mark.parametrize("ratio", [1, 0.5, 0])
def test_a_sign_constraint(container, shape, ratio):
    X = np.random.default_rng(0).normal(size=shape)
    y = X[:, 0] - X[:, 1] + np.cos(np.arange(len(X)))
    path = bh.lasso_path(container(X), y, [0.3, 0.02, 0], l1_ratio=ratio, positive=True)
    assert path.coefs.min() == 0
    assert max(oracle.worst_violation(X, y, fit, positive=True) for fit in path) < 1e-12
    centred = X - X.mean(axis=0)
    assert_allclose(centred @ path.coefs[-1], centred @ nnls(centred, y)[0], atol=1e-9)


@pytest.mark.parametrize("blur", [0, 1e-7, 1e-5])
def test_tall_data_with_many_nearly_dependent_columns(blur):
    rng = np.random.default_rng(2)
    base = rng.standard_normal((1000, 20))
    mixing = rng.standard_normal((20, 120)) * (rng.random((20, 120)) < 0.1) + np.tile(np.eye(20), 6)
    X = np.hstack([base, base @ mixing + blur * rng.standard_normal((1000, 120))])
    y = outcomes(rng, "binomial", base.sum(axis=1))
    for fit in bh.lasso_path(X, y, [0.02, 0.007, 0.003], family="binomial"):
        assert worst_violation(X, y, fit, np.ones(1000)) < 1e-11


@families
@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_tall_ridge_with_a_copied_column_down_to_a_tiny_penalty(family, container):
    _, X, y = problem(family, n=2000, p=20)
    X[:, -1] = X[:, 0]
    for fit in bh.ridge_path(container(X), y, [1e3, 1.0, 1e-3, 1e-8], family=family):
        assert worst_violation(X, y, fit, np.ones(2000)) < 1e-11
        assert fit.coef[-1] == pytest.approx(fit.coef[0], rel=1e-5)
