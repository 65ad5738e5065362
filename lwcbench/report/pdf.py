"""report.pdf and the figures' PDFs, made by Typst. The document is passed as data, never as markup."""

import json
import textwrap
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import mistune
import typst

from lwcbench.output.charts import svg_size
from lwcbench.output.table import LONG_TEXT
from lwcbench.report.document import Document, Record, formula_svg, records

TEMPLATE = Path(__file__).with_name("templates") / "report.typ"
_FIGURE = b"#set page(width: auto, height: auto, margin: 0pt)\n#image(sys.inputs.path)"
_PAGE_WIDTH, _GLYPH_WIDTH, _LARGEST_TYPE = 510, 0.6, 7.2
_ROWS_PER_GROUP = 10


@cache
def _fonts() -> typst.Fonts:
    """The figures' own fonts, so that a PDF is the same on every machine."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return typst.Fonts(False, False, [Path(matplotlib.origin).parent / "mpl-data/fonts/ttf"])


def _compile(compiler: typst.Compiler, source: bytes, **inputs: str) -> bytes:
    pdf = compiler.compile(source, sys_inputs=inputs, timestamp=0, pdf_tags=False)
    assert isinstance(pdf, bytes)
    return pdf


def convert_figures(folder: Path, items: list[Record]) -> None:
    """Give each figure that has only its SVG a PDF."""
    compiler = typst.Compiler(root=folder, font_paths=_fonts())
    for svg, pdf in (item["files"] for item in items if item["kind"] == "figure"):
        if not (folder / pdf).exists():
            (folder / pdf).write_bytes(_compile(compiler, _FIGURE, path=f"/{svg}"))


def prepare(document: Document, folder: Path) -> Callable[[], bytes]:
    """A function that compiles the report. Typst releases the interpreter, so other work can go on meanwhile."""
    data = {
        "title": document.settings.title,
        "source": document.settings.source,
        "findings": [finding["text"] for finding in document.findings],
        "blocks": list(_blocks(document)),
        "provenance": document.provenance,
    }
    compiler = typst.Compiler(root=folder, font_paths=_fonts())
    return partial(_compile, compiler, TEMPLATE.read_bytes(), document=json.dumps(data))


def _blocks(document: Document) -> Iterator[dict[str, Any]]:
    parse = mistune.create_markdown(renderer="ast", plugins=["math"])
    for cell in document.cells:
        if heading := cell.metadata.get("heading"):
            yield {"kind": "heading", **heading}
        tokens: Any = parse(cell.source) if cell.cell_type == "markdown" else ()
        for token in tokens:
            if token["type"] == "block_math":
                svg = formula_svg(token["raw"])
                yield {"kind": "formula", "svg": svg, "width": svg_size(svg)[0]}
            else:
                yield {"kind": "prose", **token}
        for record in records(cell):
            yield {"level": 3, **record} | (_layout(record["columns"]) if record["kind"] == "table" else {})


def _layout(columns: list[dict[str, Any]]) -> dict[str, Any]:
    """Type size and cells. Typst is slow per cell, so short rows go ten to a cell, as lines."""
    longest = [max(map(len, [*c["header"].split(), *c["cells"]]), default=0) for c in columns]
    size = min(_LARGEST_TYPE, _PAGE_WIDTH / _GLYPH_WIDTH / sum(min(width, 24) + 2 for width in longest))
    wraps = [width > LONG_TEXT for width in longest]
    step = 1 if any(wraps) else _ROWS_PER_GROUP
    if step > 1:
        size = min(size, _PAGE_WIDTH / _GLYPH_WIDTH / sum(width + 2 for width in longest))
    cells = [
        "\n".join(
            cell.replace(" ", "\N{NO-BREAK SPACE}") or "\N{NO-BREAK SPACE}"
            for cell in column["cells"][start : start + step]
        )
        if not wrap
        else column["cells"][start]
        for start in range(0, len(columns[0]["cells"]), step)
        for column, wrap in zip(columns, wraps, strict=True)
    ]
    heads = [
        {"text": _folded(column["header"], width), "numeric": column["numeric"], "share": min(width, 120) * wrap}
        for column, width, wrap in zip(columns, longest, wraps, strict=True)
    ]
    return {"columns": heads, "cells": cells, "size": size, "rows": len(columns[0]["cells"])}


def _folded(header: str, width: int) -> str:
    return "\n".join(textwrap.wrap(header, max(width, 8), break_long_words=False))
