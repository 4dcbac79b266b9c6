"""The same model, with a family's deviance in place of the squared error."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from betahat._base import Array, ConvergenceError, Index
from betahat._design.dense import DenseDesign
from betahat._design.geometry import Geometry
from betahat._design.rows import Rows, Source
from betahat._model.model import Model
from betahat._model.prepare import FLOOR
from betahat._model.settings import Settings
from betahat._solvers.newton.families import Family
from betahat._solvers.newton.iteration import Iterate
from betahat._solvers.newton.loss import Loss
from betahat._solvers.newton.separation import Separation, fit_unpenalised
from betahat._solvers.newton.solve import solve_newton
from betahat._solvers.problem import Problem, Solution, Start
from betahat._solvers.ridge.spectrum import Spectrum

SATURATED = 1e-3  # a mean deviance this low means that the outcomes are separated
UNPENALISED_ENTRIES = 2**27  # a gigabyte, which the dense basis of the unpenalised columns may take


class SeparationError(ValueError):
    """No finite coefficients are best. The caller knows the columns' names, and words this."""

    def __init__(self, columns: Index, complete: bool, fold: int | None = None) -> None:
        super().__init__(columns, complete, fold)
        self.fold = fold  # if it is only in that one's training rows
        self.columns, self.complete = columns, complete  # the columns, most to blame first


@dataclass(frozen=True, eq=False)
class Likelihood:
    """What inference needs of a fit: at the maximum, it is a weighted least-squares fit."""

    deviance: float
    null_deviance: float
    log_likelihood: float
    geometry: Geometry  # with each row's variance in its weight
    response: Array  # the linear predictor, weighted and centred
    residuals: Array  # Pearson's


def make_model(source: Source, settings: Settings) -> Model:
    if settings.family is None:
        return Model(source, settings)
    assert source.in_memory is not None
    return GeneralisedModel(source.in_memory, settings, settings.family)


