"""index.html: nbconvert with a template that needs no network and no script."""

from pathlib import Path

import mistune
from markupsafe import Markup
from nbconvert.exporters import TemplateExporter
from nbformat import from_dict

from lwcbench.output.charts import svg_image
from lwcbench.output.columns import Column, html_table
from lwcbench.report.document import Document, formula_svg, records

TEMPLATES = Path(__file__).with_name("templates")


def _formula(renderer: mistune.HTMLRenderer, tex: str) -> str:
    return f'<p class="formula">{svg_image(formula_svg(tex), tex)}</p>'


def render(document: Document) -> str:
    markdown = mistune.create_markdown(plugins=["math"])
    assert markdown.renderer
    markdown.renderer.register("block_math", _formula)
    exporter = TemplateExporter(
        raw_template=(TEMPLATES / "report.html.j2").read_text("utf-8"),
        default_preprocessors=[],
        filters={"prose": lambda source: Markup(markdown(source))},
    )
    tables = (item for item in document.items if item["kind"] == "table")
    exporter.environment.globals |= {
        "document": document,
        "style": (TEMPLATES / "report.css").read_text("utf-8"),
        "grids": {item["name"]: html_table([Column(**column) for column in item["columns"]]) for item in tables},
    }
    # nbconvert copies the notebook, so the bulky table cells stay outside it, in `grids`.
    cells = [
        {**cell, "outputs": [{"metadata": {"lwcbench": {**record, "columns": None}}} for record in records(cell)]}
        for cell in document.cells
    ]
    return exporter.from_notebook_node(from_dict({"cells": cells, "metadata": {}}))[0]
