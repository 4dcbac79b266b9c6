"""The speed benchmark's recorded results, which the Speed page and the README are made from."""

import json
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

Row = dict[str, Any]
FILE = Path(__file__).parent / "results" / "speed.jsonl"  # a row a line, each with its own label
CROWDED = "all_active as it is"


def load() -> dict[str, Row]:
    return {row["label"]: row for row in map(json.loads, FILE.read_text().splitlines())}


def save(rows: list[Row]) -> None:
    FILE.write_text("".join(json.dumps(row) + "\n" for row in rows))


def of_kind(kind: str) -> list[Row]:
    return [row for label, row in load().items() if label.startswith(f"{kind}:")]


def fastest(run: Row, library: str | None = None) -> Row:
    """The quickest route that reached the goal or, if none did, the one that came nearest."""
    tried: list[Row] = [
        peer
        for peer in run["peers"]
        if library in (None, peer["library"]) and not peer["call"].endswith("defaults")
    ]
    rivals = [peer for peer in tried if peer["rival"]]
    return min(rivals or tried, key=lambda peer: peer["seconds" if rivals else "error"])


def gain(pair: Row) -> float:
    return float(pair["its_seconds"] / pair["seconds"])


def losses() -> list[Row]:
    """The searches on real tables that were slower than glmnet's, as far as `times` shows."""
    return [row for row in of_kind("table") if gain(row) < 0.995]


def times(ratio: float) -> str:
    return f"{ratio:.2f}" if ratio < 0.995 else f"{ratio:.1f}" if ratio < 10 else f"{ratio:.0f}"


def _path_gain(workload: str) -> str:
    runs = load()[f"task: Lasso path, {workload}"]["runs"]
    theirs = median(fastest(run)["seconds"] for run in runs)
    return times(theirs / median(run["ours"]["seconds"] for run in runs))


def headline() -> str:
    """The README's sentences about speed. `python -m benchmarks.record` prints them."""
    searches = of_kind("table")
    squared = [gain(row) for row in searches if row["family"] == "gaussian"]
    families = [gain(row) for row in searches if row["family"] != "gaussian"]
    worst = min(searches, key=gain)
    return (
        f"On {len(searches) // 2} real tables, default `lasso_cv` and `ridge_cv` are "
        f"{times(geometric_mean(squared))}× as fast as R's `cv.glmnet` for squared error, and "
        f"{times(geometric_mean(families))}× for yes/no outcomes and counts (geometric means). "
        f"They are slower in {len(losses())} of the {len(searches)} searches; the worst runs at "
        f"{times(gain(worst))}× its speed. Beside the fastest of scikit-learn, glmnet and celer "
        f"at a gap of 10⁻⁶, a lasso path solved to rounding error runs at {_path_gain('wide')}× "
        f"on wide data, {_path_gain('tall')}× on tall data, and {_path_gain(CROWDED)}× "
        "where nearly all of 1,000 columns are active."
    )


if __name__ == "__main__":
    print(headline())
