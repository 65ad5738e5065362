"""Importing and inspecting files."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from lwcbench.errors import InputError
from lwcbench.importers.outcome import outcome
from lwcbench.importers.registry import IMPORTERS, importer_for, read
from lwcbench.importers.shape import Importer, Job, Reading
from lwcbench.study.bundled import locate
from lwcbench.study.load import load_study
from lwcbench.study.store import add_rows, locked

MAX_FILES = 20_000


def inspect_file(path: str | Path) -> dict[str, Any]:
    """What a file holds, as one flat mapping."""
    path = Path(path)
    if not (importer := importer_for(path)):
        return {"file": path.name, "status": "other_format"}
    reading = read(path, importer)
    about = {"format": reading.format, "tool_version": reading.tool_version, "device": reading.device}
    caveats = [*reading.caveats, *(f"{clock}: {text}" for clock, text in reading.clock_caveats.items())]
    notes = {"caveat": "; ".join(caveats), "note": "; ".join(reading.notes), "refusal": reading.refusal}
    found = {"file": path.name, **about, **reading.values, **notes}
    return {name: value for name, value in found.items() if value not in (None, "")}


def import_files(study: str | Path, paths: Iterable[str | Path], replace: bool = False, **options: Any) -> Job:
    """Add files, or the files that are recognised in folders, to a study: all of them or none."""
    folder = locate(study)
    with locked(folder):
        job = Job(load_study(folder), options | {"replace": replace})
        groups: dict[Callable, list[Reading]] = {}
        for path, importer in _recognised(map(Path, paths)).items():
            groups.setdefault(importer.rows, []).append(read(path, importer))
        for rows, readings in groups.items():
            rows(readings, job)
        if not job.rows and not job.settings:
            raise InputError("\n".join([*job.notes, "there is nothing to import"]))
        tables = {table: pd.DataFrame(rows, dtype=object) for table, rows in job.rows.items()}
        changed = add_rows(folder, tables, job.settings, replace)
        job.notes += outcome(load_study(folder), job)
    job.notes.append(f"Wrote {', '.join(sorted(changed))}." if changed else "The study holds all this already.")
    return job


def _recognised(paths: Iterable[Path]) -> dict[Path, Importer]:
    found: dict[Path, tuple[Path, Importer]] = {}
    for given in paths:
        known = {}
        for path in _walk(given) if given.is_dir() else [given]:
            if (importer := importer_for(path)) and (importer.found_in_folders or path == given):
                known[path.resolve()] = path, importer
        if not known:
            names = ", ".join(dict.fromkeys(importer.name for importer in IMPORTERS))
            raise InputError(f"{given}: holds no format that lwcbench reads ({names})")
        found |= known
    return dict(found.values())


def _walk(folder: Path) -> list[Path]:
    files = []
    for count, path in enumerate(folder.rglob("*")):
        if count == MAX_FILES:
            raise InputError(f"{folder}: over the limit of {MAX_FILES:,} files; name a folder inside it")
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden:
            files.append(path)
    return sorted(files)
