"""The result of `compare`."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from betahat._base import Array, Input, freeze
from betahat._results.distributions import t_quantile
from betahat._results.tables import Table, capitalise, format_number, make_frame
from betahat._validation.folds import standard_error


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Table):
    """The held-out errors of several methods, on the same folds.

    Attributes:
        methods: Their names, starting with "mean", which uses no column.
        fold_errors: Each method's mean squared error, or mean deviance, on each fold: shape
            (methods, folds). NaN for a method that had no fit.
        sizes: The mean number of nonzero coefficients of each.
        scheme: How rows were held out.
    """

    methods: tuple[str, ...]
    fold_errors: Array
    sizes: Array
    scheme: str
    _shares: Array  # of the held-out weight, in each fold
    _title: str
    _loss: str
    _failures: Mapping[str, str]

    def __post_init__(self) -> None:
        freeze(self.fold_errors, self.sizes)

    @property
    def errors(self) -> Array:
        """Each method's error over all the folds."""
        return self.fold_errors @ self._shares

    @property
    def best(self) -> str:
        """The method with the least error."""
        return self.methods[int(np.nanargmin(self.errors))]

    @property
    def differences(self) -> Array:
        """Each method's error, less that of the best."""
        differences: Array = self.errors - np.nanmin(self.errors)
        return differences

    @property
    def se(self) -> Array:
        """The standard error of each difference, from its spread over the folds.

        Folds share training rows, so their errors are correlated. The variance is enlarged for that
        by the factor 1 + K/(K − 1), after Nadeau and Bengio (2003).
        """
        return self._se_against(int(np.nanargmin(self.errors)))

    @property
    def margins(self) -> Array:
        """Half the width of a 95% interval for each difference."""
        return self._margins_against(int(np.nanargmin(self.errors)))

    @property
    def tied(self) -> tuple[str, ...]:
        """The other methods that cannot be told apart from the best: their intervals include 0."""
        close = zip(self.methods, self.differences <= self.margins, strict=True)
        return tuple(method for method, within in close if within and method != self.best)

    @property
    def beat_the_mean(self) -> tuple[str, ...]:
        """The methods whose gain over the mean is beyond its own 95% interval, the surest first.

        The best need not be among them, if a few wild predictions widen its interval.
        """
        surplus = np.nan_to_num(self.errors[0] - self.errors - self._margins_against(0))
        return tuple(self.methods[i] for i in np.argsort(-surplus) if surplus[i] > 0)

    @property
    def verdict(self) -> str:
        """The comparison in a sentence or two."""
        best, tied = _phrase([self.best]), [name for name in self.tied if name != "mean"]
        if self.best == "mean":
            return "No method predicts better than the mean."
        if not self.tied:
            return f"{capitalise(best)} predicts best, by more than the noise of the folds."
        first = f"{capitalise(best)} has the least error"
        first += f", but cannot be told apart from {_phrase(tied)}." if tied else "."
        if self.best in self.beat_the_mean:
            return f"{first} It clearly beats predicting the mean."
        if self.beat_the_mean:
            steady = _phrase(list(self.beat_the_mean[:1]))
            return f"{first} {capitalise(steady)} clearly beats predicting the mean."
        return f"{first} No gain over predicting the mean is beyond the noise of the folds."

    def to_frame(self, library: str = "pandas") -> Input:
        """One row a method, in "pandas", "polars" or "pyarrow"."""
        numbers = {self._loss: self.errors, "difference": self.differences, "se": self.se}
        return make_frame({"method": self.methods} | numbers | {"terms": self.sizes}, library)

    def _se_against(self, method: int) -> Array:
        count, paired = len(self._shares), self.fold_errors - self.fold_errors[method]
        return standard_error(paired.T, self._shares) * math.sqrt(1 + count / (count - 1))

    def _margins_against(self, method: int) -> Array:
        return self._se_against(method) * t_quantile(0.95, len(self._shares) - 1)

    def _content(self) -> tuple[str, list[list[str]], list[str]]:
        columns = {self._loss: self.errors, "above best": self.differences, "se": self.se}
        if self._loss == "mse":
            columns = {"rmse": np.sqrt(self.errors)} | columns
        rows = [["method", *columns, "terms"]]
        for i, method in enumerate(self.methods):
            numbers = (format_number(values[i]) for values in columns.values())
            rows.append([method, *numbers, format_number(self.sizes[i].round(1), 7)])
        failures = [f"There is no {name} fit: {why}." for name, why in self._failures.items()]
        title = f"Nested cross-validation, {self.scheme}: {self._title}"
        return title, rows, [self.verdict, *failures]


def _phrase(methods: list[str]) -> str:
    *others, last = (
        f"the {name}" if name in ("lasso", "elastic net") else name for name in methods
    )
    return f"{', '.join(others)} or {last}" if others else last
