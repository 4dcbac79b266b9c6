"""Weights that continue a sequence of points by the polynomial through the last few."""

from __future__ import annotations

import numpy as np

from betahat._base import Array


def lagrange_weights(known: Array, wanted: Array) -> Array:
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
