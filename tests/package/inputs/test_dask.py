"""Dask arrays give the in-memory answer, in one pass, and are never loaded whole."""

from collections import Counter

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from distributed import Client, LocalCluster

import betahat as bh
from betahat.sklearn import Lasso

rng = np.random.default_rng(0)
X = rng.normal(size=(600, 4)) + np.array([0, 1e9, 5, 0])
y = (X - X[0]) @ [1, -2, 0, 0.5] + rng.normal(size=600)
WEIGHTS = rng.integers(0, 3, 600) * (np.arange(600) >= 60)  # the first blocks have no weight
UNEVEN = (1, 59, 0, 2, 238, 100, 0, 0, 150, 50)
LAZY = da.from_array(X, chunks=(UNEVEN, (3, 1)))
FITS = {
    "ols": bh.ols,
    "ridge": lambda *data, **options: bh.ridge(*data, 30.0, standardize=True, **options),
    "lasso": lambda *data, **options: bh.lasso(*data, 0.2, **options),
    "net": lambda *data, **options: bh.elastic_net(
        *data, 0.2, penalty_factors=[0, 1, 2, 1], **options
    ),
    "ridge_path": bh.ridge_path,
    "lasso_path": bh.lasso_path,
    "lasso_knots": bh.lasso_knots,
    "ridge_cv": lambda *data, **options: bh.ridge_cv(*data, folds=4, seed=3, **options),
    "lasso_cv": lambda *data, **options: bh.lasso_cv(*data, folds=5, seed=3, **options),
}


@pytest.fixture(autouse=True)
def no_threads():
    with dask.config.set(scheduler="synchronous"):
        yield


def assert_same(result, right):
    compared = [
        at for at in ("coef", "intercept", "coefs", "lams", "mse", "se") if hasattr(right, at)
    ]
    assert len(compared) >= 2
    for name in compared:
        expected = getattr(right, name)
        tolerance = 1e-7 if name in ("mse", "se") else 1e-10  # predictions round at 1e9 × ε
        assert np.abs(getattr(result, name) - expected).max() <= tolerance * np.abs(expected).max()


def counted(array, reads):
    """A Dask array whose blocks of 100 rows record each time they are made."""

    def read(start):
        reads[start] += 1
        return array[start : start + 100]

    shape = (100, *array.shape[1:])
    starts = range(0, len(array), 100)
    return da.concatenate([da.from_delayed(dask.delayed(read)(at), shape, float) for at in starts])


def test_on_a_cluster_of_processes():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(dashboard_address=None, **options) as cluster, Client(cluster) as client:
        with dask.config.set(scheduler=client):
            lazy_y, lazy_weights = da.from_array(y, chunks=77), da.from_array(WEIGHTS, chunks=250)
            for fit in FITS.values():
                assert_same(fit(LAZY, lazy_y, weights=lazy_weights), fit(X, y, weights=WEIGHTS))
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("name", FITS)
def test_same_answer_with_y_in_memory(name):
    assert_same(FITS[name](LAZY, y), FITS[name](X, y))


@pytest.mark.parametrize("name", ["ols", "ridge", "lasso_cv"])
def test_without_an_intercept(name):
    options = {"intercept": False, "weights": WEIGHTS}
    assert_same(FITS[name](LAZY - X[0], y, **options), FITS[name](X - X[0], y, **options))


