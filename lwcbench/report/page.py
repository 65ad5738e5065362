"""What a report notebook writes with. In JupyterLab it displays; under `lwcbench report` it also saves files."""

import json
import os
import shutil
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from IPython.display import display

from lwcbench.api import Study, load
from lwcbench.output.charts import Figure, svg_size
from lwcbench.output.table import SUMMARY_ROWS, Table
from lwcbench.report.manifest import JOB_FILE, OUT_VARIABLE, STUDY_VARIABLE
from lwcbench.study.bundled import DEFAULT_STUDY
from lwcbench.study.paper import entries
from lwcbench.views.catalogue import name_of

# A page shows about this many rows of a table; its files hold them all.
MOST_ROWS = 160


@cache
def _job(out: str) -> tuple[Study, dict[str, Any]]:
    """A report's kernel runs several notebooks; they share one study and its remembered results."""
    job = json.loads(Path(out, JOB_FILE).read_text("utf-8"))
    return load(job["study"], job["settings"]), job


class Page:
    """`study` is a folder or bundled name; None means the one that `lwcbench lab` was started with."""

    def __init__(self, study: str | None = None, settings: Mapping[str, Any] | None = None) -> None:
        self._out = os.environ.get(OUT_VARIABLE)
        if self._out:
            self.study, self._job = _job(self._out)
        else:
            self.study = load(study or os.environ.get(STUDY_VARIABLE, DEFAULT_STUDY), settings)
        self._paper = {name_of(entry): entry.paper for entry in entries(self.study)}

    def heading(self, text: str) -> None:
        self._emit(f"<h3>{escape(text)}</h3>", {"kind": "heading", "text": text})

    def say(self, text: str, finding: bool = False) -> None:
        """A paragraph of plain text; nothing if it is empty. A finding also opens the report."""
        if text.strip():
            html = f'<p class="mathjax_ignore tex2jax_ignore">{escape(text)}</p>'
            self._emit(html, {"kind": "text", "text": text.strip(), "finding": finding})

    def finding(self, text: str) -> None:
        self.say(text, finding=True)

    def show(self, item: Table | Figure) -> None:
        """A table or figure; nothing if it is empty."""
        if item.empty:
            return
        paper = self._paper.get(item.name)
        record = {key: getattr(item, key) for key in ("name", "title", "call", "inputs")} | {"paper": paper}
        if isinstance(item, Table):
            files = self._save_table(item)
            item = item.abridged(MOST_ROWS, self.study.own.union(SUMMARY_ROWS))
            record |= {"kind": "table", "note": item.footnote, "files": files}
            record["columns"] = [vars(column) for column in item.columns]
            html = item._repr_html_()
        else:
            svg, files = self._save_figure(item)
            record |= {
                "kind": "figure",
                "note": item.note,
                "files": files,
                "digest": item.digest,
                "size": svg_size(svg),
            }
            html = item.captioned(svg)
        self._emit(f"<p>{escape(paper)} of the paper</p>{html}" if paper else html, record)

    def _save_table(self, table: Table) -> list[str]:
        files = [f"tables/{table.name}.{suffix}" for suffix in ("csv", "tex")]
        if self._out:
            for path, text in zip(files, (table.to_csv(), table.to_latex()), strict=True):
                Path(self._out, path).write_bytes(text.encode())
        return files

    def _save_figure(self, figure: Figure) -> tuple[str, list[str]]:
        files = [f"figures/{figure.name}.{suffix}" for suffix in ("svg", "pdf")]
        if not self._out:
            return figure.to_svg(), files
        if self._job["drawn"].get(figure.name) == figure.digest:
            for path in files:
                shutil.copyfile(Path(self._job["previous"], path), Path(self._out, path))
        else:
            Path(self._out, files[0]).write_bytes(figure.to_svg().encode())
        return Path(self._out, files[0]).read_text("utf-8"), files

    def _emit(self, html: str, record: dict[str, Any]) -> None:
        display({"text/html": html}, metadata={"lwcbench": record} if self._out else {}, raw=True)
