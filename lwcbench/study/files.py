"""Which files of a folder make up the study."""

from collections.abc import Mapping
from pathlib import Path

from lwcbench.errors import InputError

SUFFIXES = (".csv", ".tsv", ".xlsx")
# A change to several files is committed by renaming its folder to this; they then move into place.
PENDING = ".pending"


def study_files(folder: Path) -> dict[str, Path]:
    """The folder's tables and study.toml by lower-case name, including a change not yet moved in."""
    paths = [*sorted(folder.iterdir()), *sorted(folder.glob(f"{PENDING}/*"))]
    return {
        path.name.lower(): path
        for path in paths
        if path.suffix.lower() in (*SUFFIXES, ".toml")
        and not path.name.startswith((".", "~"))
        and path.is_file()
    }


def table_file(files: Mapping[str, Path], table: str) -> Path | None:
    found = [files[table + suffix] for suffix in SUFFIXES if table + suffix in files]
    if len(found) > 1:
        raise InputError(f"both {found[0]} and {found[1].name} exist; keep the one you mean")
    return found[0] if found else None
