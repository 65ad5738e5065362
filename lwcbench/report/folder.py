"""Replacing the report in a folder, so that a failure leaves the last one whole and other files alone."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from filecmp import cmp
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lwcbench.errors import InputError
from lwcbench.report import manifest
from lwcbench.report.manifest import MANIFEST

STAGING, READY, LOCK = ".lwcbench-staging", ".lwcbench-ready", ".lwcbench-lock"
SUBFOLDERS = ("tables", "figures", "notebooks")


@contextmanager
def claimed(out: Path) -> Iterator[None]:
    """Wait for any other run into this folder, and finish what a killed one had committed."""
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another report into {out}", file=sys.stderr)
        lock.acquire()
    try:
        _move_in(out)
        yield
    finally:
        shutil.rmtree(out / STAGING, ignore_errors=True)
        lock.release()


def new_staging(out: Path) -> Path:
    shutil.rmtree(out / STAGING, ignore_errors=True)
    for name in SUBFOLDERS:
        (out / STAGING / name).mkdir(parents=True, exist_ok=True)
    return out / STAGING


def refuse_to_overwrite(out: Path, paths: list[str]) -> None:
    """Only files that a report wrote may be replaced."""
    previous = manifest.read(out)
    ours = {*previous["files"], MANIFEST} if previous else set()
    for path in paths:
        target = out / path
        if target.is_dir() or (target.exists() and path not in ours) or target.parent.is_file():
            raise InputError(f"{target} is in the way, and no report wrote it; move it, or choose another --out")


def publish(out: Path, record: dict[str, Any]) -> None:
    """Commit the staged report by one rename, then move its files into place."""
    staging = out / STAGING
    refuse_to_overwrite(out, [*record["files"], MANIFEST])
    (staging / MANIFEST).write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", "utf-8")
    staging.rename(out / READY)
    try:
        _move_in(out)
    except KeyboardInterrupt:
        _move_in(out)
        raise


def _move_in(out: Path) -> None:
    ready = out / READY
    if new := manifest.read(ready):
        old = manifest.read(out)
        gone = {"files": {path: old["files"][path] for path in old.get("files", {}).keys() - new["files"].keys()}}
        # A file that the user has changed since is theirs now.
        for path in manifest.intact(out, gone):
            (out / path).unlink()
        for path in [*new["files"], MANIFEST]:
            # An unchanged file keeps its date, so that make and LaTeX have nothing to redo.
            source, target = ready / path, out / path
            if source.exists() and not (target.is_file() and cmp(source, target, shallow=False)):
                target.parent.mkdir(exist_ok=True)
                source.replace(target)
    shutil.rmtree(ready, ignore_errors=True)
