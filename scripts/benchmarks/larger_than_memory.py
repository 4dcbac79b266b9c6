"""Fit a Dask array several times larger than the memory of the cluster that holds its blocks."""

import argparse
import json
import time
from collections.abc import Callable
from typing import Any, TypeVar

import dask
import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import betahat as bh

Result = TypeVar("Result")

MULTIPLE = 4.0
WORKERS = 2
WORKER_BYTES = 300_000_000
BLOCK_ROWS = 25_000
COLUMNS = 50
OFFSET = 1e9  # of the first column, like a timestamp


def measure(multiple: float = MULTIPLE) -> dict[str, float]:
    """Fit data this many times the workers' combined limit. Nothing may spill to disk."""
    rows = int(multiple * WORKERS * WORKER_BYTES / (8 * COLUMNS))
    rng = da.random.default_rng(0)
    truth = np.where(np.arange(COLUMNS) < 5, 1.0, 0.0)
    noise = rng.uniform(-1, 1, (rows, COLUMNS + 1), chunks=(BLOCK_ROWS, -1))
    X = noise[:, :-1] + OFFSET * (np.arange(COLUMNS) == 0)
    y = (noise * np.append(truth, 1.0)).sum(axis=1)
    in_memory = {
        "distributed.worker.memory.target": False,
        "distributed.worker.memory.spill": False,
        "distributed.worker.memory.pause": False,  # with nothing to spill, it would never resume
        "distributed.scheduler.allowed-failures": 0,  # a restart would hide a worker's peak
    }
    with (
        dask.config.set(in_memory),
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            memory_limit=WORKER_BYTES,
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        Client(cluster) as client,
    ):
        _, generating = _timed(lambda: dask.compute(X.sum(), y.sum()))
        fit, least_squares = _timed(lambda: bh.ols(X, y))
        _, validating = _timed(lambda: bh.lasso_cv(X, y, folds=10))
        peak = max(client.run(_peak_memory).values())
    return {
        "rows": rows,
        "columns": COLUMNS,
        "data_bytes": X.nbytes,
        "workers": WORKERS,
        "worker_limit_bytes": WORKER_BYTES,
        "worker_peak_bytes": peak,
        "generate_seconds": generating,
        "ols_seconds": least_squares,
        "lasso_cv_seconds": validating,
        # Each coefficient's standard error is close to 1/√n, so this should be about 2 or 3.
        "worst_error_in_standard_errors": float(np.abs(fit.coef - truth).max() * np.sqrt(rows)),
    }


def _timed(run: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return run(), time.perf_counter() - start


def _peak_memory(dask_worker: Any) -> int:
    """The most resident memory that the worker's monitor has seen, sampling twice a second."""
    return int(max(dask_worker.monitor.quantities["memory"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--multiple", type=float, default=MULTIPLE, help="of the workers' memory")
    print(json.dumps(measure(parser.parse_args().multiple), indent=2))
