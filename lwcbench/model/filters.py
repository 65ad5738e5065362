"""Conditions such as `key_bits>=96` or `candidate=Ascon|Xoodyak`, on any column of a study."""

import operator
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from lwcbench.errors import InputError, choose
from lwcbench.model.case import METRICS, Case, number
from lwcbench.model.cycles import block
from lwcbench.model.designs import Designs, take
from lwcbench.study.data import StudyData
from lwcbench.study.fields import FIELDS, SYNONYMS, Field
from lwcbench.study.numbers import readings
from lwcbench.study.sheet import column_name

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_METRIC_COLUMNS = {column_name(name): metric.column for name, metric in METRICS.items()}


class Condition(NamedTuple):
    column: str
    relation: str
    value: str


def parse(text: str) -> Condition:
    if not (match := re.fullmatch(r"([^<>=!]+)(<=|>=|!=|==|=|<|>)(.*)", text)):
        raise InputError(f"--where {text!r}: write COLUMN, one of = != < <= > >=, and a value")
    column = column_name(match[1])
    return Condition(_METRIC_COLUMNS.get(column, column), match[2], match[3].strip())


def conditions(study: StudyData, case: Case) -> list[str]:
    """The case's conditions, and those of the study on columns that the case does not mention."""
    mentioned = {parse(text).column for text in case.where}
    return [
        *(text for text in study.settings.where if parse(text).column not in mentioned),
        *case.where,
    ]


def attributes(designs: Designs) -> dict[str, np.ndarray]:
    """Every column that the study holds about a design, and `hash`: whether it can hash."""
    packages = designs.study.tables["packages"]
    row = pd.Index(packages["package"]).get_indexer(designs.variants["package"])
    found = {str(name): take(np.asarray(column), row) for name, column in packages.items()}
    for source in (designs.variants, designs.built):
        for name, values in source.items():
            empty = np.isnan(values) if values.dtype.kind == "f" else ~values.astype(bool)
            found[name] = np.where(empty, found[name], values) if name in found else values
    del found["design"]
    return {"hash": np.where(np.isnan(block(designs, "hash").cycles), "no", "yes").astype(object)} | found


def rejections(designs: Designs, case: Case, results: Mapping[str, np.ndarray]) -> list[tuple[np.ndarray, str]]:
    if not (texts := conditions(designs.study, case)):
        return []
    columns = designs.study.remember(("attributes", designs.platform.name), lambda: attributes(designs))
    columns = columns | dict(results)
    return [(~_holds(parse(text), columns), f"filtered out by {text}") for text in texts]


def _holds(condition: Condition, columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """An empty cell meets only `!=` and a comparison with nothing."""
    values = columns[choose("column", condition.column, columns)]
    option = f"where {condition.column}"
    if condition.relation in _ORDERINGS:
        return _ORDERINGS[condition.relation](
            _as_numbers(values, condition), number(option, condition.value, zero=True)
        )
    wanted = [part.strip() for part in condition.value.split("|")]
    if values.dtype.kind == "f":
        equal = np.isin(values, [number(option, part, zero=True) for part in wanted if part])
        equal |= np.isnan(values) & ("" in wanted)
    elif choices := ("yes", "no") if condition.column == "hash" else FIELDS.get(condition.column, Field("")).choices:
        named = [part and choose(condition.column, SYNONYMS.get(part.lower(), part), choices) for part in wanted]
        equal = np.isin(values, named)
    else:
        # The whole text counts too, for a name that holds a bar.
        folded = {part.casefold() for part in [*wanted, condition.value]}
        equal = np.array([text.casefold() in folded for text in values], dtype=bool)
        if condition.column in ("variant", "candidate") and condition.value.casefold() not in map(str.casefold, values):
            for part in wanted:
                choose(condition.column, part, values)
    return ~equal if condition.relation == "!=" else equal


def _as_numbers(values: np.ndarray, condition: Condition) -> np.ndarray:
    if values.dtype.kind == "f":
        return values
    codes, distinct = pd.factorize(values)
    possible = [set(readings(text).values()) if text else {np.nan} for text in distinct]
    for text, numbers in zip(distinct, possible, strict=True):
        if len(numbers) != 1:
            raise InputError(f"--where {''.join(condition)}: the column holds {text!r}, which is not a clear number")
    return np.array([numbers.pop() for numbers in possible])[codes]
