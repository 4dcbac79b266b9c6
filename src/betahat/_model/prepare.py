"""From rows and settings to the one `Problem` that solvers solve, and from its solutions back.

The weights and the intercept drop out by centring, and unpenalised columns by projection. No column
is rescaled: standardising one is the same as weighting its penalty by its standard deviation.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from betahat._base import Array, Index
from betahat._design.centring import Centred
from betahat._design.rows import Source
from betahat._design.unpenalised import Unpenalised, project_out
from betahat._model.settings import Settings
from betahat._solvers.problem import Problem, Solution, Start

FLOOR = 0.5  # of the whole data's scale, below which a lasso's fold may not take its own


@dataclass(frozen=True, eq=False)
class Prepared:
    problem: Problem
    centred: Centred  # for its means; projecting out unpenalised columns overwrites its design
    columns: Index  # the problem's, among those of the rows
    unpenalised: Unpenalised | None
    scale: Array  # the penalty is on each coefficient times this
    spreads: Array | None  # the columns' standard deviations, if they were needed
    intercept: bool
    per_lam: float  # the problem's penalty t, for λ = 1

    @property
    def free_basis(self) -> Array:
        """Orthonormal columns for what is fitted with no penalty, the intercept's first."""
        ones = [self.centred.root / self.centred.weight**0.5] if self.intercept else []
        others = (
            np.empty((len(self.centred.y), 0))
            if self.unpenalised is None
            else self.unpenalised.basis
        )
        return np.column_stack([*ones, others])

    def start(self, solution: Solution | None) -> Start:
        """A warm start from the last row of an earlier solution."""
        if solution is None:
            return Start.cold(self.problem)
        coef = solution[-1:].full(len(self.scale))[0, self.columns]
        return Start(float(solution.penalties[-1]) * self.per_lam, coef)

    def restore(self, solution: Solution, level: Array, free: Array) -> Solution:
        """Add the unpenalised coefficients and the intercepts.

        `level` is the fit at the mean row, and `free` its coordinates in the unpenalised basis.
        """
        columns, coefs, dfs = self.columns[solution.columns], solution.coefs, solution.dfs
        if (unpenalised := self.unpenalised) is not None:
            others = (free - coefs @ unpenalised.loadings[solution.columns]) @ unpenalised.inverse
            columns = np.concatenate([columns, unpenalised.columns])
            order = np.argsort(columns)
            columns, coefs = columns[order], np.hstack([coefs, others])[:, order]
            dfs = dfs + unpenalised.basis.shape[1]
        intercepts = level - coefs @ self.centred.x_mean.value[columns]
        return replace(solution, columns=columns, coefs=coefs, dfs=dfs, intercepts=intercepts)


def prepare(source: Source, settings: Settings) -> Prepared:
    penalty, units = settings.penalty, source.units
    scale = settings.scale
    measure = settings.standardize and (scale is None or bool(penalty.l1))
    # This takes a copy of the data, so it comes before the copy that is kept.
    spreads = source.centre(True).spreads if measure and not settings.intercept else None
    centred = source.centre(settings.intercept)
    spreads = centred.spreads if settings.intercept else spreads
    if measure and spreads is not None:
        # Without an intercept, a constant column is scaled by its size.
        sizes = spreads if settings.intercept else np.where(spreads, spreads, centred.spreads)
        scale = np.where(sizes, sizes, 1.0) if scale is None else np.maximum(sizes, FLOOR * scale)
    elif scale is None:
        scale = 1 / units.x
    weights = scale if settings.factors is None else settings.factors * scale
    design, y, norms, rounding = centred.design, centred.y, centred.norms, centred.rounding
    y_norm, columns, unpenalised = math.sqrt(y.dot(y)), np.arange(len(norms)), None
    with np.errstate(over="ignore"):
        l1, l2 = weights / units.y * bool(penalty.l1), (weights * scale).clip(1e-300, 1e300)
    if not weights.all():
        columns = np.flatnonzero(weights)
        design, unpenalised = project_out(centred, columns, scale)
        y = y - unpenalised.basis @ (y @ unpenalised.basis)
        l1, l2, norms, rounding = l1[columns], l2[columns], norms[columns], rounding[columns]
    leading = penalty.l1 or penalty.l2 or 1.0
    mix = penalty.l2 / leading
    problem = Problem(design, y, norms, y_norm, rounding, l1, l2, mix, settings.positive)
    per_lam = leading * (centred.weight if penalty.on_mean else 1 / units.weight)
    return Prepared(
        problem, centred, columns, unpenalised, scale, spreads, settings.intercept, per_lam
    )
