"""Search a path for the penalty with the least held-out error.

The fit to all the rows leads, and the folds follow it down, a stretch of penalties at a time.
Penalties that the user gave are all solved. The default grid is cut short or extended:

- It stops once the fits have become costly and the error has clearly risen.
- It goes on, a decade at a time, while the least error may lie past one of its ends. That is so
  whenever a smaller penalty could still change the fit, since the error may have a local minimum.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from betahat._base import Array, ConvergenceError
from betahat._model.model import Model, descending
from betahat._solvers.problem import Solution
from betahat._validation.k_fold import HeldOut, Scores

COSTLY = 1000  # nonzero coefficients
COSTLY_WITH_FAMILY = 50  # degrees of freedom, since each fit then needs factorisations of its own
INTERPOLATING = 0.75  # of the rows: with this many, a smaller penalty only fits more noise
# Penalties to solve between looks at the error, once the fits are costly. Ridge's get no dearer.
STRETCH, RIDGE_STRETCH = 3, 10
FLAT = 1e-6  # a decade that changes the error by less than this fraction ends the path
WORTHWHILE = 0.01  # of the least error; a fit that can improve by less has reached its limit
EXACT = 1e-26  # of the first error; below this, rounding would choose the penalty
ROUNDING = 1e-12  # errors this close, relatively, are equal
DECADE = 10 ** (np.arange(1, 21) / 20)
MOST_DECADES = 32  # by then the penalty is lost in rounding


class Validator(Protocol):
    """`KFold` or `LeaveOneOut`."""

    def model(self) -> Model: ...

    def score(self, lams: Array) -> Scores: ...

    def held_out(self, lam: float) -> HeldOut | None: ...

    def overrules_most(self, lam: float) -> bool: ...


@dataclass(frozen=True, eq=False)
class Curve:
    """The held-out error at each penalty, and the fits to all the rows."""

    lams: Array
    path: Solution  # at every penalty, unless the model `_needs_only_the_last` of each stretch
    errors: Array
    se: Array

    @property
    def best(self) -> int:
        """The place of the least error; of the largest penalty, if several tie up to rounding."""
        return self._largest_within(self.errors.min() * (1 + ROUNDING))

    @property
    def simplest(self) -> int:
        """The place of the largest penalty within one standard error of the least."""
        return self._largest_within(self.threshold)

    @property
    def threshold(self) -> float:
        return float(self.errors[self.best] + np.nan_to_num(self.se[self.best]))

    @property
    def has_risen(self) -> bool:
        return bool(self.errors[-1] > self.threshold)

    def _largest_within(self, error: float) -> int:
        return int(np.where(self.errors <= error, self.lams, -1).argmax())

    def then(self, other: Curve) -> Curve:
        path = Solution.stack([self.path, other.path])
        lams, errors = np.append(self.lams, other.lams), np.append(self.errors, other.errors)
        return Curve(lams, path, errors, np.append(self.se, other.se))


def search(validator: Validator, lams: Array | None, stride: int = 1) -> Curve:
    """Along these penalties, or else along every `stride`-th of the default grid."""
    if lams is not None:
        distinct, order = descending(lams)
        curve = _stretch(validator, distinct, None, whole=True)
        return Curve(curve.lams[order], curve.path[order], curve.errors[order], curve.se[order])
    curve = _descend(validator, validator.model().grid()[::stride], None)
    for _ in range(MOST_DECADES):
        if (longer := _extend(validator, curve)) is None:
            break
        curve = longer
    return curve


def _descend(validator: Validator, lams: Array, curve: Curve | None) -> Curve:
    """Go on through these penalties, unless the fits become costly and the error has risen."""
    while True:
        stretch = _stretch(validator, lams, None if curve is None else curve.path, whole=False)
        curve, lams = stretch if curve is None else curve.then(stretch), lams[len(stretch.lams) :]
        if not len(lams) or curve.has_risen:
            return curve


def _stretch(validator: Validator, lams: Array, above: Solution | None, whole: bool) -> Curve:
    """Solve and score all these penalties if `whole`, and otherwise as many as are cheap."""
    model = validator.model()
    if not whole and _needs_only_the_last(model):
        path = _solve(model, lams[-1:], above, whole)
    else:
        path = _solve(model, lams, above, whole)
        lams = path.penalties
    del model  # a large one is not held beside the folds'
    scores = validator.score(lams)
    return Curve(lams, path, scores.mean, scores.se)


def _needs_only_the_last(model: Model) -> bool:
    """Whether no fit can be costly, and nobody will see the path: it only shows where to end."""
    settings, width = model.settings, model.source.shape[1]
    return settings.only_scored and settings.family is not None and width <= COSTLY_WITH_FAMILY


def _solve(model: Model, lams: Array, above: Solution | None, whole: bool) -> Solution:
    pieces = []
    for piece in model.follow(lams, above, dfs=True):
        pieces.append(piece)
        stretch = STRETCH if model.settings.penalty.l1 else RIDGE_STRETCH
        if _is_costly(model, piece) and not whole and sum(map(len, pieces)) >= stretch:
            break
    return Solution.stack(pieces)


def _is_costly(model: Model, path: Solution) -> bool:
    active = np.count_nonzero(path.coefs[-1])
    if model.settings.family is None:
        return bool(active > COSTLY)
    return bool(np.fmin(path.dfs[-1], active) > COSTLY_WITH_FAMILY)


def _extend(validator: Validator, curve: Curve) -> Curve | None:
    """The curve with one more decade, or None if that could not lower its minimum."""
    lams, errors = curve.lams, curve.errors
    flat = FLAT * errors.min()
    # Upwards: the folds' fits may not all be empty yet where the whole data's is.
    if errors[0] <= curve.threshold and abs(errors[1] - errors[0]) > flat:
        return _stretch(validator, lams[0] * DECADE[::-1], None, whole=True).then(curve)
    if np.ptp(errors[-len(DECADE) - 1 :]) <= flat or validator.model().is_saturated(curve.path):
        return None
    if errors[-1] <= EXACT * errors[0]:
        return None
    try:
        if curve.best == len(lams) - 1 or _could_change(validator, curve):
            return _descend(validator, lams[-1] / DECADE, curve)
    except ConvergenceError:  # the path ends where float64 can no longer follow it
        pass
    return None


def _could_change(validator: Validator, curve: Curve) -> bool:
    model, active = validator.model(), np.count_nonzero(curve.path.coefs[-1])
    interpolates = active > INTERPOLATING * model.prepared.centred.rows
    if curve.has_risen and (interpolates or _is_costly(model, curve.path)):
        return False
    return model.possible_gain(curve.path) > WORTHWHILE * float(curve.errors.min())
