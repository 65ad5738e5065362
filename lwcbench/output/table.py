"""A result table, and every format it is written in."""

import csv
import io
import json
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from lwcbench.output import marks, wording
from lwcbench.output.columns import Column, html_table, latex_table
from lwcbench.study.text import defuse

SUMMARY_ROWS = ("MINIMUM", "AVERAGE", "MAXIMUM")


@dataclass(frozen=True)
class Table:
    title: str
    frame: pd.DataFrame
    note: str = ""
    area: str = "luts"
    labels: Mapping[str, str] = field(default_factory=dict)
    decimals: Mapping[str, int] = field(default_factory=dict)
    name: str = "table"
    # The view call that made it, and the study tables which that view reads.
    call: str = ""
    inputs: tuple[str, ...] = ()

    @cached_property
    def columns(self) -> list[Column]:
        """The table as it is displayed: rounded, with marks."""
        return [self._column(name) for name in self.frame if not marks.is_mark(name)]

    def _column(self, name: str) -> Column:
        values = self.frame[name].tolist()
        numeric = self.frame[name].dtype.kind in "fiu"
        if numeric:
            numbers = [math.nan if value is pd.NA else value for value in values]
            decimals = self.decimals.get(name, wording.COLUMNS.get(name, (None,) * 3)[2])
            decimals = wording.decimals_for(numbers) if decimals is None else decimals
            cells = [wording.number(value, decimals) for value in numbers]
        else:
            cells = [_text(value) for value in values]
        signs = [sign if cell else "" for cell, sign in zip(cells, marks.signs(self.frame, [name]), strict=True)]
        cells = [cell + sign for cell, sign in zip(cells, signs, strict=True)]
        return Column(
            self.labels.get(name) or wording.label(name, self.area), cells, numeric, marks.ordered("".join(signs))
        )

    @property
    def empty(self) -> bool:
        return self.frame.empty

    @property
    def footnote(self) -> str:
        return wording.sentences(marks.legend("".join(column.signs for column in self.columns)), self.note)

    def abridged(self, most: int, keep: Collection[str]) -> "Table":
        """The first rows, with room kept for the named variants and then for ranked rows."""
        frame = self.frame
        if len(frame) <= most:
            return self
        named = frame["variant"].isin(keep).to_numpy() if "variant" in frame else np.zeros(len(frame), dtype=bool)
        ranked = frame["rank"].notna().to_numpy() if "rank" in frame else named
        rows = np.sort(np.lexsort((~ranked, ~named))[:most])
        note = f"Only {most} of {len(frame):,} rows are shown; the CSV and LaTeX files hold them all."
        return replace(self, frame=frame.iloc[rows], note=wording.sentences(note, self.note))

    def format(self, form: str) -> str:
        return getattr(self, "to_text" if form == "table" else f"to_{form}")()

    def to_csv(self) -> str:
        out = io.StringIO()
        columns = [[_csv_cell(value) for value in column] for column in self._raw().values()]
        csv.writer(out, lineterminator="\n").writerows([map(defuse, self.frame), *zip(*columns, strict=True)])
        return out.getvalue()

    def to_json(self) -> str:
        raw = self._raw()
        rows = [[None if value == math.inf else value for value in row] for row in zip(*raw.values(), strict=True)]
        return json.dumps([dict(zip(raw, row, strict=True)) for row in rows], indent=1, ensure_ascii=False) + "\n"

    def _raw(self) -> dict[str, list[Any]]:
        """Unrounded values; whole numbers without a fraction, and None for what is missing."""

        def plain(value: Any) -> Any:
            if isinstance(value, float):
                return None if math.isnan(value) else int(value) if value.is_integer() and value < 1e15 else value
            return None if value is pd.NA else value

        return {str(name): [plain(value) for value in column.tolist()] for name, column in self.frame.items()}

    def to_text(self) -> str:
        padded = []
        for column in self.columns:
            width = max(map(len, [column.header, *column.cells]))
            align = str.rjust if column.numeric else str.ljust
            padded.append([align(cell, width) for cell in [column.header, *column.cells]])
        rows = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
        return "\n".join(filter(None, [self.title, *rows, self.footnote])) + "\n"

    def to_markdown(self) -> str:
        def text(cell: str) -> str:
            return re.sub(r"([\\`*_|<>\[\]&$~#])", r"\\\1", cell)

        rules = ["---:" if column.numeric else ":---" for column in self.columns]
        header, *body = self._rows(text)
        rows = [f"| {' | '.join(row)} |" for row in [header, rules, *body]]
        return "\n\n".join(filter(None, [text(self.title), "\n".join(rows), text(self.footnote)])) + "\n"

    def to_latex(self) -> str:
        return latex_table(self.columns, wording.sentences(f"{self.title}.", self.footnote))

    def to_html(self) -> str:
        """The bare table, without title or footnote."""
        return html_table(self.columns)

    def _repr_html_(self) -> str:
        # mathjax_ignore keeps JupyterLab from reading a dollar sign in a name as mathematics.
        parts = f"<p><b>{escape(self.title)}</b></p>{self.to_html()}<p>{escape(self.footnote)}</p>"
        return f'<div class="mathjax_ignore tex2jax_ignore">{parts}</div>'

    def _rows(self, escaped: Any) -> list[tuple[str, ...]]:
        return list(zip(*(map(escaped, [column.header, *column.cells]) for column in self.columns), strict=True))


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return value if isinstance(value, str) else "" if pd.isna(value) else str(value)


def _csv_cell(value: Any) -> Any:
    return defuse(value) if isinstance(value, str) else value
