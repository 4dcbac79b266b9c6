"""Read the columns of a data frame, a series or a dictionary, whichever library made it."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from betahat._base import EPS, Array, Index, Input, listing
from betahat._inputs.arrays import (
    is_dask_array,
    is_missing,
    is_number,
    is_sparse,
    precision_of,
    require_in_memory,
    require_unmasked,
)
from betahat._inputs.levels import LONG, NUMBER

if TYPE_CHECKING:
    from narwhals.stable.v2 import Series

WIDE = 15  # columns
UNNAMED = "x0"  # the name of a series that has none


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers; or, if there are `labels`, each row's position among them. NaN is missing."""

    name: str
    values: Array
    labels: Sequence[Hashable] | None = None  # sorted, or in the order of a categorical type
    declared: bool = False  # as a category, by its type
    precision: float = EPS

    @property
    def is_boolean(self) -> bool:
        return bool(self.labels) and all(isinstance(label, bool) for label in self.labels or ())

    @property
    def is_quantity(self) -> bool:
        return self.labels is None or self.is_boolean

    @property
    def has_words(self) -> bool:
        """Whether any label is neither a number nor the text of one."""
        return not all(map(_parses, self.labels or ()))

    def numbers(self, argument: str) -> Array:
        """The column where numbers are needed. True counts as 1."""
        if self.labels is None:
            return self.values
        words = [label for label in self.labels if not is_number(label)]
        if words:
            word = next((word for word in words if not _parses(word)), words[0])
            row = np.argmax(self.values == self.labels.index(word))
            raise TypeError(
                f"{argument} must hold numbers in column {self.name!r}, but has {word!r} in row "
                f"{row}; convert the column to a numeric type"
            )
        return np.array([*self.labels, np.nan], dtype=float)[self.codes]

    def with_numerals_read(self) -> Column:
        """As numbers, if every label is plainly the text of one."""
        texts = [str(label).strip() for label in self.labels or ()]
        if not texts or not all(re.fullmatch(NUMBER, text, re.IGNORECASE) for text in texts):
            return self
        return Column(self.name, np.array([*map(float, texts), np.nan])[self.codes])

    @property
    def codes(self) -> Index:
        """Each row's position among the labels, or −1 if it is missing."""
        return np.fmax(self.values, -1).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Category:
    """Marks a column of a dictionary as a category, as a categorical type does in a frame.

    Examples:
        >>> import betahat as bh
        >>> bh.ols({"zone": bh.Category([1, 2, 3, 1])}, [5, 7, 6, 4]).names
        ('zone[2]', 'zone[3]')
    """

    values: Input

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        entries: Iterator[Any] = iter(self.values)
        return entries

    def __getitem__(self, rows: Input) -> Input:
        """One label, or a category of several."""
        chosen = np.asarray(self.values, dtype=object)[rows]
        return Category(chosen) if np.ndim(chosen) else chosen


# A column is read only when it is needed, so that one a model does not use can hold anything. Its
# reader is told whether a category is wanted, whose levels may then be dates or long integers.
Frame: TypeAlias = dict[str, Callable[[bool], Column]]


def as_frame(argument: str, table: Input, whole: bool = False) -> Frame | None:
    """The columns by name, or None if this is not a container with names.

    The `whole` of a table includes the columns that its reader left out, such as identifiers.
    """
    if isinstance(table, list | tuple) and table and all(isinstance(at, Mapping) for at in table):
        keys = dict.fromkeys(key for record in table for key in record)
        table = {key: [record.get(key) for record in table] for key in keys}
    if isinstance(table, np.ndarray | list | tuple) or is_sparse(table):
        return None
    if isinstance(table, Column):
        return {table.name: lambda _: table}
    if isinstance(table, Category):
        table = {UNNAMED: table}
    if isinstance(table, Mapping):
        hidden = [key for key in getattr(table, "left_out", ()) if whole and key in table]
        return _named(argument, [*table, *hidden], table.__getitem__, read_column)
    require_in_memory(argument, table)
    if sys.modules.keys().isdisjoint(("pandas", "polars", "pyarrow")):
        return None
    return _from_library(argument, table)


def read_columns(
    frame: Frame, names: Iterable[str] | None = None, categories: Container[str] = ()
) -> list[Column]:
    """Those with these names, or all."""
    columns = [frame[name](name in categories) for name in (frame if names is None else names)]
    for column in columns:
        if len(column.values) != len(columns[0].values):
            raise ValueError(
                f"the columns of X differ in length: {columns[0].name!r} has "
                f"{len(columns[0].values)} rows, but {column.name!r} has {len(column.values)}"
            )
    return columns