class GeneralisedModel(Model):
    def __init__(self, rows: Rows, settings: Settings, family: Family) -> None:
        if settings.factors is not None:
            free = np.count_nonzero(settings.factors == 0)
            if free * rows.shape[0] > max(UNPENALISED_ENTRIES, rows.design.stored):
                raise ValueError(
                    f"{free} unpenalised sparse columns of {rows.shape[0]} rows are too many to "
                    "factor; give them a small penalty, as with ridge"
                )
        super().__init__(rows, settings, condense=False)
        self.rows, self.family = rows, family

    def predict(self, solution: Solution, rows: Rows) -> Array:
        return self.family.mean(self.linear_predictor(solution, rows))

    def error(self, solution: Solution, test: Source) -> Array:
        """The weighted mean deviance."""
        rows = test.in_memory
        assert rows is not None
        deviances = self.family.deviance(rows.y, self.linear_predictor(solution, rows))
        errors: Array = np.average(deviances, axis=1, weights=rows.weights)
        return errors

    def possible_gain(self, solution: Solution) -> float:
        """Estimated, as if every row had the mean curvature."""
        centred, eta = self.prepared.centred, self.linear_predictor(solution[-1:], self.rows)[0]
        residuals, variances = self.family.derivatives(self.rows.y, eta)
        return self._explained(centred.root * residuals) / float(centred.root**2 @ variances)

    def is_saturated(self, solution: Solution) -> bool:
        can_all_escape = self.family.escapes(self.rows.y).all()
        return bool(can_all_escape and self.error(solution[-1:], self.rows)[0] < SATURATED)

    def has_unpenalised_fit(self, path: Solution) -> bool:
        moves = self.linear_predictor(path[-1:], replace(self.rows, offset=None))
        if (moves * self.family.escapes(self.rows.y) > 0).all():  # it separates the outcomes
            return False
        try:
            self._at_zero()
        except (ValueError, ConvergenceError):  # separated, or too large to factor
            return False
        return True

    def likelihood(self, solution: Solution) -> Likelihood:
        rows, family, intercept = self.rows, self.family, self.settings.intercept
        weights = np.ones(len(rows.y)) if rows.weights is None else rows.weights
        eta = self.linear_predictor(solution, rows)[0]
        null = GeneralisedModel(rows.keep(np.arange(0)), self.settings, family)
        null_eta = null.linear_predictor(null.solve(np.zeros(1)), null.rows)[0]
        counts = weights * rows.units.weight
        deviance, null_deviance = (
            float(counts @ family.deviance(rows.y, at)) for at in (eta, null_eta)
        )
        residuals, variances = family.derivatives(rows.y, eta)
        precisions = np.maximum(weights * variances, 1e-300)
        fitted = eta - (0.0 if rows.offset is None else rows.offset)
        centred = replace(rows, y=fitted, weights=precisions).centre(intercept)
        return Likelihood(
            deviance,
            null_deviance,
            family.saturated(rows.y, counts) - deviance / 2,
            Geometry(centred, intercept, 1 / rows.units.x, rows.units.x),
            centred.y,
            weights * residuals / centred.root,
        )

    def follow_folds(
        self, lams: Array, counts: Array, starts: list[Solution] | None
    ) -> Iterator[list[Solution]]:
        """As `follow`, for folds: each row of `counts` is how often one trains on each row."""
        problem = self._at_null
        if self.settings.standardize and self.settings.penalty.l1:
            problem = replace(problem, scales=self._fold_scales(counts))
        if self.settings.penalty.on_mean:  # so that the folds share one penalty
            weights = self.prepared.centred.root**2
            counts = counts * (weights.sum() / (counts @ weights))[:, None]
        loss, folds, done = replace(self._loss, counts=counts), len(counts), 0
        for solution in self._solve(problem, loss, lams * self.prepared.per_lam, starts, dfs=False):
            solved = lams[done : done + len(solution) // folds]
            yield [replace(solution[fold::folds], penalties=solved) for fold in range(folds)]
            done += len(solved)

    def unpenalised_rank(self) -> int:
        """Of the columns with no penalty. Raises `SeparationError` if they have no fit."""
        return len(self._null_fit.free)

    def _fold_scales(self, counts: Array) -> Array:
        """Each fold's scale for each penalised column, as a multiple of that of all the rows."""
        centred = self.rows.centre(True)
        shares = counts / (counts @ centred.root**2)[:, None]
        means, squares = np.zeros((2, len(counts), len(centred.norms)))
        for part, block in centred.design.row_blocks():
            means += (shares[:, part] * centred.root[part]) @ block
            squares += shares[:, part] @ block**2
        whole = centred.spreads**2
        ratios = np.divide(squares - means**2, whole, out=np.ones(means.shape), where=whole > 0)
        scales: Array = np.sqrt(ratios.clip(FLOOR**2))
        return scales[:, self.prepared.columns]

    @cached_property
    def _loss(self) -> Loss:
        rows, prepared = self.rows, self.prepared
        root, basis = prepared.centred.root, prepared.free_basis
        return Loss(self.family, rows.y, rows.offset, root, basis, counts=np.ones(1))

    @cached_property
    def _null_fit(self) -> Iterate:
        """With every penalised coefficient zero."""
        return self._maximum_likelihood(np.arange(0))

    @cached_property
    def _at_null(self) -> Problem:
        residual = self._null_fit.residual
        return replace(self.prepared.problem, y=residual, y_norm=float(np.linalg.norm(residual)))

    @property
    def _curvature(self) -> float:
        return float(np.average(self._null_fit.curvature, weights=self.rows.weights))

    @cached_property
    def _row_span(self) -> Spectrum | None:
        """Of a wide design under ridge, whose solutions lie in the span of its rows."""
        problem, (rows, width) = self.prepared.problem, self.prepared.problem.design.shape
        applies = width > rows and not (self.settings.penalty.l1 or problem.positive)
        return self.ridge.spectrum if applies and not problem.route.iterates else None

    def _follow(self, penalties: Array, start: Solution | None, dfs: bool) -> Iterator[Solution]:
        loss = self._loss
        if self.settings.only_scored:  # as one fold that trains on every row
            loss = replace(loss, counts=np.ones((1, len(loss.y))))
        return self._solve(self._at_null, loss, penalties, None if start is None else [start], dfs)

    def _solve(
        self,
        problem: Problem,
        loss: Loss,
        penalties: Array,
        starts: list[Solution] | None,
        dfs: bool,
    ) -> Iterator[Solution]:
        span = self._row_span
        start = self._start(starts, len(np.atleast_2d(loss.counts)))
        if span is not None:
            assert span.left is not None
            start = replace(
                start, coef=problem.design.times(start.coef) @ span.left / span.singular
            )
            design, ones = DenseDesign(span.left * span.singular), np.ones(len(span.singular))
            problem = Problem(design, problem.y, span.singular, 0.0, 0 * ones, 0 * ones, ones, 1.0)
        for solution, free in solve_newton(problem, loss, penalties, start, dfs):
            if span is not None:
                coefs = span.combine(solution.coefs)
                solution = replace(solution, columns=np.arange(coefs.shape[1]), coefs=coefs)
            yield self._restore_with(solution, free)

    def _start(self, solutions: list[Solution] | None, fits: int) -> Start:
        """From the last row of each fit's solution."""
        prepared = self.prepared
        if solutions is None:
            free = np.tile(self._null_fit.free, (fits, 1))
            return Start(np.inf, np.zeros((fits, len(prepared.columns))), free)
        starts = [prepared.start(solution) for solution in solutions]
        last = Solution.stack([solution[-1:] for solution in solutions])
        linear = self.linear_predictor(last, replace(self.rows, offset=None))
        free = linear * self._loss.root @ self._loss.free_basis
        return Start(starts[0].penalty, np.array([start.coef for start in starts]), free)

    def _restore_with(self, solution: Solution, free: Array) -> Solution:
        """Given its coordinates in the free basis."""
        first = int(self.settings.intercept)
        level = free[..., :first].sum(axis=-1) / self.prepared.centred.weight**0.5
        if solution.gaps.any():
            solution = replace(solution, gaps=solution.gaps / (self._null_value or 1.0))
        return self.prepared.restore(solution, level, free[..., first:])

    @cached_property
    def _null_value(self) -> float:
        return self._loss.value(self._null_fit.fitted)

    def _maximum_likelihood(self, columns: Index) -> Iterate:
        """On the unpenalised columns, and on these of the problem's."""
        try:
            return fit_unpenalised(self.prepared.problem.take(columns), self._loss)
        except Separation as found:
            free, coef = np.split(found.direction, [self._loss.free_basis.shape[1]])
            zero = np.zeros(1)
            way = self._restore_with(Solution.of(zero, columns, coef[None], gaps=zero), free)
            sizes = np.abs(way.coefs[0]) * self.prepared.centred.norms[way.columns]
            least = 1e-4 * max(sizes.max(initial=0), np.abs(free).max(initial=0))
            blamed = np.argsort(-sizes)[: np.count_nonzero(sizes > least)]
            raise SeparationError(way.columns[blamed], found.complete) from None

    def _at_zero(self) -> Solution:
        settings, centred, scale = self.settings, self.prepared.centred, self.prepared.scale
        if settings.positive:
            found = self._maximum_likelihood(columns := np.flatnonzero(self.prepared.problem.norms))
            coef, rank = found.coef, int(np.count_nonzero(found.coef))
        elif settings.factors is not None:  # they have no say among equally good fits
            return make_model(self.rows, replace(settings, factors=None))._at_zero()
        else:
            geometry = Geometry(centred, settings.intercept, scale, self.rows.units.x)
            echelon = geometry.factors.echelon
            found, rank = self._maximum_likelihood(echelon.basis), len(echelon.basis)
            coef = echelon.least_norm(found.coef[:, None], scale)[:, 0] / scale
            columns = np.arange(len(coef))
        dfs, gaps = np.array([float(rank)]), np.array([found.gap])
        solution = Solution.of(np.zeros(1), columns, coef[None], dfs, gaps)
        return self._restore_with(solution, found.free)
