"""Time betahat and its peers, and record what the Speed page shows.

    pip install -e ".[bench]"    # and R with glmnet: on Debian, r-cran-glmnet
    python scripts/benchmarks/speed.py

It takes about 15 minutes. Given words, it runs only the rows whose label has them all, and keeps
the others as they were recorded. The labels begin with `table`, `task`, `everyday` or `setting`.
"""

import json
import os
import platform
import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

sys.path.insert(0, str(Path(__file__).parents[1]))

import betahat as bh
from benchmarks import everyday, in_r, record, tables
from benchmarks.record import Row
from benchmarks.routes import Case, Route
from benchmarks.tasks import Task, growth_tasks, main_tasks, variant_tasks

SEEDS = 0, 1, 2
LONG = 1  # seconds, of all a task's routes together, past which one seed must do
GOAL = 1e-6
ROUNDS = 10
TURN, BUDGET, PAIR_BUDGET = 0.05, 0.4, 1.5  # seconds, for each call
LIBRARIES = "numpy", "scipy", "scikit-learn", "celer", "dask"
START_UP = {
    "numpy": "import numpy",
    "betahat": "import numpy, betahat",
    "first_fit": "import betahat; betahat.lasso([0, 1, 2], [1, 3, 4], 0.1)",
}


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """Its CPU time, which other work on the machine disturbs far less than the clock's."""
    start = time.process_time()
    result = call()
    return result if isinstance(result, in_r.Timed) else (time.process_time() - start, result)


def best_times(
    calls: Sequence[Callable[[], object]], firsts: Sequence[float], budget: float = BUDGET
) -> list[float]:
    """The least time of each call. They take turns, so a slow spell of the machine hits all."""
    times = [[first] for first in firsts]
    for _ in range(ROUNDS):
        for call, taken in zip(calls, times, strict=True):
            until = time.monotonic() + TURN
            while sum(taken) < budget and time.monotonic() < until:
                taken.append(timed(call)[0])
    return [float(f"{min(taken):.4g}") for taken in times]


def try_route(task: Task, case: Case, route: Route) -> Row:
    """Find the loosest of a route's tolerances that reaches the goal, or else the tightest."""
    for tolerance in route.tolerances:
        seconds, answer = timed(partial(route.run, case, tolerance))
        if (error := task.error(case, answer)) <= GOAL:
            break
    return {
        "library": route.library,
        "call": route.call,
        "tolerance": tolerance,
        "seconds": seconds,
        "error": float(f"{error:.2g}"),
        "rival": route.counted and error <= GOAL,
    }