def shared_index(arguments: Mapping[str, Input]) -> Input:
    """The pandas index of whichever arguments have one, or None.

    Rows are paired by position, which is wrong if pandas would have paired them otherwise.
    """
    if "pandas" not in sys.modules:
        return None
    indexed = []
    for name, given in arguments.items():
        if is_pandas(given):
            indexed.append((name, given.index))
        elif isinstance(given, Mapping):
            columns = {f"{name}[{key!r}]": column for key, column in given.items()}
            indexed += [(key, column.index) for key, column in columns.items() if is_pandas(column)]
    for name, index in indexed[1:]:
        first, reference = indexed[0]
        if len(index) != len(reference) or index.equals(reference):
            continue  # lengths that differ get a plainer error later
        if not index.astype(object).equals(reference.astype(object)):
            raise ValueError(
                f"the pandas indexes of {first} and {name} disagree, so their rows may not "
                f"correspond; align them with {name}.loc[{first}.index], or pass "
                f"{name}.to_numpy() to pair the rows by position"
            )
    return indexed[0][1] if indexed else None


def require_index(labels: Input, name: str, values: Input) -> None:
    """The same check, against the labels that a fit kept of its rows."""
    if labels is not None and is_pandas(values):
        pandas = sys.modules["pandas"]
        shared_index({"X": pandas.Series(index=pandas.Index(list(labels))), name: values})


def unwrap(argument: str, values: Input) -> Input:
    """The numbers of a series or a frame. Anything else is returned as it is."""
    if values is None or type(values) is np.ndarray or is_dask_array(values):
        return values
    if not (frame := as_frame(argument, values)):
        return values
    return np.column_stack([column.numbers(argument) for column in read_columns(frame)])


def is_pandas(values: Input, kinds: Sequence[str] = ("DataFrame", "Series")) -> bool:
    pandas = None if type(values) is np.ndarray else sys.modules.get("pandas")
    return pandas is not None and any(isinstance(values, getattr(pandas, kind)) for kind in kinds)


