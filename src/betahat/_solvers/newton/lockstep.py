"""The quick Newton method: several fits of one design, such as its folds, stepped together.

The gradients are exact, and cost one product for all the fits. A fit that has settled at one
penalty goes on to the next without waiting for the rest, from a guess that is extrapolated. Nothing
here guards against ill-conditioning: what does not settle is left to the careful `iteration`.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from betahat._base import Array, ConvergenceError, Mask
from betahat._solvers.lasso.optimality import TOLERANCE
from betahat._solvers.newton.hessians import Hessians
from betahat._solvers.newton.iteration import Iterate, minimise
from betahat._solvers.newton.loss import Loss
from betahat._solvers.newton.trail import Trail
from betahat._solvers.problem import Problem, Start

STEPS = 30
MOST_AT_ONCE = 9  # penalties, past which the guesses are poor
FOLD_GOAL, GOAL = 2e-7, 1e-13  # errors in η: for a score right to seven digits, and for a fit
FOLD_FLAT = 1e-10  # a gradient this small beside the residual is zero, for a score
FOLD_SLOW, SLOW = 0.15, 0.03  # a Hessian is made afresh when a step is this much of the last
# The error that a step leaves, as a part of it: at a first step, at the least, and for each unit of
# its size if it is Newton's own.
USUAL, QUICKEST, QUADRATIC = 0.3, 0.05, 5
NEGLIGIBLE = 3e-9  # steps this short that stop shrinking, with a fresh Hessian, are rounding error


class Lockstep:
    """It works on the free basis and the columns side by side, each scaled to length 1.

    Each row of `points` is a *lane*: one fit, at one of the penalties that it solves at once.
    """

    def __init__(self, problem: Problem, loss: Loss, penalties: Array, start: Start) -> None:
        self.problem, self.loss, self.free = problem, loss, loss.free_basis.shape[1]
        self.are_folds, self.has_signs = loss.counts.ndim > 1, problem.has_signs
        self.goal, self.slow = (FOLD_GOAL, FOLD_SLOW) if self.are_folds else (GOAL, SLOW)
        self.flat = FOLD_FLAT if self.are_folds else TOLERANCE
        lengths = np.where(problem.norms, problem.norms, 1.0)
        self.design, self.loadings = problem.design.beside(loss.free_basis, lengths)
        self.lengths = np.append(np.ones(self.free), lengths)
        self.is_plain = loss.offset is None and bool((loss.root == 1).all())
        first = self._scaled(np.hstack([start.free, start.coef]))
        at_once = min(max(problem.route.lanes // len(first), 1), MOST_AT_ONCE, len(penalties))
        self.counts = loss.counts.repeat(at_once, axis=0) if self.are_folds else loss.counts
        self.weights, self.ones = self.counts * loss.root, np.linalg.norm(loss.root)
        fits = np.arange(len(first)).repeat(at_once)  # of the lanes
        own, (self.l1, self.l2) = problem.of_folds(fits), np.zeros((2, len(fits), first.shape[1]))
        self.l1[:, self.free :] = own.l1 / lengths
        self.l2[:, self.free :] = problem.mix * own.l2 / lengths / lengths
        self.signed = (np.arange(first.shape[1]) >= self.free) & self.has_signs
        # Rounding error lets no column in, and one with no sign is always in.
        self.entry = np.where(self.signed, self.l1 * (1 + TOLERANCE / 4), -np.inf)
        self.trail = Trail(np.append(start.penalty, penalties), first, at_once, self.signed)
        self.points = self.trail.lanes.reshape(self.l1.shape)
        self.sizes = np.full(self.trail.lanes.shape[:2], np.inf)  # of the last steps
        self.hessians = Hessians(self.design, len(self.points), self.has_signs)
        self.tries, self.patience = np.zeros(len(first)), STEPS * problem.route.locksteps

    def advance(self, count: int) -> Array:
        """The points at so many more penalties, by penalty and then by fit."""
        trail, tries = self.trail, self.tries
        with np.errstate(all="ignore"):
            while (points := trail.take(count)) is None:
                penalties, settled = trail.targets[trail.rounds], np.zeros(self.sizes.shape, bool)
                if self.patience:
                    with suppress(ConvergenceError):
                        settled = self._step(penalties.reshape(-1, 1)).reshape(settled.shape)
                tries += 1
                for fit in (tries > self.patience).nonzero()[0].tolist():
                    for lane in np.flatnonzero(~settled[fit]).tolist():
                        guess = trail.last(fit) if self.patience else trail.lanes[fit, lane]
                        trail.lanes[fit, lane] = self._rescue(fit, penalties[fit, lane], guess)
                    settled[fit] = True
                if (moving := np.nonzero(settled.all(axis=1))[0]).size:
                    trail.move_on(moving)
                    tries[moving], self.sizes[moving] = 0, np.inf
        return self._unscaled(points)

    def _step(self, penalties: Array) -> Mask:
        """Move every lane, and say which have settled."""
        loss, points, hessians = self.loss, self.points, self.hessians
        fitted = self.design.times(points)
        means = loss.family.mean(fitted if self.is_plain else loss.eta(fitted))
        residuals = np.subtract(loss.y, means, out=fitted)
        residuals *= self.weights
        gradients = correlations = self.design.correlate(residuals)
        if self.problem.mix:
            gradients = correlations - penalties * self.l2 * points
        excess = self.problem.strength(gradients) - penalties * self.entry
        excess[points != 0] = np.inf
        fresh = hessians.review(points, correlations, excess > 0)
        if is_any_fresh := fresh.any():
            curvatures = loss.family.variance_of(means) * self.counts
            hessians.refresh(excess, curvatures)
        places = hessians.places
        here, descents = points.take(places), gradients.take(places)
        live, signs = excess.take(places) > 0, None
        if self.has_signs:
            signs = np.copysign(self.signed[hessians.columns], np.where(here, here, descents))
            descents = (descents - penalties * self.l1.take(places) * signs) * live
        steps = hessians.steps(here, descents, signs, live, penalties * self.l2.take(places))
        sizes = np.sqrt(np.vecdot(steps, steps)) / self.ones + 1e-300
        points.put(places, here + steps / np.maximum(sizes, 1.0)[:, None])
        rates = sizes / self.sizes.ravel()  # zero at a first step
        self.sizes.ravel()[:] = sizes
        left = np.where(rates, np.maximum(2 * rates, QUICKEST), USUAL)
        if is_any_fresh and not hessians.is_large:
            # By Cauchy–Schwarz, the step moved no column's correlation by more than this.
            reach = np.sqrt(np.abs(np.vecdot(steps, descents)) * curvatures.max(axis=1))
            excess.put(places[live], -np.inf)
            is_newtons = fresh & (excess.max(axis=1) < -reach)  # or a column may have entered
            left = np.where(is_newtons, np.minimum(left, QUADRATIC * sizes), left)
        is_noise = (sizes <= NEGLIGIBLE * fresh) & (rates > USUAL)
        # Along dependent columns, steps are rounding error magnified, so the gradient decides.
        is_flat = np.vecdot(descents, descents) <= np.vecdot(residuals, residuals) * self.flat**2
        settled: Mask = (sizes * left <= self.goal) | is_noise | is_flat
        hessians.stale = (rates > self.slow) & ~settled
        return settled

    def _rescue(self, fit: int, penalty: float, guess: Array) -> Array:
        self.hessians.stale[:] = True
        loss = replace(self.loss, counts=self.loss.counts[fit]) if self.are_folds else self.loss
        problem = self.problem.of_folds(fit)
        here = Iterate(problem, loss, penalty, self._unscaled(guess))
        return self._scaled(minimise(problem, loss, here).point)

    def _scaled(self, points: Array) -> Array:
        scaled = points * self.lengths
        scaled[..., : self.free] -= points[..., self.free :] @ self.loadings.T
        return scaled

    def _unscaled(self, scaled: Array) -> Array:
        points = scaled / self.lengths
        points[..., : self.free] += points[..., self.free :] @ self.loadings.T
        return points