def extra_memory(task: Task, case: Case) -> float:
    """Our peak allocation beyond the answer, as a multiple of the dense input."""
    tracemalloc.start()
    task.ours(case, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    rows, columns = map(int, case.X.shape)
    return round(max(peak - 8 * columns * len(case.lams), 0) / (8 * rows * columns), 3)


def run_task(task: Task) -> Row:
    runs = [run_seed(task, SEEDS[0])]
    if task.peers and sum(peer["seconds"] for peer in runs[0]["peers"]) < LONG:
        runs += [run_seed(task, seed) for seed in SEEDS[1:]]
    return {"task": task.name, "workload": task.workload, "variant": task.variant, "runs": runs}


def run_seed(task: Task, seed: int) -> Row:
    case, routes = task.make(seed), [Route("betahat", "", task.ours), *task.peers]
    yardsticks: dict[str, Callable[[], object]] = {}
    if task.usual is not None:
        yardsticks["usual_seconds"] = partial(task.ours, task.usual(seed), None)
    elif task.workload == "tall":
        yardsticks["gram_seconds"] = lambda: case.X.T @ case.X
    tried = [try_route(task, case, route) for route in routes]
    calls = [partial(r.run, case, row["tolerance"]) for r, row in zip(routes, tried, strict=True)]
    firsts = [row["seconds"] for row in tried] + [timed(y)[0] for y in yardsticks.values()]
    seconds = iter(best_times([*calls, *yardsticks.values()], firsts))
    ours, *peers = (row | {"seconds": next(seconds)} for row in tried)
    return {
        "ours": ours,
        "peers": peers,
        "memory": extra_memory(task, case),
        "active": int(np.count_nonzero(task.ours(case, None)[1][:, -1])),
    } | dict(zip(yardsticks, seconds, strict=True))


def run_pair(ours: Callable[[], object], theirs: Callable[[], object]) -> Row:
    firsts = [timed(call)[0] for call in (ours, theirs)]
    seconds, its_seconds = best_times([ours, theirs], firsts, PAIR_BUDGET)
    return {"seconds": seconds, "its_seconds": its_seconds}


def run_everyday(name: str) -> Row:
    pair = everyday.PAIRS[name]()
    return {"name": name, "yardstick": pair.yardstick} | run_pair(pair.ours, pair.theirs)


def run_table(name: str, search: str) -> Row:
    """Both at their defaults. We are given the frame, and glmnet its dummies."""
    table = tables.load(name)
    coded = table.coded()
    ours = partial(getattr(bh, search), table.X, table.y, family=table.family, missing="fill")
    theirs = partial(in_r.cv_glmnet, coded, table.y, table.family, float(search == "lasso_cv"))
    facts = {"table": name, "search": search, "family": table.family, "shape": coded.shape}
    return facts | run_pair(ours, theirs)


def start_up_seconds(statement: str) -> float:
    program = f"import time; t = time.process_time(); {statement}; print(time.process_time() - t)"
    # As after an installation, compiled files are kept.
    command, env = (
        [sys.executable, "-c", program],
        os.environ | {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"},
    )
    return round(min(float(subprocess.check_output(command, env=env)) for _ in range(15)), 4)


def run_larger_than_memory() -> Row:
    """As a program of its own, since each worker imports whatever the main program does."""
    program = Path(__file__).with_name("larger_than_memory.py")
    return dict(json.loads(subprocess.check_output([sys.executable, program])))


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    blas: Any = np.show_config(mode="dicts")["Build Dependencies"]["blas"]
    return (
        f"{os.cpu_count()} cores of {names[0] if names else platform.processor()}, "
        f"{platform.system()}, {blas['name'].removeprefix('scipy-')} {blas['version']}"
    )


def setting() -> Row:
    versions = {"Python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
    return {"hardware": hardware(), "versions": versions | in_r.versions()}


def measurements() -> dict[str, Callable[[], Row]]:
    """What makes each row of the record, by its label."""
    rows: dict[str, Callable[[], Row]] = {"setting: machine": setting}
    for name, search in product(tables.NAMES, ("lasso_cv", "ridge_cv")):
        rows[f"table: {name}, {search}"] = partial(run_table, name, search)
    for task in main_tasks() + variant_tasks() + growth_tasks():
        rows[f"task: {task.name}, {task.workload} {task.variant}".strip()] = partial(run_task, task)
    rows |= {f"everyday: {name}": partial(run_everyday, name) for name in everyday.PAIRS}
    rows["setting: imports"] = lambda: {name: start_up_seconds(at) for name, at in START_UP.items()}
    rows["setting: larger than memory"] = run_larger_than_memory
    return rows


def main(words: list[str]) -> None:
    warnings.simplefilter("ignore")  # a peer that stops early shows it in its gap
    known, rows = measurements(), record.load()
    if words and (machine := rows.get("setting: machine")) and machine | setting() != machine:
        sys.exit("The machine or a library differs from the record's, so run everything.")
    for label in tqdm([label for label in known if all(word in label for word in words)]):
        with threadpool_limits(1):
            rows[label] = {"label": label} | known[label]()
        tqdm.write(str(rows[label]))
        record.save([rows[label] for label in known if label in rows])


if __name__ == "__main__":
    main(sys.argv[1:])
