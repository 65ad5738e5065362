"""The explorer as a widget. With a kernel behind it, it takes every option of a case."""

import math
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import anywidget
import pandas as pd
import traitlets

from lwcbench.errors import InputError, choose
from lwcbench.explore import assets, results
from lwcbench.explore.packing import pack
from lwcbench.model.case import Case
from lwcbench.model.designs import Designs
from lwcbench.model.filters import attributes
from lwcbench.model.ranking import rank
from lwcbench.output.ranking import ranking_table
from lwcbench.output.table import Table
from lwcbench.study.bundled import DATA
from lwcbench.study.data import StudyData
from lwcbench.study.load import load_study

_CASE_OPTIONS = [field.name for field in fields(Case)]
_DISPLAY_OPTIONS = ["more", "x", "y", "x_scale", "y_scale", "all", "excluded", "compare"]


class Explorer(anywidget.AnyWidget):
    """`Explorer("lwc-round2", size=64, area_limit=1500)` opens at that view.

    `view` holds the state of the controls, under the names of the CASE options. Assign to it to move them.
    """

    _esm = assets.script("notebook")
    _css = assets.text("style.css")
    view = traitlets.Dict().tag(sync=True)
    _outline = traitlets.Unicode().tag(sync=True)
    _shown = traitlets.Unicode().tag(sync=True)

    def __init__(self, study: str | Path, settings: Mapping[str, Any] | None = None, **view: Any) -> None:
        self.study: StudyData = load_study(study, settings)
        folder = self.study.folder
        typed = {key: _typed(value) for key, value in (settings or {}).items()}
        outline = results.outline(self.study, folder.name if folder.parent == DATA else str(folder), typed)
        view = _as_typed(view)
        super().__init__(view=view, _outline=pack(outline), _shown=self._results(view))
        self.observe(self._follow, "view")
        self.on_msg(self._export)

    @property
    def case(self) -> Case:
        return _case(self.view)

    @property
    def ranking(self) -> pd.DataFrame:
        """The ranking on display, unrounded."""
        return rank(self.study, self.case, every=self.view.get("all", "").lower() in ("true", "yes", "1"))

    @property
    def table(self) -> Table:
        return ranking_table(self.study, self.case, self.ranking)

    @traitlets.validate("view")
    def _validate_view(self, proposal: Any) -> dict[str, Any]:
        return _as_typed(proposal["value"])

    def _follow(self, _change: Any) -> None:
        try:
            self._shown = self._results(self.view)
        except InputError as error:
            self._shown = pack({"view": self.view, "refusal": str(error)})

    def _results(self, view: dict[str, Any]) -> str:
        case = _case(view)
        columns = tuple(attributes(Designs.on(self.study, case.platform)))
        facts = results.platform_facts(self.study, case.platform, columns)
        return pack({"view": view, "facts": facts, "answers": results.answers(self.study, case)})

    def _export(self, _widget: Any, form: str, _buffers: Any) -> None:
        if form == "csv":
            self.send({"name": "ranking.csv", "text": replace(self.table, frame=self.ranking).to_csv()})
        else:
            self.send({"name": "ranking.tex", "text": self.table.to_latex()})


def _case(view: Mapping[str, Any]) -> Case:
    """Unlike `rank`, an explorer ranks only designs that fit unless told otherwise."""
    return Case.of(**{"strict": True} | {name: view[name] for name in _CASE_OPTIONS if name in view})


def _as_typed(view: Mapping[str, Any]) -> dict[str, Any]:
    """A view given in Python's terms, as the text that the controls hold."""
    typed: dict[str, Any] = {}
    for given, value in view.items():
        name = choose("option", given, [*_CASE_OPTIONS, *_DISPLAY_OPTIONS])
        if name in ("where", "compare") and value:
            typed[name] = [value] if isinstance(value, str) else list(value)
        elif name == "area_limit" and value in (None, math.inf):
            typed[name] = "none"
        elif value is not None and (text := _typed(value)):
            typed[name] = text
    return typed


def _typed(value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{size}:{weight}" for size, weight in value.items()]
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
