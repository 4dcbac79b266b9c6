"""Held-out error, by refitting on each fold's training rows.

Each fold is a `Model` of its own training rows. Ridge's folds are standardised by the spreads of
all the rows, which use no y. A fold's own would miss a far value among its test rows, and so
magnify its error that it alone would choose the penalty.

A lasso's folds take their own spreads, but at least half of those. Of two columns that agree on the
training rows, all the rows' spreads would make it drop the one that a test row needs.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from betahat._base import Array, Index
from betahat._design.reduction import Reduction, merge
from betahat._design.rows import Rows, Source
from betahat._model.generalised import GeneralisedModel, SeparationError, make_model
from betahat._model.model import Model
from betahat._model.settings import Settings
from betahat._solvers.problem import Solution
from betahat._validation.folds import Partition, Split, held_out_rows, standard_error
from betahat._validation.progress import track

if TYPE_CHECKING:
    from betahat._inputs.dask import DaskRows

# Folds that store this many entries in all keep their models from one call to the next, so that
# ridge factors each fold only once.
KEPT_ENTRIES = 2**23
# A family's folds are stepped together, at most so many at once, and with so many entries in all
# in their residuals or their Hessians.
MOST_TOGETHER, TOGETHER_ENTRIES = 20, 2**21
FEW = 3  # folds, at most, that are said to overrule the rest
BETTER = 0.8  # without them, another penalty must cut the error by this factor for each


@dataclass(frozen=True, eq=False)
class Scores:
    """Held-out errors at some penalties."""

    mean: Array
    se: Array


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Each prediction of a row by a fit that did not see it, at one penalty."""

    rows: Index
    predictions: Array
    folds: Index  # which row of `fits` made it
    fits: Solution


