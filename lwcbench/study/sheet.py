"""A CSV or xlsx file as named columns of text, however it was saved."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from unicodedata import normalize

import numpy as np
import pandas as pd

from lwcbench.errors import InputError, refuse
from lwcbench.study.text import check_size, read_text, undefuse

MAX_ROWS = 3_000_000
MAX_COLUMNS = 500
MAX_CELLS = 30_000_000
TITLE_ROWS = 30


@dataclass(frozen=True)
class Sheet:
    path: Path
    # Stripped text, indexed by the row number that a spreadsheet shows.
    cells: pd.DataFrame
    # True where a point can only be a decimal point: comma-separated text and xlsx.
    point_is_decimal: bool

    def at(self, row: int, column: str) -> str:
        return f"{self.path}, row {row}, column {column}"


def column_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", header.strip().lower())


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Sheet:
    """Read the table below the first row whose `column_name`s satisfy `is_header`.

    `expected` ends the sentence "no header row with ..." if there is none.
    """
    try:
        for separator, rows in row_readers(path):
            for number, row in enumerate(islice(rows, TITLE_ROWS), start=1):
                if is_header(names := [column_name(cell) for cell in row]):
                    return Sheet(path, _body(path, names, rows, number + 1), separator in ("", ","))
    except csv.Error as error:
        raise InputError(f"{path}: not a readable table ({error}); is a quote left open?") from None
    raise InputError(f"{path}: no header row with {expected} in the first {TITLE_ROWS} rows")


def row_readers(path: Path) -> Iterator[tuple[str, Iterator[Sequence[str]]]]:
    """The file's rows under each separator, or those of each worksheet."""
    if path.suffix.lower() == ".xlsx":
        yield from (("", rows) for rows in _worksheets(path))
        return
    text = read_text(path)
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"{path}: over the limit of {MAX_ROWS:,} rows")
    if sum(map(text.count, ",;\t")) > MAX_CELLS:
        raise InputError(f"{path}: over the limit of {MAX_CELLS:,} cells")
    for separator in ",;\t":
        yield separator, csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _worksheets(path: Path) -> Iterator[Iterator[Sequence[str]]]:
    from zipfile import ZipFile

    from openpyxl import load_workbook

    def rows(sheet_number: int) -> Iterator[Sequence[str]]:
        sheet = book.worksheets[sheet_number]
        sheet.reset_dimensions()  # some writers record a wrong extent
        try:
            for row in sheet.iter_rows(values_only=True):
                yield [_cell_text(value) for value in row]
        except Exception as error:
            raise InputError(f"{path}: not a readable xlsx workbook ({error})") from None

    try:
        with ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{path}: not a readable xlsx workbook ({error})") from None
    return map(rows, range(len(book.worksheets)))


def _cell_text(value: object) -> str:
    if value is None:
        return ""
    # A stored number is certain: a fourth decimal keeps 1.229 from looking like a thousands group.
    if isinstance(value, float) and re.fullmatch(r"\d{1,3}\.\d{3}", str(value)):
        return f"{value}0"
    return str(value)


def _body(path: Path, names: list[str], rows: Iterable[Sequence[str]], first_row: int) -> pd.DataFrame:
    while names and not names[-1]:
        names.pop()
    width = len(names)
    if width > MAX_COLUMNS:
        raise InputError(f"{path}: over the limit of {MAX_COLUMNS} columns")
    twice = sorted({name for name in names if name and names.count(name) > 1})
    problems = [f"{path}, row {first_row - 1}: column {name} appears twice" for name in twice]
    flat: list[str] = []
    for number, row in enumerate(rows, start=first_row):
        if len(row) != width:
            if "".join(row[width:]).strip():
                problems.append(
                    f"{path}, row {number}, column {width + 1}: more cells than the header has; "
                    "quote a value that holds the separator"
                )
            row = [*row[:width], *[""] * (width - len(row))]
        flat += row
        if len(flat) > MAX_CELLS:
            raise InputError(f"{path}: over the limit of {MAX_CELLS:,} cells")
    # Cleaning each distinct cell once is far quicker than cleaning every cell.
    codes, distinct = pd.factorize(np.array(flat, dtype=object))
    cleaned = np.array([undefuse(normalize("NFC", " ".join(cell.split()))) for cell in distinct], dtype=object)
    for code, cell in enumerate(distinct):
        if "\n" in cell and re.search(r"\n(.*[,;\t]){" + str(max(width - 1, 2)) + "}", cell[:2000]):
            row_offset, column = divmod(int(np.argmax(codes == code)), width)
            problems.append(f"{path}, row {first_row + row_offset}, column {names[column]}: a quote is left open")
    refuse(problems)
    grid = codes.reshape(-1, width)
    filled = np.flatnonzero((cleaned != "")[grid].any(axis=1))
    named = [position for position, name in enumerate(names) if name]
    return pd.DataFrame(
        cleaned[grid[filled][:, named]],
        index=filled + first_row,
        columns=[names[i] for i in named],
        dtype=object,
    )
