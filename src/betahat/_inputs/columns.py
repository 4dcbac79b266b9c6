"""What a fit remembers of the columns of X, to name them and to read new rows."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import currentframe

import numpy as np

from betahat._base import Array, Input, listing
from betahat._design.interface import Design
from betahat._inputs.arrays import as_design, complete_rows
from betahat._inputs.coding import Variable, as_matrix, require_complete, unseen_levels
from betahat._inputs.frames import UNNAMED, Column, Frame, as_frame, is_pandas, read_columns


@dataclass(frozen=True)
class Columns:
    count: int
    variables: tuple[Variable, ...] = ()  # if X was a frame, or had its gaps filled
    named: bool = False  # whether new rows are matched by name
    missing: str = "error"
    penalised: bool = True  # if so, a level that was never seen is shrunk all the way

    @cached_property
    def names(self) -> tuple[str, ...]:
        terms = tuple(term for variable in self.variables for term in variable.terms)
        return terms or tuple(f"x{j}" for j in range(self.count))

    @property
    def categories(self) -> list[str]:
        return [variable.name for variable in self.variables if variable.levels is not None]

    @property
    def _width(self) -> int:
        """Of X as it was given, before any coding."""
        return len(self.variables) or self.count

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}

    def name(self, place: int) -> str:
        return self.names[place] if self.variables else f"x{place}"

    def place(self, name: object) -> int | None:
        """The column with this name, if any, found without naming millions of hashed ones."""
        if self.variables:
            return self._places.get(str(name))
        match = re.fullmatch(r"x(0|[1-9][0-9]*)", str(name))
        return int(match[1]) if match and int(match[1]) < self.count else None

    def encode(self, X: Input, first: int = 0) -> Design:
        """New rows, with these columns. A 1-D X is one row, or one column."""
        frame = as_frame("X", X)
        if frame is not None and is_pandas(X, ["Series"]) and self._is_row(X):
            frame = as_frame("X", X.to_frame().T) if self.named else None
        if frame is not None and self.named:
            design = self._code(self._by_name(frame))
        else:
            array = X if frame is None else self._by_position(X, frame)
            design = as_design(array, one_row=self._width > 1, first=first)
            self.require_array_of(design.shape[1])
            if self.missing == "fill":
                design = self._code(as_columns(design.dense()))
        complete_rows(design, self.names if self.named else None, first, self.missing == "drop")
        return design

    def require_array_of(self, width: int) -> None:
        """Raise unless an array this wide can stand for these columns."""
        if categories := self.categories:
            raise TypeError(
                f"the model was fitted to a frame with categories ({listing(categories)}), so X "
                "must be a frame or a dictionary with the same names, not an array"
            )
        if width != self._width:
            raise ValueError(f"X has {width} columns, but the model was fitted to {self._width}")

    def per_column(self, argument: str, values: Input) -> Input:
        """Expand values by name to one a column, 1 by default. A variable covers its terms."""
        if self.named and is_pandas(values, ["Series"]):
            names = {variable.name for variable in self.variables}
            if values.index.dtype.kind == "O" or set(map(str, values.index)) == names:
                values = dict(values.items())
        if not isinstance(values, Mapping):
            return values
        given = {str(name): value for name, value in values.items()}
        known = {*self.names, *(variable.name for variable in self.variables)}
        if unknown := [name for name in given if name not in known]:
            raise ValueError(f"{argument} names {unknown[0]!r}, which is not a column of X")
        expanded = [
            given.get(term, given.get(variable.name, 1.0))
            for variable in self.variables
            for term in variable.terms
        ]
        return expanded or [given.get(name, 1.0) for name in self.names]

    def _is_row(self, series: Input) -> bool:
        """Whether a pandas series is one row, as `frame.iloc[0]` is, rather than one column."""
        if not self.named or len(self.variables) != 1:
            return self._width > 1
        name = self.variables[0].name
        return str(series.name) != name and name in map(str, series.index)

    def _by_name(self, frame: Frame) -> list[Column]:
        names = [variable.name for variable in self.variables]
        if len(names) == len(frame) == 1 and UNNAMED in (*names, *frame):  # it matches any name
            frame = dict(zip(names, frame.values(), strict=True))
        if absent := [name for name in names if name not in frame]:
            raise ValueError(
                f"X is missing columns that the model was fitted to: {listing(absent)}. Columns "
                f"are matched by name, so add or rename them; X has {listing(frame) or 'none'}"
            )
        return read_columns(frame, names)

    def _by_position(self, X: Input, frame: Frame) -> Array:
        """A frame's columns in their own order, for a model that knows no names."""
        table = np.column_stack([column.numbers("X") for column in read_columns(frame)])
        return table[:, 0] if len(getattr(X, "shape", ())) == 1 else table

    def _code(self, columns: list[Column]) -> Design:
        if self.missing == "error":
            require_complete(columns)
        fill = self.missing == "fill"
        unseen = "; ".join(
            f"{variable.name!r}: {listing(levels, 50)}"
            for variable, column in zip(self.variables, columns, strict=True)
            if (levels := unseen_levels(variable, column, fill))
        )
        if unseen and not self.penalised:
            raise ValueError(
                f"X has levels that the fit never saw, and cannot estimate without a penalty "
                f"({unseen}). Drop or recode those rows, pool rare levels, or fit with a penalty"
            )
        if unseen:
            message = f"X has levels that the fit never saw, which are given no effect ({unseen})"
            warnings.warn(message, stacklevel=_depth_of_caller())
        return as_matrix(self.variables, columns, fill, self.penalised)


def as_columns(matrix: Array, precision: float = Column.precision) -> list[Column]:
    return [Column(f"x{j}", values, precision=precision) for j, values in enumerate(matrix.T)]


def _depth_of_caller() -> int:
    """The stack level that points a warning at the user's own line."""
    frame, depth = currentframe(), 0
    while frame is not None and frame.f_globals.get("__name__", "").startswith("betahat"):
        frame, depth = frame.f_back, depth + 1
    return depth
