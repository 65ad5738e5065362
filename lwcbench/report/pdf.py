"""report.pdf, made by Typst. The document is passed as data, never as markup."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mistune

from lwcbench.output.charts import svg_size
from lwcbench.output.columns import LONG_TEXT, header_lines
from lwcbench.report.document import Document, formula_svg, records
from lwcbench.report.typeset import Typesetter

TEMPLATE = Path(__file__).with_name("templates") / "report.typ"
# In points, and a glyph as a share of the type size.
_PAGE_WIDTH, _GLYPH_WIDTH, _SMALLEST_TYPE, _LARGEST_TYPE = 500, 0.57, 5.4, 7.2
# A longer table is set in two halves, side by side, if they fit.
_TWO_UP_ROWS = 50
_ROWS_PER_GROUP = 10


def render(document: Document, folder: Path) -> bytes:
    data = {
        "title": document.settings.title,
        "source": document.settings.source,
        "findings": [finding["text"] for finding in document.findings],
        "blocks": list(_blocks(document)),
        "provenance": document.provenance,
    }
    return Typesetter(folder).pdf(TEMPLATE.read_bytes(), document=json.dumps(data))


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
    """Type size and cells. Typst is slow per cell, so rows without long text go ten to a cell, as lines."""
    widths = [max(map(len, [*header_lines(column["header"], ()), *column["cells"]]), default=0) for column in columns]
    wraps = max(widths) > LONG_TEXT
    fitting = _PAGE_WIDTH / _GLYPH_WIDTH / sum((min(width, 24) if wraps else width) + 2 for width in widths)
    rows = len(columns[0]["cells"])
    if rows > _TWO_UP_ROWS and fitting > 2 * _SMALLEST_TYPE and not wraps:
        rows, fitting, widths = (rows + 1) // 2, fitting / 2, widths * 2
        halves = (slice(rows), slice(rows, None))
        columns = [
            column | {"cells": column["cells"][half], "gap": half.start and column is columns[0]}
            for half in halves
            for column in columns
        ]
    step = 1 if wraps else _ROWS_PER_GROUP
    heads = [
        {
            "text": "\n".join(header_lines(column["header"], column["cells"][:200] if width <= LONG_TEXT else [])),
            "numeric": column["numeric"],
            "gap": bool(column.get("gap")),
            "share": min(width, 120) if width > LONG_TEXT else 0,
        }
        for column, width in zip(columns, widths, strict=True)
    ]
    cells = [
        "\n".join(cell if head["share"] else _unbroken(cell) for cell in column["cells"][start : start + step])
        for start in range(0, rows, step)
        for column, head in zip(columns, heads, strict=True)
    ]
    return {"columns": heads, "cells": cells, "size": min(fitting, _LARGEST_TYPE), "rows": rows}


def _unbroken(cell: str) -> str:
    return (cell or " ").replace(" ", "\N{NO-BREAK SPACE}")
