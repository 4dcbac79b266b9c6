"""XᵀWX for several lanes, and the Newton steps that they give.

Each is on its lane's own columns: the live ones, which are active or should be, and those nearest
to entering. A small one is made afresh at every step, and any other is kept while it serves.
"""

from __future__ import annotations

from functools import partial

import numpy as np

from betahat._base import Array, Mask
from betahat._design.interface import Design
from betahat._linalg import lapack
from betahat._linalg.iterative import solve_roughly
from betahat._linalg.triangular import inverse_root

DAMPING = 1e-10  # of the diagonal, so that dependent columns can be solved for
CHEAP = 2**15  # a Hessian is small if its columns, and 16 more for the weights, have fewer entries
ENTRANTS = 4  # to a small one, in a step, besides one for every four that are in
FEW_COLUMNS = 100  # a Hessian with more is large, and its steps are iterated
INEXACT = 0.01  # the part of the gradient that iteration may leave
PATIENCE = 16  # its needless steps, after which it gives up or mends its preconditioner


class Hessians:
    def __init__(self, design: Design, lanes: int, has_signs: bool) -> None:
        self.design, self.stale = design, np.ones(lanes, dtype=bool)
        self.has_signs, width = has_signs, design.shape[1]
        # Ridge needs only products with a large one, and X itself may give them as quickly.
        self.is_implicit = not has_signs and width > FEW_COLUMNS and design.stored <= 3 * width**2
        self.offsets = width * np.arange(lanes)[:, None]  # of rows, in a flattened array
        self.columns = self.places = np.empty((lanes, 0), dtype=np.intp)
        self.matrices, self.last = np.empty((lanes, 0, 0)), (np.empty(0), np.empty(0))
        self.inverse = self.curvatures = np.empty((0, 0))
        self.spent, self.stalls = PATIENCE, 0

    @property
    def is_large(self) -> bool:
        return self.columns.shape[1] > FEW_COLUMNS

    def review(self, points: Array, correlations: Array, live: Mask) -> Mask:
        """Learn from the last move, and make room. Gives the lanes to `refresh`."""
        (rows, width), (lanes, count) = self.design.shape, self.places.shape
        needed = live.sum(axis=1)
        if (most := int(needed.max())) <= min(CHEAP // rows - 16, FEW_COLUMNS):
            # From a poor guess many columns seem to enter, and most would be dropped one by one.
            held = int((points != 0).sum(axis=1).max()) if self.has_signs else width
            count, self.stale[:] = max(min(most, held + ENTRANTS + held // 4), 1), True
        elif (lacking := live.take(self.places).sum(axis=1) < needed).any():
            self.stale |= lacking
            if most + 2 > count:
                count, self.stale[:] = int(1.2 * most) + 8, True
                count = count if count < 0.7 * width else width
        self.stale |= self.is_implicit
        if self.stale.all():
            self.columns = np.empty((lanes, count), dtype=np.intp)
            self.matrices = np.empty((lanes, count, count))
        elif not self.is_large or 10 * count**2 < self.design.stored:  # cheap beside a step
            self._update(points - self.last[0], self.last[1] - correlations)
        self.last = points.copy(), correlations
        return self.stale

    def refresh(self, excess: Array, curvatures: Array) -> None:
        """On the columns whose correlations most exceed their bounds."""
        count, width = self.columns.shape[1], self.design.shape[1]
        stale = slice(None) if self.stale.all() else self.stale
        columns = excess[stale].argpartition(-count)[:, -count:] if count < width else None
        self.columns[stale] = np.arange(width) if columns is None else columns
        self.curvatures, self.places = curvatures, self.offsets + self.columns
        if not self.is_implicit:
            self.matrices[stale] = self.design.weighted_grams(curvatures[stale], columns)

    def _update(self, moves: Array, changes: Array) -> None:
        """By BFGS, to agree with the changes that these moves made in the gradients."""
        moves, changes = moves.take(self.places)[..., None], changes.take(self.places)[:, None]
        pairs = np.concatenate([changes, (self.matrices @ moves).mT], axis=1)
        bends = pairs @ moves  # as measured, and as expected: if far apart, they are noise
        is_sound = np.abs(np.log(bends[:, :1] / bends[:, 1:])) < 1.5
        self.matrices += pairs.mT @ np.where(is_sound, pairs * [[1], [-1]] / bends, 0)

    def steps(
        self, points: Array, descents: Array, signs: Array | None, staying: Mask, ridge: Array
    ) -> Array:
        """To the minimisers with these signs, dropping each column that reaches zero on the way."""
        if signs is None and self.is_large:
            return self._conjugate_gradients(descents, ridge)
        systems = self.matrices.copy()
        _diagonals(systems)[:] += ridge + DAMPING * _diagonals(systems) + 1e-100
        if signs is None:
            return self._solve(systems, descents)
        ends, rows = points.copy(), np.arange(len(points))
        while True:
            _diagonals(systems)[~staying] = 1e150  # which holds these columns still
            step = self._solve(systems, descents * staying) * staying
            now = ends[rows]
            if not (crossing := (now + step) * signs[rows] < 0).any():
                ends[rows] = now + step
                return ends - points
            reach = np.where(crossing, -now / step, 1.0)
            length = reach.min(axis=1, keepdims=True)
            staying = staying & (~crossing | (reach > length))
            ends[rows] = (now + length * step) * staying
            again = crossing.any(axis=1)
            rows, staying, systems = rows[again], staying[again], systems[again]
            descents = (descents * (1 - length))[again]

    def _solve(self, systems: Array, targets: Array) -> Array:
        """Large systems are iterated for as long as that is quick, as with one category."""
        if self.is_large and self.stalls < 3:
            scale, multiply = _diagonals(systems), partial(_products, systems)
            steps, spent = solve_roughly(
                multiply, lambda at: at / scale, targets, INEXACT, PATIENCE
            )
            if spent < PATIENCE - 1:
                return steps
            self.stalls += 1
        return lapack.solve(systems, targets[..., None])[..., 0]

    def _conjugate_gradients(self, descents: Array, ridge: Array) -> Array:
        """The lanes are alike, so one inverse preconditions them all, for several penalties."""
        design = self.design
        if self.spent >= PATIENCE:
            gram = design.weighted_gram(self.curvatures.mean(axis=0))
            root = inverse_root(gram + np.diag(ridge.mean(axis=0) + DAMPING * gram.diagonal()))
            self.inverse, self.spent = root @ root.T, 0

        def multiply(steps: Array) -> Array:
            if self.is_implicit:
                return design.correlate(self.curvatures * design.times(steps)) + ridge * steps
            return _products(self.matrices, steps) + ridge * steps

        # With so few rows, a little of the gradient may stand for much of the step.
        part, usual = (INEXACT / 10, 6) if self.is_implicit else (INEXACT, 4)
        steps, spent = solve_roughly(multiply, lambda at: at @ self.inverse, descents, part, 50)
        self.spent += max(spent - usual, 0)
        return steps


def _products(matrices: Array, vectors: Array) -> Array:
    return np.asarray(matrices @ vectors[..., None])[..., 0]


def _diagonals(matrices: Array) -> Array:
    """A view that can be written to."""
    return matrices.reshape(len(matrices), -1)[:, :: matrices.shape[1] + 1]
