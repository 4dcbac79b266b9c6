"""The tables and the figure of the Speed page, from the benchmark's recorded run."""

import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean, median

from _page import FAINT, INK, LASSO, LIBRARIES, MUTED, PAPER, RIDGE, figure, table, value

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks import record
from benchmarks.record import Row as Run
from benchmarks.record import fastest, gain, times

PEERS = ("scikit-learn", "glmnet", "celer")
RESPONSES = {"gaussian": "number", "binomial": "yes/no", "poisson": "count"}

recorded = record.load()
runs = {(at["task"], at["workload"], at["variant"]): at["runs"] for at in record.of_kind("task")}
main = {key[:2]: seeds for key, seeds in runs.items() if not key[2]}
paths = {workload: seeds for (task, workload), seeds in main.items() if task == "Lasso path"}


def median_time(timings: Iterable[Run]) -> float:
    return median(float(timing["seconds"]) for timing in timings)


def duration(timings: Iterable[Run]) -> str:
    seconds = median_time(timings)
    return f"{seconds:.3g}&nbsp;s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g}&nbsp;ms"


def error(timings: Iterable[Run]) -> str:
    return f"{max(timing['error'] for timing in timings):.0e}".replace("e-0", "e-").replace(
        "-", "‑"
    )


def ran(seeds: list[Run], library: str) -> bool:
    return any(peer["library"] == library for peer in seeds[0]["peers"])


def at_defaults(run: Run, library: str) -> Run:
    peers: list[Run] = run["peers"]
    return next(p for p in peers if p["library"] == library and p["call"].endswith("defaults"))


def ratios(seeds: list[Run], peers: Iterable[Run]) -> list[float]:
    return [
        peer["seconds"] / run["ours"]["seconds"] for run, peer in zip(seeds, peers, strict=True)
    ]


def speed_up(seeds: list[Run], peers: Iterable[Run]) -> float:
    """The ratio of the median times, which a reader can check against the times beside it."""
    return median_time(peers) / median_time(run["ours"] for run in seeds)


def describe(peer: Run) -> str:
    call, comma, setting = peer["call"].partition(", ")
    library = "R's" if peer["library"] == call else peer["library"]
    return f"{library} `{call}`{comma}{setting}"


def against_fastest(seeds: list[Run]) -> list[str]:
    peers, ours = [fastest(run) for run in seeds], [run["ours"] for run in seeds]
    gains = ratios(seeds, peers)
    calls = dict.fromkeys(describe(peer) for peer in peers)
    spread = f"**{times(speed_up(seeds, peers))}×**"
    if len(seeds) > 1:
        spread += f"<br>{times(min(gains))}–{times(max(gains))}"
    return [spread, f"{duration(ours)}<br>{error(ours)}", "<br>".join([duration(peers), *calls])]


def beside(pair: Run) -> list[str]:
    return [duration([pair]), duration([{"seconds": pair["its_seconds"]}])]


searches = record.of_kind("table")
real = list(zip(searches[::2], searches[1::2], strict=True))  # the lasso's, and ridge's
table(
    "real",
    ["Table", "`lasso_cv`", "`ridge_cv`"],
    [
        [
            "{table}<br>{shape[0]:,}&nbsp;×&nbsp;{shape[1]:,}, ".format(**pair[0])
            + RESPONSES[pair[0]["family"]],
            *(f"**{times(gain(at))}×**<br>{' / '.join(beside(at))}" for at in pair),
        ]
        for pair in real
    ],
)
with figure("real", height=5.2) as ax:
    for side, (name, colour, marker) in enumerate([("lasso", LASSO, "o"), ("ridge", RIDGE, "s")]):
        gains = [gain(pair[side]) for pair in real]
        heights = [row + 0.3 * side - 0.15 for row in range(len(real))]
        ax.plot(gains, heights, marker, color=colour, ms=5, label=name)
    ax.axvline(1, color=INK, lw=1)
    ax.set_xscale("log")
    ax.set_xticks([0.3, 1, 3, 10], ["0.3×", "glmnet", "3×", "10×"])
    names = [f"{at['table']} ({RESPONSES[at['family']]})" for at, _ in real]
    ax.set_yticks(range(len(real)), names)
    ax.set(ylim=(len(real) - 0.5, -0.5), xlabel="betahat's speed, as a multiple of glmnet's")
    ax.tick_params(which="minor", length=0, labelbottom=False)
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
for name, is_squared in ("squared", True), ("families", False):
    gains = [gain(at) for at in searches if (at["family"] == "gaussian") == is_squared]
    value(name, times(geometric_mean(gains)))
value("tables", f"{len(real)}")
value("searches", f"{len(searches)}")
value("slower", f"{len(record.losses())}")

