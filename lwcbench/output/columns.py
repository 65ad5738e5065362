"""A column as it is displayed, and columns as HTML and LaTeX."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from lwcbench.output.marks import CAVEAT, DERIVED, ESTIMATED

LONG_TEXT = 34
_LATEX_PAGE_ROWS = 45
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", "→": r"$\to$", "±": r"$\pm$"}
    | {DERIVED: r"\textsuperscript{\dag}", ESTIMATED: r"\textsuperscript{\ddag}", CAVEAT: r"\textsuperscript{\S}"}
)
_COMPACT = r"\footnotesize\setlength{\tabcolsep}{3pt}"


@dataclass(frozen=True)
class Column:
    header: str
    cells: list[str]
    numeric: bool
    signs: str = ""

    @property
    def wraps(self) -> bool:
        return max(map(len, self.cells), default=0) > LONG_TEXT


def header_lines(header: str, cells: Sequence[str]) -> list[str]:
    """A header folded to about the width of its column."""
    words, width = header.replace("/area", "/ area"), max([9, *map(len, cells)])
    return [line.replace("/ area", "/area") for line in textwrap.wrap(words, width, break_long_words=False)]


def html_table(columns: Sequence[Column]) -> str:
    """Numbers have no class, text has "t", and text long enough to wrap has "w"."""
    rendered = []
    for column in columns:
        kind = "" if column.numeric else ' class="w"' if column.wraps else ' class="t"'
        cells = [f"<td{kind}>{escape(cell)}</td>" for cell in column.cells]
        rendered.append([f"<th{kind}>{escape(column.header)}</th>", *cells])
    header, *body = [f"<tr>{''.join(row)}</tr>" for row in zip(*rendered, strict=True)] or [""]
    return f"<table><thead>{header}</thead><tbody>{''.join(body)}</tbody></table>"


def latex_table(columns: Sequence[Column], caption: str) -> str:
    """A booktabs table; one longer than a page is a longtable."""
    wrapping = sum(column.wraps for column in columns)
    paragraph = rf"p{{{min(0.4, 0.6 / max(wrapping, 1)):.2f}\linewidth}}"
    spec = "".join("r" if column.numeric else paragraph if column.wraps else "l" for column in columns)
    head = [r"\toprule", " & ".join(map(_stacked, columns)) + r" \\", r"\midrule"]
    body = [" & ".join(map(_latex, row)) + r" \\" for row in zip(*(column.cells for column in columns), strict=True)]
    caption = rf"\caption{{{_latex(caption)}}}"
    if len(body) > _LATEX_PAGE_ROWS:
        lines = ["% Needs booktabs and longtable.", rf"\begingroup{_COMPACT}", rf"\begin{{longtable}}{{{spec}}}"]
        lines += [caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *body]
        return "\n".join([*lines, r"\bottomrule", r"\end{longtable}", r"\endgroup", ""])
    lines = ["% Needs booktabs.", r"\begin{table}", rf"\centering{_COMPACT}", caption, rf"\begin{{tabular}}{{{spec}}}"]
    return "\n".join([*lines, *head, *body, r"\bottomrule", r"\end{tabular}", r"\end{table}", ""])


def _latex(text: str) -> str:
    return text.translate(_LATEX).replace("--", "-{}-")


def _stacked(column: Column) -> str:
    lines = r"\\".join(map(_latex, header_lines(column.header, column.cells)))
    return rf"\shortstack[{'r' if column.numeric else 'l'}]{{{lines}}}"
