"""Each row's loss, and the few rows whose loss outweighs that of all the rest."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from betahat._base import EPS, Array, Mask, listing
from betahat._solvers.newton.families import Binomial, Family

ROUNDING = 1e-20  # of the mean's error: errors below this cannot be told apart
MOST_WILD = 5  # rows, and no more than one in twenty


def link(means: Array, family: Family | None) -> Array:
    """Linear predictors, all finite, so that a certainty that is wrong has a finite loss."""
    if isinstance(family, Binomial):
        chances = means.clip(EPS**2, 1 - EPS)
        log_odds: Array = np.log(chances / (1 - chances))
        return log_odds
    return means if family is None else np.log(means.clip(EPS**2))


def losses_of(y: Array, linear: Array, family: Family | None) -> Array:
    """Squared errors or deviances."""
    with np.errstate(over="ignore", invalid="ignore"):  # a method that failed has NaN
        return (y - linear) ** 2 if family is None else family.deviance(y, linear)


def find_wild(losses: Array, negligible: float) -> Mask:
    """Along the last axis, the losses that exceed the sum of all the ordinary ones."""
    count = losses.shape[-1]
    ordinary = np.sort(losses)[..., : count - min(MOST_WILD, count // 20)]
    wild: Mask = losses > ordinary.sum(axis=-1, keepdims=True) + negligible
    return wild


def blame(rows: Sequence[int], error: str) -> str:
    if not rows:
        return ""
    subject = f"Rows {listing(rows)} give" if len(rows) > 1 else f"Row {rows[0]} alone gives"
    return f"{subject} most of {error}: look there for a mistake, a far value or a rare level."
