"""What the plots share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from betahat._base import Array, Index
from betahat._inputs.options import check_count
from betahat.plot._labels import plain


def guide() -> dict[str, Any]:
    """The style of a thin line of reference."""
    return {"color": ink(), "alpha": 0.6, "linewidth": 0.7, "zorder": 1}


def largest(sizes: Array, top: int | None, default: int) -> Index:
    """The columns to show, largest first. Those of size zero are shown only if all columns are."""
    count = default if top is None else check_count("top", top, 1)
    order = np.argsort(-sizes, kind="stable")
    return order if len(order) <= count else order[: min(count, np.count_nonzero(sizes))]


def labels_for(own: Sequence[str], given: Sequence[str] | None) -> list[str]:
    if given is None:
        return [plain(name) for name in own]
    if len(given) != len(own):
        raise ValueError(f"names has {len(given)} labels, but there are {len(own)} columns")
    return [str(name) for name in given]


def expect(result: object, kind: type, description: str) -> None:
    if not isinstance(result, kind):
        raise TypeError(f"this plot needs {description}, but was given {type(result).__name__}")


def axes_or_new(ax: Axes | None) -> Axes:
    if ax is not None:
        return ax
    from matplotlib import pyplot  # only now, since it chooses a backend

    return pyplot.figure(layout="constrained").add_subplot()


def ink() -> ColorType:
    colour: ColorType = rcParams["text.color"]
    return colour
