"""Follow a path of penalties with a family's deviance, for all the rows or for several folds.

The points come from `lockstep`. The careful `iteration` certifies every fit to all the rows.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from betahat._base import Array
from betahat._solvers.degrees_of_freedom import hat_trace, hat_traces
from betahat._solvers.lasso.copies import Copies, find_copies
from betahat._solvers.lasso.least_norm import least_norm
from betahat._solvers.newton.iteration import Iterate, minimise, reweighted
from betahat._solvers.newton.lockstep import Lockstep
from betahat._solvers.newton.loss import Loss
from betahat._solvers.newton.ties import doubtful_folds, shorten_fold
from betahat._solvers.path import LONGEST, follow_path
from betahat._solvers.problem import Batch, Problem, Solution, Start

BATCH_ENTRIES = 2**22  # of the residuals of a batch of penalties


def solve_newton(
    problem: Problem, loss: Loss, penalties: Array, start: Start, count_dfs: bool
) -> Iterator[tuple[Solution, Array]]:
    """Some solutions at a time, and their coordinates in the free basis.

    There is a row for each penalty, or with folds, for each fold at each penalty. `problem.y` is
    the residual when every penalised coefficient is zero.
    """
    has_l1 = bool(problem.l1.any())
    copies = find_copies(problem) if has_l1 else Copies(problem)
    problem, start = copies.merged, replace(start, coef=np.array([*map(copies.merge, start.coef)]))
    if has_l1 and problem.route.screens:
        fitted = start.free @ loss.free_basis.T + problem.design.times(start.coef)
        solve = partial(_solve_batch, loss, count_dfs)
        for batch in follow_path(problem, penalties, start, loss.derivatives(fitted)[0], solve):
            yield copies.share(batch.solution), batch.free
        return
    longest = min(max(BATCH_ENTRIES // len(loss.y), 1), LONGEST)
    lockstep = Lockstep(problem, loss, penalties, start)
    doubtful = doubtful_folds(problem, loss, lockstep.design)
    for part in np.split(penalties, range(longest, len(penalties), longest)):
        points = lockstep.advance(len(part))
        solution, free = _finish(problem, loss, part, points, count_dfs, doubtful)
        yield copies.share(solution), free


def _solve_batch(
    loss: Loss, count_dfs: bool, problem: Problem, penalties: Array, start: Start
) -> Batch:
    lockstep, fits = Lockstep(problem, loss, penalties, start), len(start.coef)
    points = lockstep.advance(len(penalties))
    doubtful = doubtful_folds(problem, loss, lockstep.design)
    solution, free = _finish(problem, loss, penalties, points, count_dfs, doubtful)
    fitted = free @ loss.free_basis.T + problem.design.times(solution.coefs)
    residuals, _ = loss.derivatives(fitted.reshape(len(penalties), fits, -1))
    last = points[-1, :, free.shape[1] :]
    kept = np.flatnonzero(last.any(axis=0))
    return Batch(solution, residuals, kept, Start(penalties[-1], last[:, kept], free[-fits:]), free)


def _finish(
    problem: Problem,
    loss: Loss,
    penalties: Array,
    points: Array,
    count_dfs: bool,
    doubtful: list[int],
) -> tuple[Solution, Array]:
    """The solution, and its coordinates in the free basis."""
    if loss.counts.ndim == 1:
        solution = _certify(problem, loss, penalties, points[:, 0], count_dfs)
        return solution, points[:, 0, : loss.free_basis.shape[1]]
    for fold in doubtful:
        shorten_fold(problem, loss, penalties, points, fold)
    free, coefs = np.split(np.concatenate(points), [loss.free_basis.shape[1]], axis=1)
    return Solution.of(penalties.repeat(len(loss.counts)), np.arange(coefs.shape[1]), coefs), free


def _certify(
    problem: Problem, loss: Loss, penalties: Array, points: Array, count_dfs: bool
) -> Solution:
    """Points that are not optimal are mended in place."""
    found = Iterate(problem, loss, penalties[:, None], points)
    if not found.optimal.all():
        for i in np.flatnonzero(~found.optimal).tolist():
            guess = Iterate(problem, loss, penalties[i], points[i])
            points[i] = minimise(problem, loss, guess).point
        found = Iterate(problem, loss, penalties[:, None], points)
    solution = Solution.of(penalties, np.arange(len(problem.norms)), found.coef, gaps=found.gap)
    if not problem.mix:
        coefs, dfs = least_norm(problem, penalties, found.coef, found.correlations, False)
        solution = replace(solution, coefs=coefs, dfs=dfs)
    elif count_dfs:
        solution = replace(solution, dfs=_hat_traces(problem, loss, solution, found.curvature))
    return solution


def _hat_traces(problem: Problem, loss: Loss, solution: Solution, curvatures: Array) -> Array:
    if not problem.route.locksteps:
        models = (reweighted(problem, loss, curvature)[0] for curvature in curvatures)
        return np.hstack([hat_traces(at, solution[i : i + 1]) for i, at in enumerate(models)])
    design, _ = problem.design.beside(loss.free_basis, np.ones(len(problem.norms)))
    traces, free = np.empty(len(solution)), np.zeros(loss.free_basis.shape[1])
    for i, penalty in enumerate(solution.penalties):
        active = np.flatnonzero(np.append(free + 1, solution.coefs[i]))
        used = design if len(active) == design.shape[1] else design.take(active)
        ridge = np.append(free, penalty * problem.mix * problem.l2)[active]
        traces[i] = hat_trace(used.weighted_gram(curvatures[i]), ridge) - len(free)
    return traces
