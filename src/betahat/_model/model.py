"""One model of some rows. It prepares them once, however many penalties are asked for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from betahat._base import Array, Index
from betahat._design.reduction import Reduction
from betahat._design.rows import Rows, Source
from betahat._model.grids import default_grid
from betahat._model.prepare import Prepared, prepare
from betahat._model.settings import Settings
from betahat._solvers.degrees_of_freedom import hat_traces
from betahat._solvers.lasso.knots import solve_knots
from betahat._solvers.lasso.optimality import certify
from betahat._solvers.lasso.solve import solve_lasso
from betahat._solvers.least_squares.solve import LeastSquares, solve_least_squares
from betahat._solvers.problem import Problem, Solution
from betahat._solvers.ridge.solve import Ridge

PROJECTED_COLUMNS = 1000  # the most on which a residual is projected, to see what is left to fit


class Model:
    """Squared error, with the settings' penalty. Solutions are in the units of the source."""

    def __init__(self, source: Source, settings: Settings, condense: bool = True) -> None:
        """Leave-one-out needs every row of the problem, and so does not `condense` them."""
        self.source, self.settings, self.condense = source, settings, condense

    @cached_property
    def prepared(self) -> Prepared:
        return prepare(self.source.condense() if self.condense else self.source, self.settings)

    @cached_property
    def ridge(self) -> Ridge:
        return Ridge(self.prepared.problem)

    def grid(self) -> Array:
        """The default penalties, descending."""
        prepared = self.prepared
        return (
            default_grid(self._at_null, prepared.centred.rows, self._curvature) / prepared.per_lam
        )

    def solve(self, lams: Array, dfs: bool = False) -> Solution:
        """The fits at any penalties, in the order given."""
        distinct, order = descending(lams)
        return Solution.stack(list(self.follow(distinct, dfs=dfs)))[order]

    def follow(
        self, lams: Array, start: Solution | None = None, dfs: bool = False
    ) -> Iterator[Solution]:
        """The fits at descending penalties, a few at a time, going on from an earlier one.

        An elastic net's degrees of freedom are costly, and are counted only if `dfs` is set.
        """
        done, penalised = 0, lams[lams > 0]
        if penalised.size:
            for solution in self._follow(penalised * self.prepared.per_lam, start, dfs):
                yield replace(solution, penalties=lams[done : done + len(solution)])
                done += len(solution)
        if not lams[-1]:
            yield self._at_zero()

    def knots(self) -> Solution:
        solution = self._restore(solve_knots(self.prepared.problem))
        return replace(solution, penalties=solution.penalties / self.prepared.per_lam)

    def least_squares(self) -> LeastSquares:
        """With no penalty. Ties go to the least norm, of standardised coefficients if they are."""
        scale = self.prepared.scale if self.settings.standardize else self.source.units.of_coefs
        return solve_least_squares(self.source, self.settings.intercept, scale)

    def predict(self, solution: Solution, rows: Rows) -> Array:
        """The mean of y, one row a penalty."""
        return self.linear_predictor(solution, rows)

    def linear_predictor(self, solution: Solution, rows: Rows) -> Array:
        linear = rows.keep(solution.columns).X.times(solution.coefs) + solution.intercepts[:, None]
        return linear if rows.offset is None else linear + rows.offset

    def residuals(self, solution: Solution, test: Source) -> Array:
        """On other rows, each times the root of its weight; one row a penalty."""
        # Both sets of rows are centred, and their means compared, so that large offsets cancel.
        train, held_out = self.prepared.centred, test.keep(solution.columns).centre(True)
        shift = held_out.x_mean.minus(train.x_mean.take(solution.columns))
        bias = held_out.y_mean.minus(train.y_mean) - solution.coefs @ shift
        return held_out.y - held_out.design.times(solution.coefs) + np.outer(bias, held_out.root)

    def error(self, solution: Solution, test: Rows | Reduction) -> Array:
        """The weighted mean squared error on other rows, at each penalty."""
        residuals = self.residuals(solution, test)
        errors: Array = np.vecdot(residuals, residuals) / test.weight
        return errors

    def possible_gain(self, solution: Solution) -> float:
        """At most how much lower the mean training error can go than at the last penalty."""
        problem = self.prepared.problem
        residual = problem.y - problem.design.times(self.prepared.start(solution).coef)
        return self._explained(residual) / self.prepared.centred.weight

    def is_saturated(self, solution: Solution) -> bool:
        """Whether the coefficients are running off to infinity, as least squares' never do."""
        return False

    def has_unpenalised_fit(self, path: Solution) -> bool:
        """Whether λ = 0 gives finite coefficients. Unless the path shows it, that costs a fit."""
        return True

    @property
    def _at_null(self) -> Problem:
        """The problem, whose y is the residual when every penalised coefficient is zero."""
        return self.prepared.problem

    @property
    def _curvature(self) -> float:
        """The mean second derivative of a row's loss, at that fit."""
        return 1.0

    def _follow(self, penalties: Array, start: Solution | None, dfs: bool) -> Iterator[Solution]:
        problem, warm = self.prepared.problem, self.prepared.start(start)
        if not (self.settings.penalty.l1 or problem.positive):
            yield from map(self._restore, self.ridge.solve(penalties, warm))
            return
        for solution in solve_lasso(problem, penalties, warm):
            if dfs and problem.mix:
                solution = replace(solution, dfs=hat_traces(problem, solution))
            yield self._restore(solution)

    def _restore(self, solution: Solution) -> Solution:
        centred, unpenalised = self.prepared.centred, self.prepared.unpenalised
        free = np.empty(0) if unpenalised is None else centred.y @ unpenalised.basis
        return self.prepared.restore(solution, centred.y_mean.value, free)

    def _at_zero(self) -> Solution:
        if self.settings.positive:
            return next(self._follow(np.zeros(1), None, dfs=True))
        solution = self.least_squares().solution
        if not self.settings.penalty.l1:
            return solution
        coefs = self.prepared.start(solution).coef[None]
        return replace(solution, gaps=certify(self.prepared.problem, np.zeros(1), coefs).gaps)

    def _explained(self, residual: Array) -> float:
        """The sum of squares of its projection on the columns, or a bound on that."""
        is_narrow = len(self.prepared.columns) < min(self.prepared.centred.rows, PROJECTED_COLUMNS)
        if is_narrow and (spectrum := self.ridge.spectrum) is not None:
            residual = spectrum.project(residual)
        return float(residual @ residual)


def descending(lams: Array) -> tuple[Array, Index | slice]:
    """The distinct penalties from the largest down, and the place of each of `lams` among them."""
    if (lams[:-1] > lams[1:]).all():
        return lams, slice(None)
    distinct, order = np.unique(-lams, return_inverse=True)
    return np.abs(distinct), order
