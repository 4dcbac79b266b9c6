"""Solve a wide problem on a few of its columns at a time.

The path is taken in batches of penalties. For each, the columns' correlations with the residual
are extrapolated to guess which will enter, as in the strong rules (Tibshirani et al., 2012). The
batch is solved on those and the rest are checked; if any should have entered, they join and the
batch is solved again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from betahat._base import Array, Index
from betahat._solvers.lasso.optimality import Certificate
from betahat._solvers.lasso.screening import Checkpoint, checkpoint, violators
from betahat._solvers.problem import Problem, Start

# A batch ends at the first of these fractions of its penalty at which few columns should enter.
STRIDES = 0.04, 0.15, 0.36, 0.6, 0.78
ENTRANTS = 25  # what counts as few, since a wrong guess repeats the whole batch
ENTRANTS_FOR_ONE = 90  # a single penalty is cheap to repeat
LONGEST = 25  # penalties in a batch
SPARE = 36  # columns beyond those that are expected
CHEAP_FROM = 300  # every two active sparse columns past this many add a spare, as those cost little


@dataclass(frozen=True, eq=False)
class Batch:
    """Certified solutions of a problem, one a row, and what the next batch can reuse."""

    problem: Problem
    penalties: Array
    coefs: Array
    certificate: Certificate
    independent: bool  # whether the method keeps its active columns linearly independent
    kept: Index  # the columns to begin with
    cache: Array | None = None  # and their basis or Gram matrix


def follow_path(
    problem: Problem,
    penalties: Array,
    start: Start,
    with_y: Array,
    solve: Callable[[Problem, Array, Start], Batch],
) -> Iterator[tuple[Index, Batch]]:
    """Each working set, with its batch of the descending penalties. `with_y` is Xᵀy."""
    kept = np.flatnonzero(start.coef)
    coef, dense, cache = start.coef[kept], not problem.design.sparse, None
    if kept.size:
        here = checkpoint(problem, start.penalty, problem.y - problem.design.times(start.coef))
    else:
        top = max(float((problem.strength(with_y) / problem.l1).max()), float(penalties[0]))
        here = Checkpoint(top, problem.y / top, with_y / problem.l1 / top)
    trend = here.ratios * here.penalty
    while len(penalties):
        active = kept[coef != 0]
        stops, priority = _plan(problem, here, trend, penalties, active)
        spare = SPARE + (0 if dense else max(len(active) - CHEAP_FROM, 0) // 2)
        columns = _grow(kept, active, priority, spare)
        while True:
            padded = np.concatenate([coef, np.zeros(len(columns) - len(kept))])
            batch = solve(problem.take(columns), stops, Start(here.penalty, padded, dense, cache))
            there = checkpoint(problem, float(stops[-1]), batch.certificate.residuals[-1])
            missed = violators(problem, columns, stops, batch.certificate.residuals, here, there)
            if not missed.size:
                break
            priority = problem.strength(there.ratios)
            priority[missed] += 1
            columns = _grow(columns, columns, priority, SPARE)
        if stops[0] == penalties[0]:  # or it was only a stop on the way
            yield columns, batch
            penalties = penalties[len(stops) :]
        # While the active set holds, the ratios are linear in 1/t. A tiny step shows only noise.
        if there.penalty < (1 - 1e-6) * here.penalty:
            trend = (there.ratios - here.ratios) / (1 / there.penalty - 1 / here.penalty)
        here, dense = there, not batch.problem.design.sparse
        kept, coef, cache = columns[batch.kept], batch.coefs[-1, batch.kept], batch.cache


def _plan(
    problem: Problem, here: Checkpoint, trend: Array, penalties: Array, active: Index
) -> tuple[Array, Array]:
    """The next batch of penalties, and the expected size of each column's ratio at its end."""
    for stride in STRIDES:
        count = np.count_nonzero(penalties[:LONGEST] >= stride * here.penalty)
        # Where the penalties are far apart, stop on the way, so that the guess stays good.
        stops = penalties[:count] if count else np.array([stride * here.penalty])
        expected = problem.strength(here.ratios + (1 / stops[-1] - 1 / here.penalty) * trend)
        expected[active] = 0
        few = ENTRANTS if count > 1 else ENTRANTS_FOR_ONE
        if np.count_nonzero(expected > 1) <= few + len(active) // 4:
            break
    return stops, expected


def _grow(columns: Index, settled: Index, priority: Array, spare: int) -> Index:
    """Append the unsettled columns of highest priority: those over 1, and some to spare."""
    priority[settled] = -1
    expected = min(int(np.count_nonzero(priority > 1)), SPARE + len(settled))
    count = min(spare + 3 * expected // 2, len(priority))
    chosen = np.zeros(len(priority), dtype=bool)
    chosen[np.argpartition(priority, -count)[-count:]] = True
    chosen[columns] = False
    return np.concatenate([columns, np.flatnonzero(chosen)])
