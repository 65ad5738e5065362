"""New rows merged into one CSV file of a study, leaving the rest of it as its owner wrote it."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lwcbench.errors import refuse
from lwcbench.study.fields import SCHEMAS
from lwcbench.study.numbers import field_readings, proven_marks, readings
from lwcbench.study.sheet import TITLE_ROWS, Sheet, column_name, row_readers
from lwcbench.study.table import read_table, typed
from lwcbench.study.text import defuse

Row = dict[str, Any]
# NaN, None and "" leave a cell alone; this value empties it.
CLEAR = "\0clear"
# A row with this key is taken out. One of the study that is extended cannot be, and gets the value as a caveat.
REMOVE = "\0remove"
NOTES = ("source", "derived", "caveat")


def blank(value: Any) -> bool:
    return pd.isna(value) or value in ("", CLEAR)


def same(old: Any, new: Any) -> bool:
    if blank(old) or blank(new):
        return blank(old) and blank(new)
    if isinstance(old, str) and not isinstance(new, str):  # a column outside the schema is read as text
        return any(same(value, new) for value in readings(old).values())
    if isinstance(new, str):
        return cell_text(old).casefold() == cell_text(new).casefold()
    return math.isclose(old, new, rel_tol=1e-10)


def cell_text(value: Any, mark: str = ".") -> str:
    if blank(value):
        return ""
    if isinstance(value, str):
        return defuse(" ".join(value.split()))
    if value == math.inf:
        return "unlimited"
    text = f"{value:.0f}" if float(value).is_integer() else f"{value:.12g}".replace(".", mark)
    # A fourth decimal keeps 1.229 from looking like a thousands group.
    return text + "0" * (len(set(readings(text).values())) > 1)


def by_topic(note: str) -> dict[str, list[str]]:
    """The entries of "area: a.rpt; clock: b.rpt" by their topic, which is "" for those with none."""
    topics: dict[str, list[str]] = {}
    for entry in filter(None, (entry.strip() for entry in note.split("; "))):
        topic = re.match(r"([a-z_ ]+):(?: |$)", entry)
        topics.setdefault(topic[1] if topic else "", []).append(entry)
    return topics


def merged_note(old: str, new: str, replace: bool) -> str:
    """Each topic of `new` takes the place of that topic in `old`, and a bare "topic:" withdraws it."""
    before, after = by_topic(old), by_topic(new)
    if "" in after and not replace:
        after[""] = before.get("", []) + after[""]
    kept = [entry for name, entries in (before | after).items() for entry in entries if entry != f"{name}:"]
    return "; ".join(dict.fromkeys(kept))


def identity(row: Mapping[str, Any], table: str) -> tuple[str, ...]:
    schema = SCHEMAS[table]
    return tuple((cell_text(row.get(n)) or schema.fields[n].default).casefold() for n in schema.identity)


def changes(old: Row, new: Row, replace: bool) -> Row:
    """The cells of `new` that `old` does not hold already."""
    changed = {}
    for name, value in new.items():
        if name in NOTES and value != CLEAR and not blank(value):
            value = merged_note(old.get(name, ""), value, replace) or CLEAR
        if (value == CLEAR or not blank(value)) and not same(old.get(name), value):
            changed[name] = value
    return changed


@dataclass
class Grid:
    """Every cell of a table's file, title rows included."""

    lines: list[list[str]]
    header: int = 0
    separator: str = ","
    mark: str = "."
    line_end: str = "\n"
    encoding: str = "utf-8"

    def put(self, line: int, cells: Row) -> None:
        names = self.lines[self.header]
        for name, value in cells.items():
            if name not in map(column_name, names):
                if blank(value):
                    continue
                names.append(name)
            column = [column_name(text) for text in names].index(name)
            self.lines[line] += [""] * (column + 1 - len(self.lines[line]))
            self.lines[line][column] = cell_text(value, self.mark)

    def content(self) -> bytes:
        width = len(self.lines[self.header])
        body = [line and line + [""] * (width - len(line)) for line in self.lines[self.header :]]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.separator, lineterminator=self.line_end)
        writer.writerows(self.lines[: self.header] + body)
        return text.getvalue().encode(self.encoding)


def _grid(sheet: Sheet, table: str) -> Grid:
    fields = SCHEMAS[table].fields
    numeric = [name for name in sheet.cells if name in fields and fields[name].numeric]
    marks = proven_marks(field_readings(text, fields[n]) for n in numeric for text in set(sheet.cells[n]))
    for separator, rows in row_readers(sheet.path):
        lines = [list(row) for row in rows]
        for number, line in enumerate(lines[:TITLE_ROWS]):
            if list(filter(None, map(column_name, line))) == list(sheet.cells):
                raw = sheet.path.read_bytes()
                mark = "," if marks == {","} or (not marks and separator == ";") else "."
                line_end = "\r\n" if b"\r" in raw else "\n"
                # Spreadsheets need the byte order mark to tell UTF-8 from the encoding they saved.
                plain = raw.decode("utf-8-sig", "ignore").encode() == raw
                encoding = "utf-8" if plain else "utf-8-sig"
                return Grid(lines, number, separator or ",", mark, line_end, encoding)
    raise AssertionError("read_table found a header that is not there")


def merge_table(
    path: Path, table: str, rows: Iterable[Row], inherited: pd.DataFrame, replace: bool, conflicts: list[str]
) -> bytes | None:
    """The file's new content, or None if it holds the rows already. `inherited` is the base study's table."""
    schema = SCHEMAS[table]
    grid = Grid([list(schema.required)])
    held: dict[tuple, tuple[int, Row]] = {}
    if path.exists():
        problems: list[str] = []
        sheet = read_table(path, table)
        frame = typed(sheet, table, {}, problems)
        refuse(problems)
        grid = _grid(sheet, table)
        for number, row in frame.to_dict("index").items():
            # A choice left to its default is an empty cell, which may be filled.
            unset = [n for n in row if n not in sheet.cells or not sheet.cells.at[number, n]]
            held[identity(row, table)] = number - 1, row | {n: "" for n in unset if n not in schema.identity}
    base = {identity(row, table): row for row in inherited.to_dict("records")}
    first_new, touched, removed = len(grid.lines), False, set()
    for row in rows:
        key = identity(row, table)
        line, old = held.get(key, (len(grid.lines), base.get(key, {})))
        if not blank(row.get(REMOVE)):
            if key not in base:
                removed |= {line} if key in held else set()
                continue
            row = old | {"caveat": row[REMOVE]}
        if not (changed := changes(old, row, replace)):
            continue
        what = ", ".join(filter(None, (cell_text(row.get(name)) for name in schema.identity)))
        clashes = [
            f"column {name} ({what}): holds {cell_text(old[name])}, not {cell_text(value) or 'nothing'}"
            for name, value in changed.items()
            if name not in NOTES and not blank(old.get(name))
        ]
        if key in held and line >= first_new:
            refuse([f"the input gives two values for {table}, {clash}" for clash in clashes])
        if not replace:
            place = f"{path}, row {line + 1}" if key in held else f"{table} of the study that is extended"
            conflicts += [f"{place}, {clash}" for clash in clashes]
        if key not in held:
            # A row hides the base's whole row. A design keeps its description; a new result stands alone.
            changed = old | changed if table == "variants" or not clashes else changes({}, row, replace)
            old = {}
            grid.lines.append([])
        grid.put(line, changed)
        held[key], touched = (line, old | {n: "" if blank(v) else v for n, v in changed.items()}), True
    grid.lines = [cells for line, cells in enumerate(grid.lines) if line not in removed]
    return grid.content() if touched or removed else None