COMPARISON = ["Speed-up", "betahat", "Fastest peer"]
table(
    "tasks",
    ["Task", *COMPARISON],
    [
        [f"{task}<br>`{workload}`", *against_fastest(seeds)]
        for (task, workload), seeds in main.items()
    ],
)
table(
    "variants",
    ["Task", *COMPARISON],
    [
        [f"{task}<br>`{workload}`, {variant}".removesuffix(", as it is"), *against_fastest(seeds)]
        for (task, workload, variant), seeds in runs.items()
        if variant not in ("", "tenfold")
    ],
)
for name, choose in (("equal", fastest), ("defaults", at_defaults)):
    rows = []
    for workload, seeds in paths.items():
        columns = [[run["ours"] for run in seeds]]
        columns += [[choose(run, name) for run in seeds if ran(seeds, name)] for name in PEERS]
        cells = (f"{duration(column)}<br>{error(column)}" if column else "–" for column in columns)
        rows.append([f"`{workload}`", *cells])
    table(name, ["Workload", "betahat", *PEERS], rows)

losses = []
for (task, workload, variant), seeds in runs.items():
    for peers in zip(*(run["peers"] for run in seeds), strict=True):
        if (ratio := median(ratios(seeds, peers))) < 1:
            where = f"{task}, `{workload}`, {variant}".removesuffix("as it is").removesuffix(", ")
            losses.append([where, describe(peers[0]), f"{1 / ratio:.2f}×", error(peers)])
table("losses", ["Task", "Peer", "Faster by", "Its gap"], losses)

table(
    "everyday",
    ["Call", "Time", "Beside", "Its time"],
    [
        [at["name"], beside(at)[0], at["yardstick"], beside(at)[1]]
        for at in record.of_kind("everyday")
    ],
)

growth = []
for (task, workload, variant), (large, *_) in runs.items():
    if variant == "tenfold":
        usual = main[task, workload][0]
        longer = large["ours"]["seconds"] / large["usual_seconds"]
        memory = [f"{run['memory']:.2f}" for run in (usual, large)]
        growth.append([f"{task}, `{workload}`", f"{longer:.1f}×", *memory])
table("growth", ["Task", "Time grows", "Memory", "Memory, tenfold"], growth)

with figure("paths", height=3.8) as ax:
    for height, seeds in enumerate(paths.values()):
        for shift, library in enumerate(PEERS, start=-1):
            if not ran(seeds, library):
                continue
            colour, marker = LIBRARIES[library]
            loose, tight = (
                speed_up(seeds, (choose(run, library) for run in seeds))
                for choose in (at_defaults, fastest)
            )
            y, label = height + 0.24 * shift, None if height else library
            ax.plot([loose, tight], [y, y], color=colour, lw=1, alpha=0.5)
            ax.plot(loose, y, marker, color=colour, mfc=PAPER, ms=5)
            ax.plot(tight, y, marker, color=colour, ms=5, label=label)
        ax.axhline(height + 0.5, color=FAINT, lw=0.6)
    ax.axvline(1, color=INK, lw=1)
    ax.set_xscale("log")
    ax.set_xticks([1, 10, 100, 1000], ["betahat", "10×", "100×", "1000×"])
    ax.set_yticks(range(len(paths)), list(paths))
    ax.set(ylim=(len(paths) - 0.5, -0.5), xlabel="Time, as a multiple of betahat's")
    ax.tick_params(which="minor", color=MUTED, length=0)
    ax.grid(False, axis="y")
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)

tall = paths["tall"]
loops = [
    next(p for p in run["peers"] if "loop" in p["call"]) for run in main["10-fold lasso", "wide"]
]
setting, streamed = recorded["setting: machine"], recorded["setting: larger than memory"]
value("gram", f"{median(run['ours']['seconds'] / run['gram_seconds'] for run in tall):.2f}")
value("loop", f"{speed_up(main['10-fold lasso', 'wide'], loops):.1f}")
value(
    "support", f"{median(run['active'] for run in runs['Lasso path', 'large_support', 'as it is'])}"
)
memory, hungriest = max(
    (run["memory"], key)
    for key, seeds in runs.items()
    for run in seeds
    if key[1] not in ("small", "polynomial")
)
value("most_memory", f"{memory:.1f}")
value("hungriest", ", ".join(hungriest).lower().removesuffix("as it is").rstrip(", "))
value("hardware", setting["hardware"])
value("versions", ", ".join(f"{name} {number}" for name, number in setting["versions"].items()))
for module in "numpy", "betahat", "first_fit":
    value(f"import_{module}", f"{recorded['setting: imports'][module] * 1e3:.0f}")
value("streamed_rows", f"{streamed['rows']:,}")
value("streamed_columns", f"{streamed['columns']}")
value("streamed_gb", f"{streamed['data_bytes'] / 1e9:.1f}")
value("workers", f"{streamed['workers']}")
for key in ("worker_limit", "worker_peak"):
    value(key, f"{streamed[f'{key}_bytes'] / 1e6:.0f}")
for key in ("generate", "ols", "lasso_cv"):
    value(f"streamed_{key}", f"{streamed[f'{key}_seconds']:.0f}")
