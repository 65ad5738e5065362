"""The explorer as one HTML file that needs no kernel and no network."""

import base64
import zlib
from dataclasses import replace
from html import escape
from itertools import product
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from lwcbench.errors import InputError, choose
from lwcbench.explore import assets, results
from lwcbench.explore.packing import pack
from lwcbench.model import filters
from lwcbench.model.case import LONG, WORKLOADS, Case
from lwcbench.model.designs import Designs
from lwcbench.study.data import StudyData
from lwcbench.study.sheet import column_name

MOST_SIZES = 12
_SIGNATURE = b'<meta name="generator" content="lwcbench explore">'


def render(study: StudyData, columns: tuple[str, ...] = ()) -> str:
    """The whole page. Of the columns that a user added to the study, it holds only those named."""
    outline = results.outline(study, study.name)
    known = filters.attributes(Designs.on(study, None))
    columns = (
        *(choose("column", column_name(column), known) for column in columns),
        *(filters.parse(text).column for text in study.settings.where),
    )
    if study.settings.where:
        # The page applies the study's conditions itself, so that a visitor's own can replace them.
        study = replace(study, settings=replace(study.settings, where=()))
    platforms = {f"_{name}": _platform(study, name, columns) for name in study.platforms}
    packed = pack({"study": outline, "platforms": platforms})
    return Template(assets.text("page.html")).substitute(
        title=escape(study.settings.title),
        style=assets.text("style.css"),
        data=base64.b64encode(zlib.compress(packed.encode(), 3)).decode(),
        script=assets.script("page"),
    )


def write(study: StudyData, path: Path, columns: tuple[str, ...] = ()) -> None:
    """Write the page; the only file that it replaces is an earlier page."""
    if path.exists() and not (path.is_file() and _is_page(path)):
        raise InputError(f"{path} exists and is not an explorer page; choose another file with --out")
    html = render(study, columns)
    path.parent.mkdir(parents=True, exist_ok=True)
    assets.write_whole(path.resolve(), html)


def _is_page(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(1000)
    return not head or _SIGNATURE in head


def _platform(study: StudyData, name: str, columns: tuple[str, ...]) -> dict[str, Any]:
    facts = results.platform_facts(study, name, columns)
    sizes = {"long": LONG} | {str(size): size for size in page_sizes(study, name)}
    cases: dict[str, Any] = {}
    workloads = []
    for workload in WORKLOADS:
        found = {
            f"{workload} {label} {unit} {level}": results.answers(
                study, Case(name, workload, size, area_unit=unit, protection=level)
            )
            for (label, size), unit, level in product(sizes.items(), facts["units"], facts["protections"])
        }
        timed = any(
            len(answer["order"])
            for case in found.values()
            for metric, answer in case["metrics"].items()
            if metric != "area"
        )
        if timed or workload == Case.workload:
            cases |= found
            workloads.append(workload)
    return facts | {"workloads": workloads, "sizes": list(sizes), "cases": cases}


def page_sizes(study: StudyData, platform: str) -> list[int]:
    """The study's `sizes`, else the commonly measured ones; of too many, some spread evenly on a log scale."""
    sizes = np.array(sorted(study.settings.sizes))
    if not len(sizes):
        designs = Designs.on(study, platform)
        runs = [read(op) for read in (designs.timing, designs.power) for op in ("encrypt", "decrypt", "hash")]
        measured = np.concatenate([np.maximum(run["ad_bytes"], run["msg_bytes"]) for run in runs])
        sizes, counts = np.unique(measured[(measured > 0) & (measured != LONG)], return_counts=True)
        if len(sizes) > MOST_SIZES:
            sizes = sizes[2 * counts >= counts.max()]
    if len(sizes) > MOST_SIZES:
        targets = np.geomspace(sizes[0], sizes[-1], MOST_SIZES)
        sizes = np.unique(sizes[np.abs(np.log(sizes / targets[:, None])).argmin(axis=1)])
    return [int(size) for size in sizes]
