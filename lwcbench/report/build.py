"""Building a report: check, run the notebooks, export, publish."""

import json
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lwcbench.errors import InputError, choose
from lwcbench.report import folder, manifest
from lwcbench.study.bundled import DATA, DEFAULT_STUDY, locate

Progress = Callable[[str], None]
MAX_DESIGNS = 20_000
PAGES = ("index.html", "report.pdf", "explorer.html")
_ITEM_KEYS = ("name", "kind", "files", "paper", "title", "call", "digest")


def build_report(
    study: str | Path = DEFAULT_STUDY,
    out: str | Path | None = None,
    set: Mapping[str, Any] | None = None,
    only: Sequence[str] = (),
    force: bool = False,
    progress: Progress = lambda message: None,
) -> Path:
    """Write the report of a study, unless `out` already holds it. Returns the path of index.html."""
    source, settings = locate(study), set or {}
    notebooks = _chosen([only] if isinstance(only, str) else only)
    # A part of a report gets a folder of its own, so that it does not displace the whole.
    default = "-".join([source.name, *(_short(path) for path in notebooks if only)])
    target = Path(out or Path("reports", default)).expanduser().resolve()
    if target == source or target.is_relative_to(DATA):
        raise InputError(f"{target} holds a study; choose another --out")
    recipe = manifest.recipe(source, settings, notebooks)
    with folder.claimed(target):
        previous = {} if force else manifest.read(target)
        intact = manifest.intact(target, previous)
        if previous and intact == previous["files"].keys() and _covers(previous, recipe):
            progress("Nothing changed.")
            return target / PAGES[0]
        folder.refuse_to_overwrite(target, [*PAGES, manifest.MANIFEST])
        staging = folder.new_staging(target)
        drawn = {
            item["name"]: item.get("digest")
            for item in previous.get("items", ())
            if previous["versions"] == recipe["versions"] and intact.issuperset(item["files"])
        }
        job = {"study": str(source), "settings": settings, "previous": str(target), "drawn": drawn}
        (staging / manifest.JOB_FILE).write_text(json.dumps(job, default=str), "utf-8")
        items = _write(source, settings, notebooks, recipe, staging, progress)
        if manifest.input_hashes(source) != recipe["inputs"]:
            raise InputError(f"{source} changed while its report was being built; run it again")
        paths = [*PAGES, *(path for item in items for path in item["files"])]
        paths += sorted(path.relative_to(staging).as_posix() for path in staging.glob("notebooks/*"))
        listed = [{key: item[key] for key in _ITEM_KEYS if key in item} for item in items]
        folder.publish(target, recipe | {"items": listed, "files": {p: manifest.digest(staging / p) for p in paths}})
        counts = [sum(item["kind"] == kind for item in items) for kind in ("table", "figure")]
        progress("Wrote {} tables and {} figures.".format(*counts))
    return target / PAGES[0]


def _short(notebook: Path) -> str:
    return notebook.stem.partition("-")[2]


def _chosen(only: Sequence[str]) -> list[Path]:
    every = manifest.chapters()
    short = {path.stem: _short(path) for path in every}
    wanted = {choose("notebook", short.get(Path(name).stem, Path(name).stem), short.values()) for name in only}
    return [path for path in every if _short(path) in wanted or not only]


def _covers(previous: Mapping[str, Any], recipe: Mapping[str, Any]) -> bool:
    """Whether the report in place was made the same way, from these notebooks at least, none since edited."""
    same = all(previous.get(key) == value for key, value in recipe.items() if key != "notebooks")
    current = {path.name: manifest.digest(path) for path in manifest.chapters()}
    had = previous.get("notebooks", {})
    return same and recipe["notebooks"].items() <= had.items() <= current.items()


def _write(
    source: Path, settings: Mapping[str, Any], notebooks: list[Path], recipe: dict, staging: Path, progress: Progress
) -> list[dict[str, Any]]:
    """Everything but the manifest, into `staging`. Imports wait until the kernels are starting."""
    from concurrent.futures import as_completed

    from lwcbench.report import kernels

    with kernels.running(staging, len(notebooks)) as submit:
        from lwcbench.model import survey
        from lwcbench.study.load import load_study

        study = load_study(source, settings)
        if not survey.platforms(study):
            raise InputError(f"study {study.name!r} has no results yet: fill in or import implementations.csv")
        if len(study.variants) > MAX_DESIGNS:
            raise InputError(f"a report is limited to {MAX_DESIGNS:,} designs; `rank` and `audit` take more")
        progress(f"Running {len(notebooks)} notebooks for {study.name}")
        parameters = {"study": study.name, "settings": recipe["settings"]}
        runs = {submit(path, parameters): path for path in sorted(notebooks, key=_cost, reverse=True)}

        from lwcbench.explore import page
        from lwcbench.report import document, html, pdf

        (staging / "explorer.html").write_bytes(page.render(study).encode())
        done = {}
        for run in as_completed(runs):
            done[runs[run]] = notebook = run.result()
            progress(f"[{len(done)}/{len(runs)}] {_short(runs[run])}")
            if document.shows_something(notebook.cells):
                document.draw_formulas(notebook)
                (staging / "notebooks" / runs[run].name).write_text(json.dumps(notebook, indent=1), "utf-8")
    progress("Writing the PDF and HTML")
    report = document.assemble([done[path] for path in notebooks], study.settings, recipe)
    # Typst's caches are global, and two documents in one process would keep evicting each other's.
    command = [sys.executable, "-P", "-m", "lwcbench.report.typeset", str(staging / "figures")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as figures:
        (staging / "report.pdf").write_bytes(pdf.render(report, staging))
        (staging / "index.html").write_bytes(html.render(report).encode())
        errors = figures.communicate()[1].strip()
    if figures.returncode:
        raise OSError(f"could not write the figures' PDFs: {errors.rpartition(chr(10))[2]}")
    return report.items


def _cost(notebook: Path) -> float:
    """A notebook's own estimate of its running time; starting the slowest first keeps all kernels busy."""
    return json.loads(notebook.read_bytes())["metadata"].get("lwcbench", {}).get("cost", 1)
