"""The quick Newton method: several fits of one design, such as its folds, stepped together.

The gradients are exact, and cost one product for all the fits. A fit that has settled at one
penalty goes on to the next without waiting for the rest, from a guess that is extrapolated. Nothing
here guards against ill-conditioning: what does not settle is left to the careful `iteration`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from betahat._base import Array, ConvergenceError, Mask
from betahat._linalg.extrapolation import lagrange_weights
from betahat._solvers.lasso.optimality import TOLERANCE
from betahat._solvers.newton.hessians import Hessians
from betahat._solvers.newton.iteration import Iterate, minimise
from betahat._solvers.newton.loss import Loss
from betahat._solvers.problem import Problem, Start

STEPS = 30
FOLD_GOAL, GOAL = 2e-7, 1e-13  # errors in η: for a score right to seven digits, and for a fit
FOLD_SLOW, SLOW = 0.15, 0.03  # a Hessian is made afresh when a step is this much of the last
QUICKEST = 0.05  # no step is believed to leave less error than this much of itself,
QUADRATIC = 5  # or than this times its square, if it is Newton's own
NEGLIGIBLE = 3e-9  # a step this short, from a fresh Hessian, leaves only rounding error
SLACK = 1 + TOLERANCE / 4  # on a bound, so that rounding error lets no column in


class Lockstep:
    """It works on the free basis and the columns side by side, each scaled to length 1.

    Each row of `points` is a *lane*: a fold, or else one of the penalties that are solved at once.
    """

    def __init__(self, problem: Problem, loss: Loss, penalties: Array, start: Start) -> None:
        self.problem, self.loss, self.penalties, self.start = problem, loss, penalties, start
        self.are_folds, self.free = loss.counts.ndim > 1, loss.free_basis.shape[1]
        lengths, zeros = np.where(problem.norms, problem.norms, 1.0), np.zeros(self.free)
        self.design, self.loadings = problem.design.beside(loss.free_basis, lengths)
        self.lengths = np.append(zeros + 1, lengths)
        self.l1 = np.append(zeros, problem.l1 / lengths)
        self.l2 = np.append(zeros, problem.mix * problem.l2 / lengths / lengths)
        self.has_signs = problem.has_signs
        self.unsigned = (np.arange(len(self.l1)) < self.free) | (not self.has_signs)
        self.signed = 1.0 - self.unsigned
        self.weights, self.ones = loss.counts * loss.root, np.linalg.norm(loss.root)
        self.is_plain = loss.offset is None and bool((loss.root == 1).all())
        self.at_once = 1 if self.are_folds else min(problem.route.penalties_at_once, len(penalties))
        self.points = self._scaled(np.hstack([start.free, start.coef])).repeat(self.at_once, axis=0)
        self.goal, self.slow = (FOLD_GOAL, FOLD_SLOW) if self.are_folds else (GOAL, SLOW)
        self.sizes = np.full(len(self.points), np.inf)  # of the last steps
        self.hessians = Hessians(self.design, len(self.points))

    def __iter__(self) -> Iterator[Array]:
        """The fits' points at each penalty."""
        # Ridge's path is smooth in log t. The lasso's has kinks, and between them lies between a
        # line in t and, where the outcomes nearly separate, one in log t.
        place, memory = (np.sqrt, 3) if self.has_signs else (np.log, 5)
        count, at_once = len(self.penalties), self.at_once
        # A fit that has finished stays at the last penalty.
        ends = self.start.penalty, self.penalties[-1]
        padded = np.pad(self.penalties, (memory, 2 * at_once), constant_values=ends)
        firsts = np.arange(0, count + at_once, at_once)[:, None]
        behind, ahead = firsts + np.arange(memory), firsts + memory + np.arange(at_once)
        weights = lagrange_weights(place(padded[behind]), place(padded[ahead]))
        lanes = self.points.reshape(-1, at_once, self.points.shape[1])
        trail = np.empty((len(lanes), len(padded), lanes.shape[2]))
        trail[:, :memory] = lanes[:, :1]
        (rounds, tries), given = np.zeros((2, len(lanes)), dtype=np.intp), 0
        patience = STEPS * self.problem.route.locksteps
        while given < count:
            penalties, settled = padded[ahead[rounds]], np.zeros(lanes.shape[:2], dtype=bool)
            if patience:
                with np.errstate(all="ignore"), suppress(ConvergenceError):
                    settled = self._step(penalties.reshape(-1, 1)).reshape(settled.shape)
            tries += 1
            for fit in (tries > patience).nonzero()[0].tolist():
                for lane in np.flatnonzero(~settled[fit]).tolist():
                    guess = trail[fit, behind[rounds[fit], -1]] if patience else lanes[fit, lane]
                    lanes[fit, lane] = self._rescue(fit, penalties[fit, lane], guess)
                settled[fit] = True
            (moving,) = settled.all(axis=1).nonzero()
            if not moving.size:
                continue
            trail[moving[:, None], ahead[rounds[moving]]] = lanes[moving]
            rounds[moving] = now = np.minimum(rounds[moving] + 1, len(firsts) - 1)
            known = trail[moving[:, None], behind[now]]
            guesses = weights[now] @ known
            lanes[moving] = guesses * ((guesses * known[:, -1:] > 0) | self.unsigned)
            tries[moving], self.sizes.reshape(settled.shape)[moving] = 0, np.inf
            while given < min(rounds.min() * at_once, count):
                yield self._unscaled(trail[:, memory + given])
                given += 1

    def _step(self, penalties: Array) -> Mask:
        """Move every lane, and say which have settled."""
        loss, points, hessians = self.loss, self.points, self.hessians
        fitted = self.design.times(points)
        means = loss.family.mean(fitted if self.is_plain else loss.eta(fitted))
        residuals = np.subtract(loss.y, means, out=fitted)
        residuals *= self.weights
        correlations = self.design.correlate(residuals)
        ridge = penalties * self.l2
        descents = gradients = correlations - ridge * points if self.problem.mix else correlations
        excess, signs = np.ones(points.shape), None
        if self.has_signs:
            bounds, held = penalties * self.l1, (points != 0) | self.unsigned
            excess = np.where(held, np.inf, self.problem.strength(gradients) - bounds * SLACK)
            signs = np.copysign(self.signed, np.where(points, points, gradients))
            descents = (gradients - bounds * signs) * (excess > 0)
        live = excess > 0
        fresh, stiffest = hessians.review(points, correlations, live), np.zeros(len(points))
        if fresh.any():
            counts = loss.counts[fresh] if self.are_folds else loss.counts
            curvatures = loss.family.variance_of(means[fresh]) * counts
            hessians.refresh(excess[fresh], curvatures)
            stiffest[fresh] = curvatures.max(axis=1)
        steps = hessians.steps(points, descents, signs, live, ridge)
        before, sizes = self.sizes, np.sqrt(np.vecdot(steps, steps)) / self.ones
        points += steps / np.maximum(sizes, 1.0)[:, None]
        rates, self.sizes = sizes / before, sizes  # zero at a first step
        left = np.where(rates, np.maximum(2 * rates, QUICKEST), 2 * FOLD_SLOW)
        if fresh.any() and not hessians.is_large:
            # By Cauchy–Schwarz, the step moved no column's correlation by more than this.
            reach = np.sqrt(np.abs(np.vecdot(steps, descents)) * stiffest)
            none_enter = (live | (excess < -reach[:, None])).all(axis=1)
            left = np.where(fresh & none_enter, np.minimum(left, QUADRATIC * sizes), left)
        settled: Mask = (sizes * left <= self.goal) | (sizes <= NEGLIGIBLE * fresh)
        if not self.are_folds:  # along dependent columns, steps are rounding error magnified
            squares = np.vecdot(descents, descents)
            settled |= squares <= np.vecdot(residuals, residuals) * TOLERANCE**2
        hessians.stale = (rates > self.slow) & ~settled
        return settled

    def _rescue(self, fit: int, penalty: float, guess: Array) -> Array:
        self.hessians.stale[:] = True
        loss = replace(self.loss, counts=self.loss.counts[fit]) if self.are_folds else self.loss
        here = Iterate(self.problem, loss, penalty, self._unscaled(guess))
        return self._scaled(minimise(self.problem, loss, here).point)

    def _scaled(self, points: Array) -> Array:
        scaled = points * self.lengths
        scaled[..., : self.free] -= points[..., self.free :] @ self.loadings.T
        return scaled

    def _unscaled(self, scaled: Array) -> Array:
        points = scaled / self.lengths
        points[..., : self.free] += points[..., self.free :] @ self.loadings.T
        return points
