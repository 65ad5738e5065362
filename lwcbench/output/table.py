"""A result table, and every format it is written in."""

import csv
import io
import json
import math
import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from lwcbench.output import wording
from lwcbench.study.text import defuse

STAR, DERIVED, ESTIMATED, CAVEAT = "*", "†", "‡", "§"
LEGEND = {
    STAR: "over the area limit",
    DERIVED: "rests on a derived value",
    ESTIMATED: "estimate",
    CAVEAT: "not comparable, and not ranked",
}
_SPEED = ("throughput_mbps", "throughput_per_area", "cycles", "cycles_per_byte", "percent_of_long")
_SPEED_RATIOS = ("relative_throughput", "relative_throughput_per_area", "relative_cycles_per_byte")
_POWER = ("energy_pj_per_bit", "total_mw", "energy_j_per_day")
_POWER_RATIOS = ("relative_energy", "relative_power", "relative_energy_per_day")
# Columns that are displayed as marks on other columns. `X_basis`, `X_over_limit` and `X_caveat` mark column X.
_MARKS = {
    "over_limit": ("rank", "area"),
    "throughput_basis": _SPEED + _SPEED_RATIOS,
    "power_basis": _POWER + _POWER_RATIOS,
    "reference_throughput_basis": _SPEED_RATIOS,
    "reference_power_basis": _POWER_RATIOS,
}
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "`": r"\textasciigrave{}",
    }
    | {CAVEAT: r"\textsuperscript{\S}", "→": r"$\to$", "±": r"$\pm$"}
    | {DERIVED: r"\textsuperscript{\dag}", ESTIMATED: r"\textsuperscript{\ddag}"}
)
_LATEX_PAGE_ROWS = 45
LONG_TEXT = 34
SUMMARY_ROWS = ("MINIMUM", "AVERAGE", "MAXIMUM")


def marks(basis: object) -> str:
    """The signs for a `*_basis` or `over_limit` value."""
    if isinstance(basis, str):
        return DERIVED * ("derived" in basis) + ESTIMATED * ("estimated" in basis)
    return STAR * (basis is True)


def marked_by(columns: Sequence[str]) -> list[str]:
    """The columns that hold the marks of these."""
    shared = [name for name, targets in _MARKS.items() if not set(targets).isdisjoint(columns)]
    return [*shared, *(f"{column}_basis" for column in dict.fromkeys(columns))]


def legend(text: str) -> str:
    """What the signs that occur in `text` mean."""
    return " ".join(f"{sign} {meaning}." for sign, meaning in LEGEND.items() if sign in text)


def latex_text(text: str) -> str:
    return text.translate(_LATEX).replace("--", "-{}-")


