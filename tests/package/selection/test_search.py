"""The search for the penalty, and the ways of making folds."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from sklearn.model_selection import GroupKFold, PredefinedSplit, TimeSeriesSplit
from statsmodels.datasets import longley

import betahat as bh

rng = np.random.default_rng(0)
X = rng.normal(size=(90, 6))
y = X[:, 0] - X[:, 1] + rng.standard_t(3, 90)
GROUPS, LAMS = rng.permutation(np.arange(90) // 3), [0.5, 0.1, 0.01]


def words(result):
    return " ".join(repr(result).split())


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("function", [bh.lasso_cv, bh.ridge_cv])
def test_the_search_passes_longleys_local_minimum(function, standardize):
    data = longley.load_pandas()
    found = function(data.exog, data.endog, standardize=standardize)
    deep = function(data.exog, data.endog, np.geomspace(1e12, 1e-7, 300), standardize=standardize)
    assert found.mse.min() < 1.02 * deep.mse.min()


def test_the_search_stops_where_the_error_has_risen_and_the_fits_are_costly():
    rng = np.random.default_rng(1)
    counts = sp.random_array((2400, 5000), density=0.002, format="csc", random_state=rng)
    response = 3 * counts[:, :30].sum(axis=1) + rng.normal(size=2400)
    cv = bh.lasso_cv(counts, response, folds=2)
    assert np.count_nonzero(cv.path.coefs.any(axis=1)) < 69  # of the 99 on the whole grid
    assert cv.mse[-1] > cv.mse.min() + cv.se[cv.mse.argmin()]
    assert_allclose(bh.lasso_cv(counts, response, cv.lams, folds=2).mse, cv.mse, rtol=1e-8)


def test_a_logistic_search_stops_sooner_and_chooses_the_same():
    rng = np.random.default_rng(1)
    wide = rng.normal(size=(700, 400))
    events = wide[:, :10].sum(axis=1) + 3 * rng.logistic(size=700) > 0
    cv = bh.lasso_cv(wide, events, folds=2, family="binomial")
    assert 50 < np.count_nonzero(cv.path.coefs[-1]) < 130
    further = np.append(cv.lams, cv.lams[-1] * np.array([0.5, 0.25]))
    assert bh.lasso_cv(wide, events, further, folds=2, family="binomial").lam_min == cv.lam_min


def test_the_printout_says_when_a_few_folds_overrule_the_rest():
    stray, clear = X.copy(), 9 * X[:, 0] + y
    stray[0, 1] = 9999
    assert "Large errors" not in words(bh.ridge_cv(X, clear, folds=10, standardize=False))
    assert "Large errors" in words(bh.ridge_cv(stray, clear, folds=10, standardize=False))
    stray[1:3, 2:4] = 9999 * np.eye(2)
    three_folds = bh.ridge_cv(stray, clear, folds=np.arange(90) % 10, standardize=False)
    assert "Large errors" in words(three_folds)


def test_a_far_value_that_empties_the_model_is_not_called_no_gain():
    rng = np.random.default_rng(21)
    columns = rng.normal(size=(3100, 30))
    counts = rng.poisson(np.exp(1 + 0.3 * columns[:, :4].sum(axis=1)))
    columns[0, 0] = 15
    cv = bh.lasso_cv(columns[:100], counts[:100], family="poisson")
    assert cv.fit.df == 0
    assert "Large errors" in words(cv)


@pytest.mark.parametrize("seed", range(4))
def test_folds_of_one_clean_row_do_not_overrule_the_rest(seed):
    """Too small a penalty does better on most rows, and that is no sign of a far one."""
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(40, 30))
    events = columns[:, :4].sum(axis=1) > rng.logistic(size=40)
    assert "Large errors" not in words(bh.lasso_cv(columns, events, folds=40, family="binomial"))


@pytest.mark.parametrize("function", [bh.ridge_cv, bh.lasso_cv])
@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
@pytest.mark.parametrize("trouble", ["one stray value", "amounts that are mostly zero"])
def test_an_irrelevant_column_does_not_cost_the_signal(function, family, trouble):
    rng, truth = np.random.default_rng(0), np.array([1, -1, 0.5])
    rows = rng.normal(size=(200, 3))
    extra = np.append(9999, rng.normal(40, 10, 199))
    if trouble == "amounts that are mostly zero":
        extra = np.append([5e4, 30, 8, 2], np.zeros(196))
    eta = rows @ truth
    response = {
        "gaussian": eta + rng.normal(size=200),
        "binomial": eta + rng.logistic(size=200) > 0,
        "poisson": rng.poisson(np.exp(eta)),
    }[family]
    fit = function(np.c_[rows, extra], response, folds=5, family=family).fit
    assert np.sum((fit.coef[:3] - truth) ** 2) < 0.15 * truth @ truth


@pytest.mark.parametrize("unit", [1e-8, 1e10])
def test_a_poisson_search_does_not_depend_on_the_units_of_y(unit):
    rates = np.exp(0.6 * X[:, 0]) * np.random.default_rng(0).gamma(1, 1, 90)
    for function in (bh.ridge_cv, bh.lasso_cv):
        plain, scaled = (function(X, k * rates, family="poisson", folds=3) for k in (1, unit))
        assert_allclose(scaled.lam_min, unit * plain.lam_min)
        assert_allclose(scaled.fit.coef, plain.fit.coef, rtol=1e-6)


def test_a_window_with_one_outcome_is_left_out_and_a_fold_is_named():
    events = (y > 0) & (np.arange(90) >= 20)
    splits = list(TimeSeriesSplit(4).split(X))
    cv, right = (
        bh.lasso_cv(X, events, LAMS, family="binomial", folds=at) for at in (splits, splits[1:])
    )
    assert_allclose(cv.mse, right.mse)
    assert cv.scheme == "4 splits, less 1 with one outcome to train on"
    with pytest.raises(ValueError, match="every training row of fold 2"):
        bh.lasso_cv(X, np.arange(90) == 5, family="binomial", folds=np.arange(90) % 3)


@pytest.mark.parametrize("function", [bh.ridge_cv, bh.lasso_cv])
def test_separated_outcomes_are_not_sent_to_no_penalty(function):
    apart = X[:, :2] + 10 * np.c_[GROUPS % 2, np.zeros(90)]
    for lams in (None, [1, 0.1]):
        said = words(function(apart, GROUPS % 2, lams, family="binomial", folds=3))
        assert "The columns separate the outcomes" in said
        assert "no penalty at all" not in said


def test_the_printout_names_the_scheme_the_standard_error_and_any_edge():
    cv = bh.lasso_cv(X, y)
    assert f"10-fold, {len(cv.lams)} penalties" in words(cv)
    assert words(cv).endswith(f"se={cv.se[cv.mse.argmin()]:.3g}")
    assert "Leave-one-out" in words(bh.ridge_cv(X, y))
    assert "at the smallest penalty given" in words(bh.ridge_cv(X, y, [1e3, 1e4]))
    assert "at the largest penalty given" in words(bh.ridge_cv(X, y, [1e-3, 1e-4]))
    assert "with no penalty at all" in words(bh.lasso_cv(X, X.sum(axis=1)))
    assert "with no penalty at all" in words(bh.ridge_cv(X, X.sum(axis=1), [0, 1]))
    assert "try smaller" in words(bh.lasso_cv(X, y, [100, 50], penalty_factors=np.arange(6)))
    assert "try smaller" in words(bh.lasso_cv(X, y, [100, 50]))
    faint = bh.lasso_cv(X, bh.ols(X, y).residuals + 0.35 * X[:, 0])
    assert faint.fit.df > 0 == faint.fit_1se.df
    assert faint.mse[0] <= faint.mse.min() + faint.se[faint.mse.argmin()]
    assert "The empty fit is within one standard error" in words(faint)
    assert "no gain from the penalised columns" in words(
        bh.lasso_cv(X[:, 2:], bh.ols(X, y).residuals)
    )


def test_groups_stay_whole():
    # Each row's response is its group's alone, so only a leak could predict it.
    dummies, response = np.eye(30)[GROUPS], rng.normal(size=30)[GROUPS]
    for folds in (5, GroupKFold(5)):
        cv = bh.ridge_cv(dummies, response, [1e-6], folds=folds, groups=GROUPS)
        assert len(np.unique(cv.predictions.round(9))) == 5
    assert bh.ridge_cv(dummies, response, [1e-6]).mse < 1e-6
    assert bh.ridge_cv(X, y, groups=GROUPS).scheme == "10-fold by group"
    with pytest.raises(ValueError, match="only 30 groups"):
        bh.lasso_cv(X, y, folds=31, groups=GROUPS)


def test_a_splitter_is_its_splits():
    cv = bh.lasso_cv(X, y, LAMS, folds=TimeSeriesSplit(4))
    assert_allclose(cv.mse, bh.lasso_cv(X, y, LAMS, folds=TimeSeriesSplit(4).split(X)).mse)
    assert np.array_equal(np.isnan(cv.predictions), np.arange(90) < 18)


def test_a_splitter_counts_every_row():
    weights, labels = np.arange(90) % 7, np.arange(90) % 3
    cv, right = (
        bh.lasso_cv(X, y, LAMS, folds=k, weights=weights) for k in (PredefinedSplit(labels), labels)
    )
    assert_allclose(cv.mse, right.mse)


def test_the_container_and_the_spelling_of_groups_do_not_matter():
    names = np.array([f"patient {group}" for group in GROUPS])
    first, *others = (
        bh.lasso_cv(X, y, LAMS, groups=at).mse for at in (GROUPS, names, names.tolist())
    )
    assert_allclose(others, [first, first])


def test_of_several_l1_ratios_the_best_is_kept():
    alone = {ratio: bh.lasso_cv(X, y, LAMS, l1_ratio=ratio) for ratio in (0.1, 1.0, 0.5)}
    cv = bh.lasso_cv(X, y, LAMS, l1_ratio=list(alone))
    assert cv.by_l1_ratio == {ratio: result.mse.min() for ratio, result in alone.items()}
    assert_allclose(cv.fit.coef, alone[min(cv.by_l1_ratio, key=cv.by_l1_ratio.get)].fit.coef)


@pytest.mark.parametrize("function", [bh.lasso_cv, bh.ridge_cv])
def test_the_predictions_are_those_that_were_scored(function):
    weights = np.arange(90) % 4
    cv = function(X, y * 1e80, weights=weights, offset=X[:, 0] * 1e80)
    errors = np.nan_to_num(y - cv.predictions / 1e80) ** 2
    assert np.array_equal(np.isnan(cv.predictions), weights == 0)
    assert_allclose(np.average(errors, weights=weights), cv.mse.min() / 1e160)


def test_frequencies_take_their_settings_from_a_cross_validation():
    table = {
        "a": X[:, 0],
        "b": np.where(np.arange(90) == 4, np.nan, X[:, 2]),
        "town": np.array(list("uvw"))[GROUPS % 3],
    }
    options = {
        "l1_ratio": 0.7,
        "standardize": False,
        "missing": "drop",
        "groups": GROUPS,
        "weights": 1 + GROUPS % 2,
    }
    cv = bh.lasso_cv(table, y, [0.1], **options)
    result, right = (
        bh.selection_frequencies(table, y, lam, subsamples=12, **rest)
        for lam, rest in ((cv, {}), (0.1, options))
    )
    assert np.array_equal(result.frequencies, right.frequencies)
    assert result.frequencies[2:].max() < result.by_variable["town"] <= result.frequencies[2:].sum()
    assert result.by_variable["b"] == result.frequencies[1]
    with pytest.raises(ValueError, match="brings its own settings"):
        bh.selection_frequencies(table, y, cv, intercept=False)
    with pytest.raises(ValueError, match="the data that the CrossValidation was made from"):
        bh.selection_frequencies(X, y, cv)


def test_fold_labels_are_not_groups_to_draw_whole():
    halves = bh.lasso_cv(X, y, [0.3], folds=np.arange(90) % 2)
    found, right = (bh.selection_frequencies(X, y, lam, subsamples=12) for lam in (halves, 0.3))
    assert np.array_equal(found.frequencies, right.frequencies)
