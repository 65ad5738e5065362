"""One table of a study: from text cells to checked, typed columns."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from lwcbench.errors import unknown
from lwcbench.study.fields import SCHEMAS, SYNONYMS, Field
from lwcbench.study.numbers import MISSING, parse_columns
from lwcbench.study.sheet import Sheet, read_sheet

MAX_NAME_LENGTH = 200
_SUGGESTIONS = 20
_NOTHING = {case(word) for word in (*MISSING, "no", "none", "false") for case in (str.lower, str.upper, str.title)}


def read_table(path: Path, table: str) -> Sheet:
    first = SCHEMAS[table].required[0]
    # A title can be the table's first word too; a header names more than one column.
    return read_sheet(
        path,
        lambda names: first in names and sum(map(bool, names)) > (table != "packages"),
        f"a column {first!r}",
    )


def typed(sheet: Sheet | None, table: str, names: Mapping[str, Iterable[str]], problems: list[str]) -> pd.DataFrame:
    """Every column of the schema, then the file's other columns as text.

    `names` gives, for columns that refer to something, the names they may hold.
    """
    schema = SCHEMAS[table]
    cells = sheet.cells if sheet else pd.DataFrame()
    columns: dict[str, np.ndarray] = {
        name: np.full(len(cells), np.nan) if field.numeric else np.full(len(cells), field.default, dtype=object)
        for name, field in schema.fields.items()
    }
    if sheet:
        columns |= {name: cells[name].to_numpy() for name in cells if name not in columns}
        present = {name: field for name, field in schema.fields.items() if name in cells}
        columns |= parse_columns(sheet, {n: f for n, f in present.items() if f.numeric}, problems)
        for name, field in present.items():
            if not field.numeric:
                known = field.choices or names.get(name)
                columns[name] = spelled(sheet, name, known, field, problems)
        for name in schema.required:
            if name not in cells:
                problems.append(f"{sheet.path}: no column {name!r}; it has {', '.join(cells)}")
            else:
                blank = MISSING if schema.fields[name].numeric else {""}
                complain(sheet, cells[name].isin(blank).to_numpy(), name, "is empty", problems)
    return pd.DataFrame(columns, index=cells.index)


def spelled(sheet: Sheet, column: str, known: Iterable[str] | None, field: Field, problems: list[str]) -> np.ndarray:
    """A text column, with references and choices in their one spelling."""
    cells = sheet.cells[column].to_numpy()
    if known is None:
        if column in ("variant", "candidate", "platform"):
            too_long = np.fromiter(map(len, cells), int, len(cells)) > MAX_NAME_LENGTH
            complain(sheet, too_long, column, f"is longer than {MAX_NAME_LENGTH} characters", problems)
        if column in ("protection", "caveat", "derived"):
            return np.where(sheet.cells[column].isin(_NOTHING), "", cells)
        return cells
    spelling = {name.casefold(): name for name in known}
    options = list(spelling.values())
    if field.choices:
        spelling |= {word: choice for word, choice in SYNONYMS.items() if choice in field.choices}
    spelling[""] = field.default
    codes, distinct = pd.factorize(cells)
    fixed = np.array([spelling.get(text.casefold()) for text in distinct], dtype=object)
    strange = pd.isna(fixed)
    # Suggestions are slow, so only the first few unknown names get one.
    messages = {
        code: unknown(column, distinct[code], options if count < _SUGGESTIONS else ())
        for count, code in enumerate(np.flatnonzero(strange))
    }
    complain(sheet, strange[codes], column, lambda position: messages[codes[position]], problems)
    return np.where(strange, distinct, fixed)[codes]


def complain(
    sheet: Sheet, wrong: np.ndarray, column: str, message: str | Callable[[int], str], problems: list[str]
) -> None:
    for position in np.flatnonzero(wrong):
        text = message if isinstance(message, str) else message(int(position))
        problems.append(f"{sheet.at(sheet.cells.index[position], column)}: {text}")


def identities(frame: pd.DataFrame, table: str) -> np.ndarray:
    """One number per row, equal for rows that describe the same thing."""
    identity = np.zeros(len(frame), dtype=np.int64)
    for name in SCHEMAS[table].identity:
        values = np.asarray(frame[name])
        if table == "variants":
            values = np.array([text.casefold() for text in values], dtype=object)
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        identity = pd.factorize(identity * len(distinct) + codes)[0]
    return identity


def check_rows(sheet: Sheet, frame: pd.DataFrame, table: str, problems: list[str]) -> None:
    """The rules that involve more than one cell."""
    identity = identities(frame, table)
    first = np.unique(identity, return_index=True)[1][identity]
    what = ", ".join(name for name in SCHEMAS[table].identity if name in sheet.cells)
    repeated = first != np.arange(len(frame))
    column = SCHEMAS[table].identity[0]
    complain(sheet, repeated, column, lambda i: f"duplicate of row {frame.index[first[i]]} (same {what})", problems)

    def empty(name: str) -> np.ndarray:
        return sheet.cells[name].isin(MISSING).to_numpy() if name in sheet.cells else np.ones(len(frame), bool)

    if table == "timing":
        complain(sheet, empty("cycles") & empty("time_us"), "cycles", "give cycles or time_us", problems)
    if table == "power":
        sizes = "give ad_bytes and msg_bytes, or neither for a long input"
        complain(sheet, empty("ad_bytes") != empty("msg_bytes"), "msg_bytes", sizes, problems)
