"""Time betahat and its peers in one run, and record what the Speed page shows.

    pip install -e ".[bench]"
    python scripts/benchmarks/speed.py

It takes about 20 minutes, and wants an otherwise idle machine. Given words, it runs only
the tasks whose description has them all, prints the timings and records nothing. The word
`everyday` runs the calls of `everyday.py`.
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
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits
from tqdm import tqdm

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import everyday, larger_than_memory
from benchmarks.routes import Case, Route
from benchmarks.tasks import Task, growth_tasks, main_tasks, variant_tasks

RESULTS = Path(__file__).parent / "results" / "speed.jsonl"  # the setting, then a line a run
SEEDS = 0, 1, 2
GOAL = 1e-6
ROUNDS, TURN, BUDGET = 12, 0.08, 1.5  # the last two in seconds, for each call
LIBRARIES = "numpy", "scipy", "scikit-learn", "python-glmnet", "celer", "dask"
START_UP = {
    "numpy": "import numpy",
    "betahat": "import numpy, betahat",
    "first_fit": "import betahat; betahat.lasso([0, 1, 2], [1, 3, 4], 0.1)",
}
Result = TypeVar("Result")
Row = dict[str, Any]


def timed(call: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def best_times(calls: Sequence[Callable[[], object]], firsts: Sequence[float]) -> list[float]:
    """The least time of each call. They take turns, so a slow spell of the machine hits all."""
    times = [[first] for first in firsts]
    for _ in range(ROUNDS):
        for call, taken in zip(calls, times, strict=True):
            until = min(sum(taken) + TURN, BUDGET)
            while sum(taken) < until:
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


def run_task(task: Task, seed: int) -> Row:
    case, routes = task.make(seed), [Route("betahat", "", task.ours), *task.peers]
    yardsticks: dict[str, Callable[[], object]] = {}
    if task.usual is not None:
        yardsticks["usual_seconds"] = partial(task.ours, task.usual(seed), None)
    elif task.workload == "tall":
        yardsticks["gram_seconds"] = lambda: case.X.T @ case.X
    with threadpool_limits(task.threads):
        tried = [try_route(task, case, route) for route in routes]
        calls = [
            partial(r.run, case, row["tolerance"]) for r, row in zip(routes, tried, strict=True)
        ]
        firsts = [row["seconds"] for row in tried] + [timed(y)[0] for y in yardsticks.values()]
        seconds = iter(best_times([*calls, *yardsticks.values()], firsts))
        ours, *peers = (row | {"seconds": next(seconds)} for row in tried)
        return {
            "task": task.name,
            "workload": task.workload,
            "variant": task.variant,
            "seed": seed,
            "ours": ours,
            "peers": peers,
            "memory": extra_memory(task, case),
            "active": int(np.count_nonzero(task.ours(case, None)[1][:, -1])),
        } | dict(zip(yardsticks, seconds, strict=True))


def run_pair(pair: everyday.Pair) -> Row:
    calls = [pair.ours, pair.theirs]
    with threadpool_limits(1):
        ours, theirs = best_times(calls, [timed(call)[0] for call in calls])
    row = {"name": pair.name, "seconds": ours, "yardstick": pair.yardstick, "its_seconds": theirs}
    tqdm.write(str(row))
    return row


def start_up_seconds(statement: str) -> float:
    program = f"import time; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
    # As after an installation, compiled files are kept.
    command, env = [sys.executable, "-c", program], os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return round(min(float(subprocess.check_output(command, env=env)) for _ in range(15)), 4)


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    return (
        f"{os.cpu_count()} cores of {names[0] if names else platform.processor()}, "
        f"{platform.system()}, {blas['internal_api']} {blas['version']}"
    )


def main(words: list[str]) -> None:
    warnings.simplefilter("ignore")  # a peer that stops early shows it in its gap
    runs = [(task, seed) for task in main_tasks() + variant_tasks() for seed in SEEDS]
    runs += [(task, SEEDS[0]) for task in growth_tasks()]
    labels = [f"{task.name}, {task.workload} {task.variant} seed {seed}" for task, seed in runs]
    chosen = [
        run for run in zip(labels, runs, strict=True) if all(word in run[0] for word in words)
    ]
    rows = []
    for label, (task, seed) in (progress := tqdm(chosen)):
        progress.set_description(label)
        rows.append(row := run_task(task, seed))
        timings = (
            "{library} {call} {seconds:.3g} s ({error:.0e})".format(**timing)
            for timing in (row["ours"], *row["peers"])
        )
        progress.write(f"{label}: {'; '.join(timings)}; memory {row['memory']}")
    if words and words != ["everyday"]:
        return
    pairs = [run_pair(pair) for pair in everyday.pairs()]
    if words:
        return
    record = {
        "command": "python scripts/benchmarks/speed.py",
        "hardware": hardware(),
        "versions": {"Python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
        "imports": {name: start_up_seconds(statement) for name, statement in START_UP.items()},
        "everyday": pairs,
        "larger_than_memory": larger_than_memory.measure(),
    }
    RESULTS.write_text("".join(json.dumps(line) + "\n" for line in (record, *rows)))


if __name__ == "__main__":
    main(sys.argv[1:])
