"""What a report was made from, and whether a folder still holds exactly that. Loads no pandas."""

import json
import platform
from collections.abc import Iterable, Mapping
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from lwcbench import __version__
from lwcbench.study.bundled import NOTEBOOKS
from lwcbench.study.files import layers, study_files
from lwcbench.study.text import check_size

MANIFEST = "manifest.json"
# How a report's kernels learn where to write, and how `lwcbench lab` names the study.
OUT_VARIABLE, STUDY_VARIABLE, JOB_FILE = "LWCBENCH_OUT", "LWCBENCH_STUDY", ".job.json"
_LIBRARIES = (
    "numpy",
    "pandas",
    "matplotlib",
    "scipy",
    "seaborn",
    "typst",
    "papermill",
    "nbconvert",
    "vl-convert-python",
)


def digest(path: Path) -> str:
    check_size(path, path.stat().st_size, 2_000_000_000)
    return sha256(path.read_bytes()).hexdigest()


def chapters() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]-*.ipynb"))


def input_hashes(folder: Path) -> dict[str, str]:
    """Every table that the study or its bases hold. A base's files start with "base/"."""
    hashes: dict[str, str] = {}
    for depth, layer in enumerate(reversed(layers(folder, study_files(folder)))):
        hashes |= {"base/" * depth + path.name: digest(path) for path in layer.files.values()}
    if (folder / "published").is_dir():
        hashes |= {f"published/{path.name}": digest(path) for path in study_files(folder / "published").values()}
    return hashes


def recipe(folder: Path, settings: Mapping[str, Any], notebooks: Iterable[Path]) -> dict[str, Any]:
    """All that decides a report's content."""
    package = Path(__file__).parents[1]
    sources = (
        path
        for path in sorted(package.rglob("*"))
        if not {"__pycache__", "bundled"} & {*path.relative_to(package).parts}
    )
    code = sha256("".join(digest(path) for path in sources if path.is_file()).encode()).hexdigest()
    versions = {"lwcbench": __version__, "lwcbench_source": code, "python": platform.python_version()}
    return {
        "study": folder.name,
        "settings": {key: str(value) for key, value in settings.items()},
        "versions": versions | {name: version(name) for name in _LIBRARIES},
        "inputs": input_hashes(folder),
        "notebooks": {path.name: digest(path) for path in notebooks},
    }


def read(out: Path) -> dict[str, Any]:
    """The manifest of the report in `out`; empty if there is none of ours."""
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
        paths = [PurePosixPath(path) for path in manifest["files"].keys()]  # noqa: SIM118 (only a mapping will do)
        ours = "lwcbench" in manifest["versions"] and all(item["files"] for item in manifest["items"])
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return {}
    return manifest if ours and not any(path.is_absolute() or ".." in path.parts for path in paths) else {}


def intact(out: Path, manifest: Mapping[str, Any]) -> set[str]:
    """The files of a manifest that are still as they were written."""
    files = manifest.get("files", {})
    return {path for path, expected in files.items() if (out / path).is_file() and digest(out / path) == expected}