@dataclass(frozen=True)
class Column:
    header: str
    cells: list[str]
    numeric: bool
    signs: str = ""

    @property
    def wraps(self) -> bool:
        return max(map(len, self.cells), default=0) > LONG_TEXT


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
        values = {str(name): column.tolist() for name, column in self.frame.items()}
        marked: dict[str, list[list[str]]] = {}
        for name in list(values):
            own = re.fullmatch(r"(.+)_(basis|over_limit|caveat)", name)
            if targets := _MARKS.get(name) or (own and (own[2] == "basis" or own[1] in values) and (own[1],)):
                cells = values.pop(name)
                signs = [CAVEAT * bool(cell) for cell in cells] if own and own[2] == "caveat" else [*map(marks, cells)]
                for target in targets:
                    marked.setdefault(target, []).append(signs)
        return [self._column(name, cells, marked.get(name, [])) for name, cells in values.items()]

    def _column(self, name: str, values: list[Any], signs: list[list[str]]) -> Column:
        numeric = self.frame[name].dtype.kind in "fiu"
        if numeric:
            numbers = [math.nan if value is pd.NA else value for value in values]
            decimals = self.decimals.get(name, wording.COLUMNS.get(name, (None,) * 3)[2])
            decimals = wording.decimals_for(numbers) if decimals is None else decimals
            cells = [wording.number(value, decimals) for value in numbers]
        else:
            cells = [_text(value) for value in values]
        used = ""
        if any(map(any, signs)):
            found = ("".join(row) if cell else "" for cell, *row in zip(cells, *signs, strict=True))
            added = ["".join([sign for sign in LEGEND if sign in row]) if row else "" for row in found]
            cells, used = [cell + sign for cell, sign in zip(cells, added, strict=True)], "".join(added)
        return Column(self.labels.get(name) or wording.label(name, self.area), cells, numeric, used)

    @property
    def empty(self) -> bool:
        return self.frame.empty

    @property
    def footnote(self) -> str:
        return f"{legend(''.join(column.signs for column in self.columns))} {self.note}".strip()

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
        """A booktabs table; one longer than a page is a longtable."""
        body = [" & ".join(row) + r" \\" for row in self._rows(latex_text)[1:]]
        header = " & ".join(_stacked(column) for column in self.columns) + r" \\"
        spec = "".join("r" if column.numeric else _text_spec(column) for column in self.columns)
        caption = rf"\caption{{{latex_text(f'{self.title}. {self.footnote}'.strip())}}}"
        if len(body) > _LATEX_PAGE_ROWS:
            opening = [
                "% Needs booktabs and longtable.",
                r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}",
                rf"\begin{{longtable}}{{{spec}}}",
            ]
            head = [r"\toprule", header, r"\midrule"]
            lines = [*opening, caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *body]
            return "\n".join([*lines, r"\bottomrule", r"\end{longtable}", r"\endgroup", ""])
        opening = [
            "% Needs booktabs.",
            r"\begin{table}",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            caption,
        ]
        lines = [*opening, rf"\begin{{tabular}}{{{spec}}}", r"\toprule", header, r"\midrule", *body]
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])

    def to_html(self) -> str:
        """The bare table, without title or footnote."""
        return html_table(self.columns)

    def _repr_html_(self) -> str:
        # mathjax_ignore keeps JupyterLab from reading a dollar sign in a name as mathematics.
        parts = f"<p><b>{escape(self.title)}</b></p>{self.to_html()}<p>{escape(self.footnote)}</p>"
        return f'<div class="mathjax_ignore tex2jax_ignore">{parts}</div>'

    def _rows(self, escaped: Any) -> list[tuple[str, ...]]:
        return list(zip(*(map(escaped, [column.header, *column.cells]) for column in self.columns), strict=True))


def html_table(columns: Sequence[Column]) -> str:
    """Numbers have no class, text has "t", and text long enough to wrap has "w"."""
    rendered = []
    for column in columns:
        kind = "" if column.numeric else ' class="w"' if column.wraps else ' class="t"'
        cells = [f"<td{kind}>{escape(cell)}</td>" for cell in column.cells]
        rendered.append([f"<th{kind}>{escape(column.header)}</th>", *cells])
    header, *body = [f"<tr>{''.join(row)}</tr>" for row in zip(*rendered, strict=True)] or [""]
    return f"<table><thead>{header}</thead><tbody>{''.join(body)}</tbody></table>"


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return value if isinstance(value, str) else "" if pd.isna(value) else str(value)


def _csv_cell(value: Any) -> Any:
    return defuse(value) if isinstance(value, str) else value


def header_lines(header: str, cells: Sequence[str]) -> list[str]:
    """A header folded to about the width of its column."""
    words, width = header.replace("/area", "/ area"), max([9, *map(len, cells)])
    return [line.replace("/ area", "/area") for line in textwrap.wrap(words, width, break_long_words=False)]


def _stacked(column: Column) -> str:
    lines = r"\\".join(map(latex_text, header_lines(column.header, column.cells)))
    return rf"\shortstack[{'r' if column.numeric else 'l'}]{{{lines}}}"


def _text_spec(column: Column) -> str:
    return r"p{0.3\linewidth}" if column.wraps else "l"
