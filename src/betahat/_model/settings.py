"""Everything that defines a model, but for the data and the size of the penalty."""

from __future__ import annotations

from dataclasses import dataclass

from betahat._base import Array
from betahat._solvers.newton.families import Family


@dataclass(frozen=True)
class Penalty:
    """λ (l1 ‖β‖₁ + l2 ‖β‖²/2), added to half the sum of squares, or to half their mean.

    The layers above choose by which of the two is zero. A penalty of another shape needs a field
    here and in `Problem`, a solver, a branch in `Model._follow`, a grid, and a saved form.
    """

    l1: float
    l2: float
    on_mean: bool = True  # whether it is added to the mean

    @classmethod
    def elastic_net(cls, l1_ratio: float) -> Penalty:
        return cls(l1_ratio, 1 - l1_ratio)

    @property
    def l1_ratio(self) -> float | None:
        """Of an elastic net, the lasso among them; None for ridge, and for no penalty."""
        return self.l1 if self.on_mean else None

    @property
    def name(self) -> str:
        if self.l1_ratio is None:
            return "ridge" if self.l2 else "no penalty"
        return f"elastic net, l1_ratio={self.l1:g}" if self.l2 else "lasso"


NO_PENALTY = Penalty(0.0, 0.0, on_mean=False)
RIDGE = Penalty(0.0, 1.0, on_mean=False)
LASSO = Penalty(1.0, 0.0)


@dataclass(frozen=True, eq=False)
class Settings:
    penalty: Penalty
    intercept: bool
    standardize: bool = False
    factors: Array | None = None  # multiply each column's penalty
    positive: bool = False
    family: Family | None = None  # None for least squares
    scale: Array | None = None  # the whole data's, if these rows are a fold: see `prepare`
    only_scored: bool = False  # if so, a family's fits may stop as a fold's do
