"""Give each fold of a lasso its solution of least norm, as a fit to its rows alone would have.

Columns that are dependent on a fold's training rows, such as rare dummies, may differ on its test
rows. Left to rounding, the choice among equal solutions would then change the score.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from betahat._base import Array
from betahat._design.interface import Design
from betahat._linalg import lapack
from betahat._linalg.triangular import well_conditioned
from betahat._solvers.lasso.least_norm import shorten, tied_signs
from betahat._solvers.newton.iteration import Iterate, reweighted
from betahat._solvers.newton.loss import Loss
from betahat._solvers.problem import Problem

SAMPLE = 16  # rows: a column is discrete if it has at most half as many values in them


def doubtful_folds(problem: Problem, loss: Loss, design: Design) -> list[int]:
    """Those that may have several solutions. `design` has the free basis, and unit columns."""
    if loss.counts.ndim == 1 or problem.mix:
        return []
    # With continuous columns, a lasso's solution is unique (Tibshirani, 2013).
    sample = design.dense(slice(SAMPLE)) / loss.root[:SAMPLE, None]
    changes = np.diff(np.sort(sample, axis=0), axis=0) > 1e-9
    if np.count_nonzero(changes.sum(axis=0)[loss.free_basis.shape[1] :] < SAMPLE / 2) < 2:
        return []
    (rows, width), folds = design.shape, len(loss.counts)
    if width >= rows or folds == 1:  # a lone fit may be scored on rows that are not here
        return list(range(folds))
    # A dependence that holds on every row changes no prediction.
    whole, *grams = design.weighted_grams(np.vstack([np.ones(rows), loss.counts]), None)
    least = 1e-6 * whole - 1e-12 * np.eye(width)
    return [fold for fold, gram in enumerate(grams) if not well_conditioned(gram - least, 0.0)]


def shorten_fold(problem: Problem, loss: Loss, penalties: Array, points: Array, fold: int) -> None:
    """In place. The points are by penalty, and then by fold."""
    problem, loss = problem.of_folds(fold), replace(loss, counts=loss.counts[fold])
    found = Iterate(problem, loss, penalties[:, None], points[:, fold])
    # A tied column misses its bound by about as much as the active ones miss theirs.
    missed = np.abs(np.abs(found.correlations) / (found.penalty * problem.l1) - 1)
    margin = 1 + 20 * missed.max(axis=1, where=found.coef != 0, initial=0, keepdims=True)
    signs = tied_signs(problem, penalties, found.coef, found.correlations * margin)
    if len(columns := np.flatnonzero(signs.any(axis=0))) > 1:
        tied, shortest = problem.take(columns), found.coef[:, columns]
        own, Q, R = reweighted(tied, loss, loss.counts)
        shorten(own, shortest, signs[:, columns], np.arange(len(penalties)))
        moved = tied.design.times(shortest - found.coef[:, columns]) * np.sqrt(loss.counts)
        found.free[:] -= lapack.solve(R, (moved @ Q).T).T
        found.coef[:, columns] = shortest
