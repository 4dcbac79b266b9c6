"""Guess the next points of a path, by the polynomial through the last few."""

from __future__ import annotations

import numpy as np

from betahat._base import Array, Index, Mask


class Trail:
    """The points of several paths at the same descending penalties. Each goes at its own pace.

    A path has a *lane* for each penalty that it tries at once. The caller improves the guesses in
    `lanes`, and has the path `move_on` once they are right. One that has ended stays there.
    """

    def __init__(self, penalties: Array, firsts: Array, at_once: int, signed: Mask) -> None:
        """`firsts` are the points at the first penalty. A `signed` entry stops at zero."""
        # Ridge's path is smooth in log t. The lasso's has kinks, and between them lies between a
        # line in t and, where the outcomes nearly separate, one in log t.
        place, memory = (np.sqrt, 3) if signed.any() else (np.log, 5)
        padded = penalties.take(np.arange(1 - memory, len(penalties) + 2 * at_once), mode="clip")
        starts = np.arange(0, len(penalties) - 1 + at_once, at_once)[:, None]
        # For each round of `at_once` penalties, the places in `points` before it and in it.
        self.behind, self.ahead = starts + np.arange(memory), starts + memory + np.arange(at_once)
        self.targets, self.unsigned = padded[self.ahead], ~signed
        self.weights = _lagrange_weights(place(padded[self.behind]), place(self.targets))
        self.rounds, self.taken = np.zeros(len(firsts), dtype=np.intp), memory
        self.lanes = firsts[:, None].repeat(at_once, axis=1)
        self.points = np.empty((len(firsts), len(padded), firsts.shape[1]))
        self.points[:, :memory] = firsts[:, None]

    def last(self, path: int) -> Array:
        """Its last point that is known."""
        point: Array = self.points[path, self.behind[self.rounds[path], -1]]
        return point

    def move_on(self, paths: Index) -> None:
        rounds, rows = self.rounds[paths], paths[:, None]
        self.points[rows, self.ahead[rounds]] = self.lanes[paths]
        self.rounds[paths] = rounds = np.minimum(rounds + 1, len(self.ahead) - 1)
        known = self.points[rows, self.behind[rounds]]
        guesses = self.weights[rounds] @ known
        self.lanes[paths] = guesses * ((guesses * known[:, -1:] > 0) | self.unsigned)

    def take(self, count: int) -> Array | None:
        """The points at so many more penalties, if every path has passed them."""
        if self.ahead[self.rounds.min(), 0] < self.taken + count:
            return None
        self.taken += count
        return self.points[:, self.taken - count : self.taken].swapaxes(0, 1)


def _lagrange_weights(known: Array, wanted: Array) -> Array:
    """For each row of places: one weight for each known place, at each place that is wanted.

    The earliest places get no weight if they would magnify errors, repeat, or are infinite.
    """
    weights = np.zeros((*wanted.shape, known.shape[1]))
    weights[..., -1] = 1.0
    with np.errstate(all="ignore"):
        for count in range(2, known.shape[1] + 1):
            places = known[:, None, None, -count:]
            ratios = (wanted[..., None, None] - places) / (places.mT - places)
            products = np.where(np.eye(count), 1.0, ratios).prod(axis=-1)
            is_tame = np.abs(products).sum(axis=-1) <= 5**count
            weights[is_tame, -count:] = products[is_tame]
    return weights
