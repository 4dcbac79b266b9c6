"""A fitted model as JSON. Every later release must read every version that was ever written."""

from __future__ import annotations

import json
import math
import os
import secrets
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from betahat._base import Array
from betahat._inputs.coding import Variable
from betahat._inputs.columns import Columns
from betahat._model.settings import RIDGE, Penalty, Settings
from betahat._results.description import Description
from betahat._solvers.newton.families import FAMILIES

FORMAT, VERSION = "betahat model", 1
MOST_COLUMNS = 2**28  # so that a damaged file cannot ask for all the memory
NUMBER, LABEL, NULL = (int, float), (str, int, float, bool), type(None)


class Saved(NamedTuple):
    coef: Array
    intercept: float
    lam: float
    gap: float | None
    df: float
    about: Description


def write(path: str | PathLike[str], model: Saved) -> None:
    text = json.dumps(_to_json(model), indent=2, ensure_ascii=False, allow_nan=False) + "\n"
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot save {path}: there is no folder {target.parent}")
    # Renaming is atomic, so a reader finds the old file or the new one, and never a part.
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def read(path: str | PathLike[str]) -> Saved:
    content = Path(path).read_bytes()
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not a saved model, or is damaged: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is JSON, but not a model that Fit.save wrote")
    try:
        version = _field(document, "version", int)
        if version <= VERSION:
            return _from_json(document)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"the saved model {path} is damaged: {error}") from None
    raise ValueError(
        f"{path} is in version {version} of the format, from a newer betahat; this one reads up to "
        f"version {VERSION}, so upgrade it"
    )


def _to_json(model: Saved) -> dict[str, Any]:
    about, settings, columns = model.about, model.about.settings, model.about.columns

    def by_name(values: Array) -> dict[str, float]:
        return {columns.name(j): float(values[j]) for j in np.flatnonzero(model.coef).tolist()}

    return {
        "format": FORMAT,
        "version": VERSION,
        "family": about.family,
        "event": about.event,
        "lam": model.lam,
        "l1_ratio": settings.penalty.l1 if settings.penalty.per_row else None,
        "standardize": settings.standardize,
        "positive": settings.positive,
        "has_intercept": settings.intercept,
        "has_offset": about.has_offset,
        "missing": columns.missing,
        "dropped": about.dropped,
        "unseen_levels": "no effect" if columns.penalised else "error",
        "df": None if math.isnan(model.df) else model.df,
        "gap": model.gap,
        "intercept": model.intercept,
        "coefficients": by_name(model.coef),
        "standard_deviations": None if about.spreads is None else by_name(about.spreads),
        "columns": columns.count,
        "match_by_name": columns.named,
        "variables": [_variable_to_json(variable) for variable in columns.variables],
    }


def _variable_to_json(variable: Variable) -> dict[str, Any]:
    if variable.levels is None:
        kind: dict[str, Any] = {"fill": variable.fill, "indicator": variable.indicator}
    else:
        kind = {"levels": variable.levels, "first_is_reference": variable.reference}
    return {"name": variable.name, **kind, "rows": variable.counts}


def _from_json(document: dict[str, Any]) -> Saved:
    def flag(name: str) -> bool:
        return bool(_field(document, name, bool))

    columns = Columns(
        _field(document, "columns", int),
        tuple(map(_variable_from_json, _field(document, "variables", list))),
        flag("match_by_name"),
        _choice(document, "missing", "error", "drop", "fill"),
        _choice(document, "unseen_levels", "no effect", "error") == "no effect",
    )
    terms = sum(len(variable.terms) for variable in columns.variables)
    expected = columns.count if columns.named or columns.missing == "fill" else 0
    if not 0 < columns.count <= MOST_COLUMNS or terms != expected:
        raise ValueError("its variables do not match its number of columns")
    ratio, df = (_field(document, name, *NUMBER, NULL) for name in ("l1_ratio", "df"))
    settings = Settings(
        RIDGE if ratio is None else Penalty.elastic_net(float(ratio)),
        flag("has_intercept"),
        flag("standardize"),
        positive=flag("positive"),
        family=FAMILIES[_choice(document, "family", *FAMILIES)],
    )
    spreads = _field(document, "standard_deviations", dict, NULL)
    about = Description(
        settings,
        columns,
        _field(document, "event", *LABEL, NULL),
        flag("has_offset"),
        _field(document, "dropped", int),
        None if spreads is None else _by_column(spreads, columns),
    )
    coef = _by_column(_field(document, "coefficients", dict), columns)
    intercept, lam = (float(_field(document, name, *NUMBER)) for name in ("intercept", "lam"))
    gap = _field(document, "gap", *NUMBER, NULL)
    return Saved(coef, intercept, lam, gap, math.nan if df is None else float(df), about)


def _variable_from_json(entry: Any) -> Variable:
    name, counts = _field(entry, "name", str), _items(entry, "rows", int, NULL)
    if "levels" in entry:
        levels = _items(entry, "levels", *LABEL)
        reference = _field(entry, "first_is_reference", bool)
        variable = Variable(name, levels, reference, counts=counts)
    else:
        fill, indicator = _field(entry, "fill", *NUMBER, NULL), _field(entry, "indicator", bool)
        variable = Variable(name, fill=fill, indicator=indicator, counts=counts)
    if len(counts) != len(set(variable.terms)):
        raise ValueError(f"the levels of {name!r} do not match its counts of rows")
    return variable


def _by_column(values: dict[str, Any], columns: Columns) -> Array:
    array = np.zeros(columns.count)
    for name in values:
        if (place := columns.place(name)) is None:
            raise ValueError(f"it has a number for {name!r}, which is none of its columns")
        array[place] = _field(values, name, *NUMBER)
    return array


def _field(entry: Any, name: str, *kinds: type) -> Any:
    if not isinstance(entry, dict) or name not in entry:
        raise ValueError(f"{name!r} is missing")
    value = entry[name]
    if type(value) not in kinds or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError(f"{name!r} cannot be {value!r:.40}")
    return value


def _items(entry: Any, name: str, *kinds: type) -> tuple[Any, ...]:
    return tuple(_field({name: item}, name, *kinds) for item in _field(entry, name, list))


def _choice(entry: Any, name: str, *choices: str) -> str:
    if (value := _field(entry, name, str)) not in choices:
        raise ValueError(f"{name!r} cannot be {value!r:.40}")
    return str(value)
