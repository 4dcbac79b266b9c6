"""Direct labels for plots. They are placed at each drawing, so no resizing makes them collide."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import Affine2D, Transform
from matplotlib.typing import ColorType

from betahat._base import Array

LINE = 1.15  # the height of a label, in ems
LONGEST_LABEL = 28  # characters


def label_size() -> float:
    return FontProperties(size=rcParams["legend.fontsize"]).get_size_in_points()


def capacity(ax: Axes) -> int:
    """How many lines of text fit beside the axes."""
    return max(1, int(ax.bbox.height * 72 / ax.figure.dpi / (LINE * label_size())))


def plain(name: str) -> str:
    """A column's name as a label: on one short line, and never read as mathematics."""
    name = " ".join(name.split())
    if len(name) > LONGEST_LABEL:
        name = f"{name[: LONGEST_LABEL // 2]}…{name[1 - LONGEST_LABEL // 2 :]}"
    return name.replace("$", r"\$")


def label_left(ax: Axes, heights: Array, texts: Sequence[str], colours: list[ColorType]) -> None:
    """Label the lines that reach the left edge at these heights."""
    for i, (text, colour) in enumerate(zip(texts, colours, strict=True)):
        ax.annotate(
            text,
            (0, heights[i]),
            (0, 0),
            xycoords=ax.get_yaxis_transform(),
            textcoords=partial(_left_of, ax, heights, i),
            color=colour,
            size=label_size(),
            ha="right",
            va="center",
            annotation_clip=True,
            arrowprops={
                "arrowstyle": "-",
                "color": colour,
                "linewidth": 0.6,
                "relpos": (1, 0.5),
                "patchA": None,
            },
        )


def label_top(ax: Axes, positions: Array, symbols: Sequence[str], width: float) -> None:
    """Put symbols of this width, in ems, inside the top edge and near these positions."""
    for i, symbol in enumerate(symbols):
        ax.annotate(
            symbol,
            (positions[i], 1),
            (0, 0),
            xycoords=ax.get_xaxis_transform(),
            textcoords=partial(_along_top, ax, positions, width, i),
            size=label_size(),
            ha="center",
            va="top",
            annotation_clip=True,
        )


def _left_of(ax: Axes, heights: Array, i: int, renderer: RendererBase) -> Transform:
    em = label_size() * ax.figure.dpi / 72
    wanted = ax.get_yaxis_transform().transform([(1, height) for height in heights])[:, 1]
    placed = _spread(wanted, LINE * em, ax.bbox.y0, ax.bbox.y1)
    return Affine2D().translate(ax.bbox.x0 - 1.5 * em, placed[i])


def _along_top(
    ax: Axes, positions: Array, width: float, i: int, renderer: RendererBase
) -> Transform:
    em = label_size() * ax.figure.dpi / 72
    wanted = ax.get_xaxis_transform().transform([(x, 1) for x in positions])[:, 0]
    placed = _spread(wanted, width * em, ax.bbox.x0, ax.bbox.x1)
    return Affine2D().translate(placed[i], ax.bbox.y1 - 0.3 * em)


def _spread(wanted: Array, gap: float, low: float, high: float) -> Array:
    """Positions in the same order and `gap` apart, with the largest move as small as can be."""
    order = np.argsort(wanted, kind="stable")
    steps = gap * np.arange(len(wanted))
    # Less its steps, a spaced sequence is just one that never falls.
    level = np.clip(wanted[order], low, high) - steps
    level = (np.maximum.accumulate(level) + np.minimum.accumulate(level[::-1])[::-1]) / 2
    placed = np.empty_like(wanted)
    placed[order] = np.clip(level, low + gap / 2, high - gap / 2 - steps[-1]) + steps
    return placed
