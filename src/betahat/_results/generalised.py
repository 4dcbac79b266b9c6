"""A logistic or Poisson fit by maximum likelihood."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from betahat._base import Array
from betahat._linalg.blocks import length
from betahat._results.distributions import f_tail
from betahat._results.inference import UnpenalisedFit


@dataclass(frozen=True, eq=False, repr=False)
class GeneralisedFit(UnpenalisedFit):
    """What `glm` returns: a `Fit` with Wald tests and the measures of its likelihood.

    It has `summary`, `covariance`, `rank`, `leverage`, `vif` and `cooks_distance`, as
    `LeastSquaresFit` does.

    Weights that are whole numbers count as that many copies of their rows, in robust errors and
    degrees of freedom too. Other weights, as from a survey, add no rows: divide whole ones by their
    mean for that reading. Tests and intervals use the normal distribution.

    Attributes:
        deviance: Twice the log-likelihood by which the fit falls short of a perfect one.
        null_deviance: The same, of the intercept and the offset alone.
        aic: −2 log-likelihood + 2 rank.
    """

    deviance: float = field(kw_only=True)
    null_deviance: float = field(kw_only=True)
    aic: float = field(kw_only=True)

    @property
    def dispersion(self) -> float:
        """Pearson's χ² over the residual degrees of freedom: near 1 for true Poisson counts."""
        return float(length(self._residuals) ** 2 * self._weight_unit / (self._df_resid or np.nan))

    @property
    def _copies(self) -> Array:
        rows = self._training_rows()
        if rows.weights is None or (rows.weights[rows.kept] % 1).any():
            return np.ones(np.count_nonzero(rows.kept))
        return rows.weights[rows.kept]

    @property
    def _count(self) -> int:
        return int(self._copies.sum())

    @property
    def _sigma(self) -> float:
        return float(self._weight_unit**-0.5)

    @property
    def _df_tests(self) -> float:
        return np.inf

    @property
    def _r_squared(self) -> float:
        return 1 - self.deviance / (self.null_deviance or np.nan)

    def _statistics(self) -> list[str]:
        notes = [
            f"Deviance {self.deviance:.5g} on {self._df_resid} degrees of freedom, null deviance "
            f"{self.null_deviance:.5g}, AIC {self.aic:.5g}"
        ]
        if self._about.weighted and self._count > self._geometry.centred.rows:
            notes.append("The weights are whole numbers, and are read as counts of rows.")
        elif self._about.weighted:
            notes.append("The weights add no rows. If they are from a survey, use errors='HC3'.")
        unlikely = f_tail(self.dispersion, self._df_resid, np.inf) < 0.01
        if self.family == "poisson" and unlikely and self.dispersion > 1.2:
            notes.append(
                f"Overdispersion: y varies {self.dispersion:.3g} times as much as a Poisson count, "
                "so classical errors are too small. Use errors='HC3', or 'cluster'."
            )
        return notes
