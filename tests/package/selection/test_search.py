"""The search for the penalty, the ways of making folds, and intervals from them."""

import math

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
    counts = sp.random_array((2400, 5000), density=0.002, format="csc", rng=rng)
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
    assert 200 < np.count_nonzero(cv.path.coefs[-1]) < 260
    further = np.append(cv.lams, cv.lams[-1] * np.array([0.5, 0.25]))
    assert bh.lasso_cv(wide, events, further, folds=2, family="binomial").lam_min == cv.lam_min


def test_the_printout_says_when_a_few_folds_overrule_the_rest():
    tail = np.zeros(90)
    tail[np.flatnonzero(GROUPS % 10 == 0)[0]], tail[np.flatnonzero(GROUPS % 10 == 1)[0]] = 1, 1e-6
    clear = 3 * X[:, 0] + y
    assert "Huge errors" not in words(bh.ridge_cv(X, clear, folds=GROUPS % 10))
    assert "Huge errors" in words(bh.ridge_cv(np.c_[X, tail], clear, folds=GROUPS % 10))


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
    assert "do not help" in words(bh.lasso_cv(X[:, 2:], bh.ols(X, y).residuals))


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


@pytest.mark.parametrize("level", [0.5, 0.9, 0.95])
def test_the_interval_is_cv_plus(level):
    labels, new = np.arange(90) % 4, rng.normal(size=(7, 6))
    cv = bh.lasso_cv(X, y, LAMS, folds=labels)
    fits = [bh.lasso(X[labels != k], y[labels != k], cv.lam_min) for k in range(4)]
    centres = np.array([fits[k].predict(new) for k in labels])
    errors = np.array([abs(y[i] - fits[k].predict(X[i])) for i, k in enumerate(labels)])
    rank = math.ceil(level * 91)
    right = np.sort(centres - errors, axis=0)[-rank], np.sort(centres + errors, axis=0)[rank - 1]
    assert_allclose(cv.interval(new, level).T, right)
    assert np.isinf(cv.interval(new, 0.995)).all()


@pytest.mark.parametrize("function", [bh.lasso_cv, bh.ridge_cv])
def test_intervals_cover(function):
    rng, covered = np.random.default_rng(2), []
    for _ in range(40):
        rows = rng.normal(size=(260, 20))
        response = rows[:, 0] + rng.standard_t(3, 260) * (1 + abs(rows[:, 1]))
        lower, upper = function(rows[:60], response[:60], [30, *LAMS]).interval(rows[60:], 0.9).T
        covered.append(np.mean((lower <= response[60:]) & (response[60:] <= upper)))
    assert abs(np.mean(covered) - 0.9) < 0.025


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


def test_compare_equals_nested_refits():
    labels = np.arange(90) % 3
    splits = [(np.flatnonzero(labels != k), np.flatnonzero(labels == k)) for k in range(3)]
    y = X[:, 0] + np.cos(np.arange(90) ** 2)
    result = bh.compare(X, y, folds=splits)
    assert_allclose(bh.compare(X, 1e3 * y, folds=splits).errors, 1e6 * result.errors)
    for k, (train, test) in enumerate(splits):
        unit = y[train].std()  # the test rows have no part even in this
        rows = X[train], y[train] / unit
        searches = (
            bh.ridge_cv(*rows, folds=5),
            bh.lasso_cv(*rows, folds=5),
            bh.lasso_cv(*rows, folds=5, l1_ratio=0.5),
        )
        predictions = [
            y[train].mean(),
            *(unit * fit.predict(X[test]) for fit in (bh.ols(*rows), *(cv.fit for cv in searches))),
        ]
        assert_allclose(
            result.fold_errors[:, k], [np.mean((y[test] - at) ** 2) for at in predictions]
        )
    paired = result.fold_errors - result.fold_errors[result.errors.argmin()]
    assert_allclose(result.se, paired.std(axis=1, ddof=1) * np.sqrt(1 / 3 + 1 / 2))


def test_compare_says_plainly_what_can_be_told_apart():
    rng, two = np.random.default_rng(3), {"methods": ["ridge", "lasso"], "folds": 6}
    wide = rng.normal(size=(150, 200))
    assert (
        "The lasso predicts best"
        in bh.compare(wide, 5 * wide[:, 0] + rng.normal(size=150), **two).verdict
    )
    dense = bh.compare(X, X.sum(axis=1) + y, **two)
    assert "cannot be told apart" in dense.verdict
    assert set(dense.beat_the_mean) == {"ridge", "lasso"}
    noise = bh.compare(X, rng.normal(size=90), **two)
    assert "mean" in (noise.best, *noise.tied)
    assert not noise.beat_the_mean


def test_compare_goes_on_without_a_fit_that_does_not_exist():
    result = bh.compare(
        X[:30, :2], X[:30, 0] > 0, family="binomial", methods=["unpenalised", "lasso"], folds=2
    )
    assert (result.best, np.isnan(result.errors[1])) == ("lasso", True)
    assert "no unpenalised fit: the columns separate" in words(result)