def test_fold_labels_count_every_row():
    options = {"folds": np.arange(600) // 50, "weights": WEIGHTS}
    assert_same(bh.lasso_cv(LAZY, y, **options), bh.lasso_cv(X, y, **options))


def test_other_shapes_and_blocks():
    assert_same(bh.ols(LAZY[:, 0], da.from_array(y[:, None])), bh.ols(X[:, 0], y))
    assert_same(bh.ols(LAZY.map_blocks(scipy.sparse.csr_matrix).rechunk({1: -1}), y), bh.ols(X, y))


def test_unknown_chunk_sizes():
    table = dd.from_pandas(pd.DataFrame(np.column_stack([X, y])), npartitions=4)
    lazy_X, lazy_y = table[[0, 1, 2, 3]].to_dask_array(), table[4].to_dask_array()
    fit = bh.ols(lazy_X, lazy_y)
    assert_same(fit, bh.ols(X, y))
    assert np.isnan(lazy_X.shape[0])  # the caller's array is as it was
    np.testing.assert_allclose(fit.predict(lazy_X).compute(), fit.predict(X), atol=1e-6)


@pytest.mark.parametrize("name", FITS)
def test_one_pass(name):
    reads = Counter()
    table = counted(np.column_stack([X, y]), reads)
    FITS[name](table[:, :4], table[:, 4], weights=WEIGHTS)
    assert list(reads.values()) == [1] * 6


def test_chunks_of_whole_columns_are_not_joined_into_the_whole_array():
    with dask.config.set({"array.chunk-size": "4KiB"}):
        columns = da.from_array(X, chunks=(-1, 1))
        heights = bh.ols(columns, y).predict(columns).chunks[0]
    assert max(heights) * 4 * 8 <= 4096


def test_predictions_are_lazy():
    reads = Counter()
    for model in bh.ols(X, y), bh.lasso_path(X, y, [1, 0.1]):
        predictions = model.predict(counted(X, reads))
        assert not reads
        assert predictions.shape == model.predict(X).shape
        np.testing.assert_allclose(predictions.compute(), model.predict(X), atol=1e-6)
        reads.clear()
    with pytest.raises(ValueError, match="3 columns, but the model was fitted to 4"):
        model.predict(LAZY[:, :3])


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("X", np.nan, r"X has a missing value \(NaN\) in row 457, column 0"),
        ("y", np.inf, "y has an infinite value in row 457"),
        ("weights", -1, "weights has a negative value, -1, in row 457"),
    ],
)
def test_errors_name_the_row_in_the_whole_array(name, value, message):
    given = {"X": X.copy(), "y": y.copy(), "weights": np.ones(600)}
    given[name][457] = value
    with pytest.raises(ValueError, match=message):
        bh.ols(**{name: da.from_array(array, chunks=100) for name, array in given.items()})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: bh.ols(LAZY, y[1:]), ValueError, "X has 600 rows, but y has 599"),
        (lambda: bh.ols(LAZY, y, weights=0 * y), ValueError, "all zero"),
        (lambda: bh.lasso_cv(LAZY, y, weights=0 * y), ValueError, "all zero"),
        (lambda: bh.ols(LAZY[:0], y[:0]), ValueError, "no rows"),
        (lambda: bh.ols(LAZY.T, y[:4]), ValueError, "only a tall one"),
        (lambda: bh.ols(LAZY + 1j, y), TypeError, "complex"),
        (lambda: bh.ols(da.ma.masked_equal(LAZY, X[70, 2]), y), ValueError, "masked .* row 70"),
        (lambda: bh.ridge_cv(LAZY, y, folds="gcv"), ValueError, "pass folds=10"),
        (lambda: bh.ols(LAZY * 1e200, y), ValueError, "cannot be rescaled"),
        (lambda: bh.ols(LAZY * 1e-200, y), ValueError, "cannot be rescaled"),
        (lambda: bh.lasso(LAZY, y > 0, 1, family="binomial"), TypeError, "not offered for a Dask"),
        (lambda: bh.ols(LAZY, y, missing="drop"), TypeError, "not offered for a Dask"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda lazy: bh.ols(X, lazy[:, 0]),
        lambda lazy: bh.ols(X, y, weights=lazy[:, 0]),
        lambda lazy: bh.ols(list(lazy[:5]), y[:5]),
        lambda lazy: bh.ols({"a": lazy[:, 0]}, y),
        lambda lazy: bh.ols(dd.from_dask_array(lazy), y),
        lambda lazy: bh.ols(lazy, dd.from_dask_array(lazy[:, 0])),
        lambda lazy: bh.ols(X, y).predict(dd.from_dask_array(lazy)),
        lambda lazy: bh.lasso_cv(lazy, y, folds=lazy[:, 0] > 0),
        lambda lazy: bh.lasso_cv(X, y, folds=[([0, 1], lazy[:, 0] > 0)]),
        lambda lazy: bh.selection_frequencies(lazy, y, 0.1),
        lambda lazy: Lasso().fit(lazy, y),
        lambda lazy: Lasso().fit(X, y, lazy[:, 0]),
        lambda lazy: Lasso().fit(X, y).predict(lazy),
        lambda lazy: Lasso().fit(X, y).score(X, lazy[:, 0]),
    ],
)
def test_what_cannot_stay_lazy_is_refused_unread(call):
    reads = Counter()
    with pytest.raises(TypeError, match=r"\.compute\(\)"):
        call(counted(X, reads))
    assert not reads


def test_weights_with_a_mean_of_one_are_still_weights():
    fit = bh.ols(LAZY, y, weights=np.resize([0.5, 1.5], 600))
    assert fit.summary().weighted
    with pytest.raises(ValueError, match="needs the new rows' weights"):
        fit.interval(X[:1])
    with pytest.raises(ValueError, match="likelihood of a weighted fit needs the rows"):
        _ = fit.aic


def test_selection_frequencies_does_not_lose_the_weights_of_a_lazy_search():
    with pytest.raises(ValueError, match="keeps no weights"):
        bh.selection_frequencies(X, y, bh.lasso_cv(LAZY, y, [0.2], weights=WEIGHTS))
    found = bh.selection_frequencies(X, y, bh.lasso_cv(LAZY, y, [0.2]), subsamples=4)
    right = bh.selection_frequencies(X, y, 0.2, subsamples=4)
    assert found.by_variable == right.by_variable