def _from_library(argument: str, table: Input) -> Frame | None:
    import narwhals.stable.v2 as nw

    if arrow := sys.modules.get("pyarrow"):  # Narwhals knows only Arrow's chunked containers
        if isinstance(table, arrow.RecordBatch):
            table = arrow.table(table)
        elif isinstance(table, arrow.Array):
            table = arrow.chunked_array([table])
        if isinstance(table, arrow.Table):
            _require_distinct(argument, table.column_names)
            table = table.drop_columns(_saved_index(table))
    if is_pandas(table, ["Categorical", "Index"]):
        table = sys.modules["pandas"].Series(table)
    if is_pandas(table, ["DataFrame"]):
        _require_distinct(argument, table.columns.tolist())
    frame = nw.from_native(table, pass_through=True, allow_series=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError(f"{argument} is a lazy frame; collect it first, as with .collect()")
    if isinstance(frame, nw.Series):
        name = UNNAMED if frame.name in (None, "") else str(frame.name)
        return {name: partial(_from_series, name, frame)}
    if isinstance(frame, nw.DataFrame):
        readers = _named(argument, frame.columns, frame.get_column, _from_series)
        is_wide = is_pandas(table) and len(readers) > WIDE
        return readers | _from_blocks(table, readers) if is_wide else readers
    return None


def _from_blocks(table: Input, readers: Frame) -> Frame:
    """For pandas' plain numbers, a type at a time. Taking out one column costs as much as many."""

    def read(name: str, numbers: Array, precision: float, category: bool) -> Column:
        return readers[name](True) if category else Column(name, numbers, precision=precision)

    quick: Frame = {}
    dtypes = table.dtypes
    for dtype in {at for at in dtypes.tolist() if isinstance(at, np.dtype) and at.kind in "fiu"}:
        block = table.loc[:, (dtypes == dtype).to_numpy()]
        numbers = block.to_numpy()
        precision, columns = precision_of(numbers), np.asarray(numbers, dtype=np.float64).T
        pairs = zip(map(str, block.columns.tolist()), columns, strict=True)
        quick |= {name: partial(read, name, at, precision) for name, at in pairs if name in readers}
    return quick


def _saved_index(table: Input) -> list[str]:
    """The columns of an Arrow table that were the index of a pandas frame."""
    saved = (table.schema.pandas_metadata or {}).get("index_columns", ())
    return [name for name in table.column_names if name in saved]


def _named(
    argument: str, keys: Iterable[Any], get: Callable[[Any], Input], read: Callable[..., Column]
) -> Frame:
    def read_key(key: Any, category: bool) -> Column:
        return read(str(key), get(key), category)

    _require_distinct(argument, keys)
    # Arrow and Parquet give this name to a pandas index, and to nothing else.
    kept = [key for key in keys if not str(key).startswith("__index_level_")]
    return {str(key): partial(read_key, key) for key in kept}


def _require_distinct(argument: str, keys: Iterable[object]) -> None:
    if repeated := [name for name, count in Counter(map(str, keys)).items() if count > 1]:
        raise ValueError(
            f"{argument} has duplicate column names: {listing(repeated)}; rename or drop the copies"
        )


def _from_series(name: str, series: Series[Any], category: bool) -> Column:
    import narwhals.stable.v2 as nw

    dtype, native = series.dtype, series.to_native()
    if not category and (dtype.is_float() or dtype.is_integer()):
        too_wide = dtype in (nw.Int128, nw.UInt128)  # for NumPy
        numbers = (series.cast(nw.Float64) if too_wide else series).to_numpy()
        return Column(name, np.asarray(numbers, dtype=np.float64), precision=precision_of(numbers))
    if not category and dtype.is_temporal():
        raise _date_error(name)
    declared = dtype in (nw.Categorical, nw.Enum)
    if is_pandas(native) and (declared or dtype == nw.String or dtype.is_integer()):
        rows, distinct = native.factorize(use_na_sentinel=False)  # far quicker than a list
        entries = distinct.tolist()
    else:
        rows, entries = slice(None), series.to_list()
    if declared:
        order = dtype.categories if isinstance(dtype, nw.Enum) else _order(native)
        column = _labelled(name, entries, order, declared=True)
    else:
        column = (_as_category if category else _from_entries)(name, entries)
    return replace(column, values=column.values[rows])


def _order(series: Input) -> Iterable[Hashable]:
    """Of a pandas categorical or an ordered Arrow dictionary. Others are accidents of reading."""
    if is_pandas(series):
        if not hasattr(series.dtype, "pyarrow_dtype"):
            return getattr(series.dtype, "categories", ())
        series = series.array.__arrow_array__()
    ordered = getattr(getattr(series, "type", None), "ordered", False)
    return series.combine_chunks().dictionary.to_pylist() if ordered else ()


def read_column(name: str, values: Input, category: bool = False) -> Column:
    """Any sequence or series. A single value is a column of one row."""
    if isinstance(values, Category):
        return read_column(name, values.values, category=True)
    frame = as_frame(f"X[{name!r}]", values) or {}
    if len(frame) == 1:
        (read,) = frame.values()
        return replace(read(category), name=name)
    require_in_memory(f"X[{name!r}]", values)
    require_unmasked(f"column {name!r} of X", values)
    array = np.atleast_1d(values if hasattr(values, "dtype") else np.array(values, dtype=object))
    if array.ndim != 1:
        raise ValueError(f"column {name!r} of X must be 1-D, but has shape {array.shape}")
    if category:  # dates finer than Python's would be listed as integers
        array = array.astype("datetime64[us]") if array.dtype.kind == "M" else array
        return _as_category(name, array.tolist())
    if array.dtype.kind in "mM":
        raise _date_error(name)
    if array.dtype.kind in "iuf":
        return Column(name, np.asarray(array, dtype=np.float64), precision=precision_of(array))
    return _from_entries(name, array.tolist())


def _from_entries(name: str, entries: list[Any]) -> Column:
    """Python objects of any types: numbers if all are, and otherwise labels."""
    samples = dict(zip(map(type, entries), entries, strict=True)).values()  # one of each type
    for entry in samples:
        if not (_is_label(entry) or is_number(entry) or _is_gap(entry)):
            if hasattr(entry, "strftime") or hasattr(entry, "total_seconds"):
                raise _date_error(name)
            raise TypeError(
                f"column {name!r} holds {type(entry).__name__} values, such as {entry!r:.40}; "
                "convert it to real numbers or to text, or drop it"
            )
    if any(map(_is_label, samples)):
        return _labelled(name, entries, (), declared=False)
    return Column(name, np.array([np.nan if _is_gap(entry) else float(entry) for entry in entries]))


def _as_category(name: str, entries: list[Any]) -> Column:
    column = _labelled(name, entries, (), declared=True)
    labels = [as_label(at) if isinstance(at, float) else at for at in column.labels or ()]
    return replace(column, labels=labels)


def _labelled(name: str, entries: list[Any], order: Iterable[Any], declared: bool) -> Column:
    """Sorted by `order`; failing that, numbers by value, and then text."""
    rank = {label: place for place, label in enumerate(order)}
    present = sorted(
        (entry for entry in dict.fromkeys(entries) if not _is_gap(entry)),
        key=lambda label: (rank.get(label, 0), label if is_number(label) else np.inf, str(label)),
    )
    places = {label: place for place, label in enumerate(present)}
    values = np.fromiter(map(places.get, entries, repeat(np.nan)), float, len(entries))
    return Column(name, values, [_plain(label) for label in present], declared)


def as_label(number: float) -> float:
    """A whole number is named 2, and not 2.0."""
    return int(number) if number.is_integer() and abs(number) <= LONG else number


def _plain(label: Any) -> Hashable:
    """A number, a Boolean or text, which can be compared anywhere and saved."""
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, int | str):
        return label
    return float(label) if is_number(label) else str(label)


def _is_label(entry: object) -> bool:
    # One row of a frame holds the bins of `pandas.cut` as plain objects.
    return isinstance(entry, str | bool | np.bool_) or type(entry).__name__ == "Interval"


def _is_gap(entry: object) -> bool:
    # Some readers of CSV leave an empty cell as text.
    return not entry.strip() if isinstance(entry, str) else is_missing(entry)


def _parses(word: Any) -> bool:
    try:
        float(word)
    except (TypeError, ValueError):
        return False
    return True


def _date_error(name: str) -> TypeError:
    return TypeError(
        f"column {name!r} holds dates or durations; turn them into numbers (such as days since a "
        "start) or categories (such as the month), or drop the column"
    )
