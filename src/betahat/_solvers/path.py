"""The one loop along a path of ℓ₁ penalties, for any loss. It is given its inner solver.

The path is taken in batches of penalties. For each, the columns' correlations with the residual
are extrapolated to guess which will enter, as in the strong rules (Tibshirani et al., 2012). The
batch is solved on that working set, and the rest are checked; if any should have entered, they join
and the batch is solved again. Several fits, such as folds, may share the working set.

A column stays out at penalty t if |x_jᵀθ| ≤ l1[j], where θ is the residual divided by t. Along a
batch θ keeps close to a straight line. So the correlations at the two ends, with Cauchy–Schwarz for
the distance from the line, clear nearly every column with certainty and without a product. It is a
safe rule, as in El Ghaoui, Viallon and Rabbani (2012).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from betahat._base import Array, Index
from betahat._solvers.lasso.optimality import TIED
from betahat._solvers.problem import Batch, Problem, Start

# A batch ends at the first of these fractions of its penalty at which few columns should enter.
STRIDES = 0.04, 0.15, 0.36, 0.6, 0.78
ENTRANTS = 25  # what counts as few, since a wrong guess repeats the whole batch
ENTRANTS_FOR_ONE = 90  # a single penalty is cheap to repeat
LONGEST = 25  # penalties in a batch
SPARE = 36  # columns beyond those that are expected; a quarter as many more for each further fit
CHEAP_FROM = 300  # where the solver iterates, every two active columns past this many add a spare


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """A point of the path at which every column's correlation is known; one row a fit."""

    penalty: float
    dual: Array  # θ
    ratios: Array  # of each correlation to its bound: x_jᵀθ / l1[j]


def follow_path(
    problem: Problem,
    penalties: Array,
    start: Start,
    residuals: Array,
    solve: Callable[[Problem, Array, Start], Batch],
) -> Iterator[Batch]:
    """The descending penalties, a batch at a time. `residuals` are at the start, one row a fit."""
    fits, kept = len(residuals), _in_use(start.coef)
    l1 = np.atleast_2d(problem.of_folds(slice(None)).l1)
    trend = problem.design.correlate(residuals) / l1
    top = start.penalty if kept.size else max(float(problem.strength(trend).max()), penalties[0])
    here = Checkpoint(top, residuals / top, trend / top)
    start = replace(start, penalty=top, coef=start.coef[..., kept])
    while len(penalties):
        active = kept[_in_use(start.coef)]
        stops, priority = _plan(problem, here, trend, penalties, active)
        iterates = problem.route.iterates and not start.was_direct
        spare = SPARE * (fits + 3) // 4 + iterates * max(len(active) - CHEAP_FROM, 0) // 2
        columns = _grow(kept, active, priority, spare)
        while True:
            zeros = np.zeros((*start.coef.shape[:-1], len(columns) - len(kept)))
            padded = replace(start, coef=np.concatenate([start.coef, zeros], axis=-1))
            batch = solve(problem.take(columns), stops, padded)
            duals = batch.residuals.reshape(len(stops), fits, -1) / stops[:, None, None]
            ratios = problem.design.correlate(duals[-1]) / l1
            there = Checkpoint(float(stops[-1]), duals[-1], ratios)
            if not (missed := _violators(problem, l1, columns, duals, here, there)).size:
                break
            priority = problem.strength(there.ratios).max(axis=0)
            priority[missed] += 1
            columns = _grow(columns, columns, priority, SPARE)
        if stops[0] == penalties[0]:  # or it was only a stop on the way
            yield replace(batch, solution=batch.solution.renumbered(columns))
            penalties = penalties[len(stops) :]
        # While the active set holds, the ratios are linear in 1/t. A tiny step shows only noise.
        if there.penalty < (1 - 1e-6) * here.penalty:
            trend = (there.ratios - here.ratios) / (1 / there.penalty - 1 / here.penalty)
        here, kept, start = there, columns[batch.kept], batch.then


def _in_use(coefs: Array) -> Index:
    return np.flatnonzero(np.atleast_2d(coefs).any(axis=0))


def _plan(
    problem: Problem, here: Checkpoint, trend: Array, penalties: Array, active: Index
) -> tuple[Array, Array]:
    """The next batch of penalties, and the expected size of each column's ratio at its end."""
    for stride in STRIDES:
        count = np.count_nonzero(penalties[:LONGEST] >= stride * here.penalty)
        # Where the penalties are far apart, stop on the way, so that the guess stays good.
        stops = penalties[:count] if count else np.array([stride * here.penalty])
        expected = problem.strength(here.ratios + (1 / stops[-1] - 1 / here.penalty) * trend)
        expected[:, active] = 0
        few = ENTRANTS if count > 1 else ENTRANTS_FOR_ONE
        if np.count_nonzero(expected > 1) <= (few + len(active) // 4) * len(expected):
            break
    return stops, expected.max(axis=0)


def _grow(columns: Index, settled: Index, priority: Array, spare: int) -> Index:
    """Append the unsettled columns of highest priority: those over 1, and some to spare."""
    priority[settled] = -1
    expected = min(int(np.count_nonzero(priority > 1)), SPARE + len(settled))
    count = min(spare + 3 * expected // 2, len(priority))
    chosen = np.zeros(len(priority), dtype=bool)
    chosen[np.argpartition(priority, -count)[-count:]] = True
    chosen[columns] = False
    return np.concatenate([columns, np.flatnonzero(chosen)])


def _violators(
    problem: Problem, l1: Array, inside: Index, duals: Array, first: Checkpoint, last: Checkpoint
) -> Index:
    """The columns outside the working set that enter, or are tied, at one of these duals."""
    line, away = last.dual - first.dual, duals - first.dual
    along = np.vecdot(away, line) / (np.vecdot(line, line) + 1e-300)
    away -= along.clip(0, 1)[..., None] * line
    radius = np.sqrt(np.vecdot(away, away).max())
    largest = np.maximum(problem.strength(first.ratios), problem.strength(last.ratios))
    largest = (largest + radius * problem.norms / l1).max(axis=0)
    largest[inside] = 0
    doubtful, rows = np.flatnonzero(largest >= TIED), np.concatenate(duals)
    if len(doubtful) > len(largest) / 2:
        correlations = problem.design.correlate(rows)[:, doubtful]
    else:
        correlations = problem.design.take(doubtful).correlate(rows)
    strongest = problem.strength(correlations).reshape(*duals.shape[:2], len(doubtful)).max(axis=0)
    return np.extract((strongest >= TIED * l1[:, doubtful]).any(axis=0), doubtful)
