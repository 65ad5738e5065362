"""From executed notebooks to one document: empty sections go, and findings and contents come first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

from nbformat import NotebookNode

from lwcbench.study.settings import Settings, flattened

_HEADING = re.compile(r"(#{1,2}) +(.+)\n*")
Record = dict[str, Any]


@dataclass(frozen=True)
class Document:
    settings: Settings
    # Notebook cells. A cell that opens a section has `metadata.heading`, and loses that line of its source.
    cells: list[NotebookNode]
    recipe: dict[str, Any]

    @property
    def records(self) -> list[Record]:
        return [record for cell in self.cells for record in records(cell)]

    @property
    def items(self) -> list[Record]:
        """Tables and figures, each once."""
        return list({record["name"]: record for record in self.records if "files" in record}.values())

    @property
    def numbered(self) -> list[Record]:
        """The items that the paper numbers: tables first, in the paper's order."""

        def order(item: Record) -> tuple:
            return item["kind"] != "table", len(item["paper"]) if item["paper"][-1].isdigit() else 0, item["paper"]

        return sorted((item for item in self.items if item["paper"]), key=order)

    @property
    def provenance(self) -> list[tuple[str, str]]:
        inputs = {name: f"SHA-256 {digest[:16]}" for name, digest in self.recipe["inputs"].items()}
        versions = {name: version[:16] for name, version in self.recipe["versions"].items()}
        # `extends` may be a path of this machine; the base's files stand for it.
        settings = {
            key: text for key, text in flattened(self.settings).items() if key not in ("title", "source", "extends")
        }
        return [pair for pair in (settings | inputs | versions).items() if not pair[0].startswith("published/table")]

    @property
    def findings(self) -> list[Record]:
        return [record for record in self.records if record.get("finding")]


def records(cell: NotebookNode) -> Iterator[Record]:
    """What a cell's `Page` calls left in its outputs."""
    return (out.metadata["lwcbench"] for out in cell.get("outputs", ()) if "lwcbench" in out.get("metadata", ()))


def shows_something(cells: Sequence[NotebookNode]) -> bool:
    return any(record["kind"] != "heading" for cell in cells for record in records(cell))


def assemble(notebooks: Sequence[NotebookNode], settings: Settings, recipe: dict[str, Any]) -> Document:
    cells = [cell for notebook in notebooks if shows_something(notebook.cells) for cell in _sections(notebook)]
    document = Document(settings, cells, recipe)
    for number, cell in enumerate(cells):
        cell.id = f"s{number}"
    for number, record in enumerate(document.records):
        record["anchor"] = record.get("name", f"p{number}")
        if "files" in record:
            record["origin"] = _origin(record, recipe)
    return document


def _sections(notebook: NotebookNode) -> Iterator[NotebookNode]:
    section, numbered = 0, []
    for cell in notebook.cells:
        if {"parameters", "injected-parameters"} & set(cell.metadata.get("tags", ())):
            continue
        cell = NotebookNode(cell, metadata=NotebookNode())
        if cell.cell_type == "markdown" and (heading := _HEADING.match(cell.source)):
            cell.metadata.heading = {"level": len(heading[1]), "text": heading[2]}
            cell.source = cell.source[heading.end() :]
            section += heading[1] == "##"
        numbered.append((section, cell))
    for section, group in groupby(numbered, lambda pair: pair[0]):
        cells = [cell for _, cell in group]
        if section == 0 or shows_something(cells):
            yield from cells


def _origin(record: Record, recipe: dict[str, Any]) -> str:
    stems = {name.rpartition(".")[0].lower(): name for name in recipe["inputs"]}
    files = [name for stem, name in stems.items() if stem.replace("base/", "") in (*record["inputs"], "study")]
    files += [name for name in record["inputs"] if name.endswith("/")]
    changed = "".join(f", with {key}={value}" for key, value in recipe["settings"].items())
    return f"{record['call'] or 'Made'} from {', '.join(files)}{changed}"


def draw_formulas(notebook: NotebookNode) -> None:
    """Ahead of time, while other notebooks are still running."""
    for cell in notebook.cells:
        for tex in re.findall(r"^\$\$\n(.+?)\n\$\$", cell.source, re.DOTALL | re.MULTILINE):
            formula_svg(tex)


@cache
def formula_svg(tex: str) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.mathtext import MathTextParser

    from lwcbench.output.canvas import bare_svg

    text = f"${' '.join(tex.split())}$"
    with rc_context({"svg.hashsalt": "lwcbench", "svg.fonttype": "path", "font.size": 12, "text.usetex": False}):
        width, height, depth, *_ = MathTextParser("path").parse(text)
        figure = Figure(((width + 4) / 72, (height + 4) / 72), facecolor="none")
        figure.text(2 / (width + 4), (depth + 2) / (height + 4), text)
        return bare_svg(figure)