class KFold:
    """Scores descending penalties, in one call or several, and keeps each fold's fits."""

    def __init__(
        self,
        source: Rows | DaskRows,
        settings: Settings,
        splits: Partition | list[Split],
        progress: bool | None = False,
        like: KFold | None = None,
    ) -> None:
        """It shares its reductions with `like`, an earlier one of the same rows and splits."""
        self.settings, self.splits, self.progress = settings, splits, progress
        self.rows = source.in_memory
        self.parts: list[Reduction] | None = None
        self._trains: list[Reduction] = [] if like is None else like._trains
        # Tall data is read once: each fold is reduced, and the others are merged to train.
        reducible = self.rows is None or (self.rows.is_tall and settings.family is None)
        if reducible and isinstance(splits, Partition):
            self.parts = source.reduce_parts(splits.parts) if like is None else like.parts
        elif self.rows is None:
            raise ValueError("with a Dask array, folds must be a number or a label for each row")
        self.whole: Source = source
        if self.parts is not None:
            self.whole = merge(self.parts) if like is None else like.whole
        self.fits: list[list[Solution]] = [[] for _ in range(len(splits))]
        self.weights = np.zeros(len(splits))
        self._scored: dict[float, Array] = {}  # each fold's error, by penalty
        self._models: dict[int | None, Model] = {}
        stored = source.shape[1] ** 2 if self.parts or not self.rows else self.rows.design.stored
        self._keeps_models = stored * len(splits) <= KEPT_ENTRIES

    def model(self) -> Model:
        """Of all the rows. A large one is made afresh, so that two copies are never held."""
        keep = self._keeps_models or self.parts is not None or self.settings.family is not None
        return self._model(None, self.whole, keep)

    def score(self, lams: Array) -> Scores:
        errors = self.fold_errors(lams)
        self._scored.update(zip(lams.tolist(), errors.T, strict=True))
        shares = self.weights / self.weights.sum()
        return Scores(shares @ errors, standard_error(errors, shares))

    def fold_errors(self, lams: Array) -> Array:
        """One row a fold."""
        if lams[-1] and (group := self._together) > 0:
            return self._errors_together(lams, group)
        errors = np.empty((len(self.fits), len(lams)))
        folds = track(self._folds(), len(errors), "folds", self.progress)
        for fold, (train, test) in enumerate(folds):
            model, start = self._model(fold, train, self._keeps_models), self._start(fold, lams)
            with _in_fold(fold):
                errors[fold] = self._score(fold, model, list(model.follow(lams, start)), test)
        return errors

    def held_out(self, lam: float) -> HeldOut | None:
        """From the fits that were scored; None if the rows are not in memory."""
        if self.rows is None:
            return None
        fits = Solution.stack([_solution_at(lam, stretches) for stretches in self.fits])
        model, tests = self.model(), held_out_rows(self.splits)
        rows, predictions = np.concatenate(tests), []
        folds = np.repeat(np.arange(len(tests)), [len(test) for test in tests])
        if len(fits) <= MOST_TOGETHER:  # predicting every row costs less than picking some out
            return HeldOut(rows, model.predict(fits, self.rows)[folds, rows], folds, fits)
        for fold, test in enumerate(tests):
            predictions.append(model.predict(fits[fold : fold + 1], self.rows.take(test))[0])
        return HeldOut(rows, np.concatenate(predictions), folds, fits)

    def overrules_most(self, lam: float) -> bool:
        """Whether another penalty would do much better but for a few folds."""
        own = self._scored[lam] * self.weights
        others = np.array(list(self._scored.values())) * self.weights
        ranked = np.argsort(others - own)  # last, the folds most against each penalty
        own_sums = own[ranked].cumsum(axis=1)
        sums = np.take_along_axis(others, ranked, axis=1).cumsum(axis=1)
        dropped = np.arange(1, min(FEW, (len(own) - 1) // 2) + 1)
        return bool((sums[:, -1 - dropped] < BETTER**dropped * own_sums[:, -1 - dropped]).any())

    @cached_property
    def _fold_settings(self) -> Settings:
        if not self.settings.standardize:
            return self.settings
        return replace(self.settings, scale=self.model().prepared.scale)

    @cached_property
    def _together(self) -> int:
        """How many folds to step together, as weights on the whole design; 0 if each goes alone."""
        if self.settings.family is None or not isinstance(model := self.model(), GeneralisedModel):
            return 0
        if model.prepared.unpenalised is not None:  # a fold may lack a level, or be separated by it
            for fold, (train, _) in enumerate(self.splits):
                with _in_fold(fold):
                    own = GeneralisedModel(
                        model.rows.take(train), self._fold_settings, model.family
                    )
                    if own.unpenalised_rank() < model.unpenalised_rank():
                        return 0
        route, (rows, width) = model.prepared.problem.route, model.rows.shape
        if route.iterates and not route.locksteps:
            return 0
        return min(max(TOGETHER_ENTRIES // max(rows, min(rows, width) ** 2), 1), MOST_TOGETHER)

    def _errors_together(self, lams: Array, group: int) -> Array:
        model, errors = self.model(), np.empty((len(self.fits), len(lams)))
        assert isinstance(model, GeneralisedModel)
        splits, rows = iter(self.splits), model.rows
        for first in range(0, len(errors), group):
            trains, tests = zip(*islice(splits, group), strict=True)
            counts = np.array(
                [np.bincount(train, minlength=len(rows.y)) for train in trains], float
            )
            starts = [self._start(first + i, lams) for i in range(len(trains))]
            steps = model.follow_folds(lams, counts, [start for start in starts if start] or None)
            pieces = list(
                track(steps, len(lams), "penalties", self.progress, lambda at: len(at[0]))
            )
            for i, test in enumerate(tests):
                own = [piece[i] for piece in pieces]
                errors[first + i] = self._score(first + i, model, own, rows.take(test))
        return errors

    def _start(self, fold: int, lams: Array) -> Solution | None:
        earlier = self.fits[fold]
        return earlier[-1] if earlier and earlier[-1].penalties[-1] > lams[0] else None

    def _score(
        self, fold: int, model: Model, pieces: list[Solution], test: Rows | Reduction
    ) -> Array:
        self.fits[fold].append(Solution.stack(pieces))
        self.weights[fold] = test.weight
        return model.error(self.fits[fold][-1], test)

    def _model(self, fold: int | None, source: Source, keep: bool) -> Model:
        settings = self.settings if fold is None else self._fold_settings
        model = self._models.get(fold) or make_model(source, settings)
        if keep:
            self._models[fold] = model
        return model

    def _folds(self) -> Iterator[tuple[Source, Rows | Reduction]]:
        """Each fold's training rows and test rows."""
        if self.parts is not None:
            if self._keeps_models and not self._trains:
                self._trains += _complements(self.parts, [])
            yield from zip(self._trains or _complements(self.parts, []), self.parts, strict=True)
        elif self.rows is not None:
            for train, test in self.splits:
                yield self.rows.take(train), self.rows.take(test)


@contextmanager
def _in_fold(fold: int) -> Iterator[None]:
    try:
        yield
    except SeparationError as error:
        raise SeparationError(error.columns, error.complete, fold) from None


def _solution_at(lam: float, stretches: list[Solution]) -> Solution:
    stretch = next(stretch for stretch in stretches if lam in stretch.penalties)
    return stretch[np.flatnonzero(stretch.penalties == lam)]


def _complements(parts: Sequence[Reduction], outside: list[Reduction]) -> Iterator[Reduction]:
    """For each part, all the others merged with `outside`. Halving needs two merges a part."""
    if len(parts) == 1:
        yield outside[0]
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    yield from _complements(left, [merge([*outside, *right])])
    yield from _complements(right, [merge([*outside, *left])])
