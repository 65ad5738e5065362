"""Finding implementations in folders, and naming them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lwcbench.errors import InputError

MAX_SOURCES = 2000
_USUAL_IMPLEMENTATION = re.compile(r"ref(erence)?|opt(imi[sz]ed|\d*)|src", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    parameter_set: str
    implementation: str
    # None for a cipher of a Python package.
    folder: Path | None = None
    family: str = ""
    primary: str = ""
    answer_files: tuple[Path, ...] = ()

    @property
    def name(self) -> str:
        return "/".join(filter(None, [self.parameter_set, self.implementation]))


def find_sources(roots: Iterable[str | Path]) -> list[Source]:
    """Every folder at or below `roots` whose api.h describes an authenticated cipher."""
    found: dict[str, Source] = {}
    for given in roots:
        root = Path(given).expanduser().resolve()
        if not root.is_dir():
            raise InputError(f"{given}: not a folder; a source is a folder of C code with an api.h")
        folders = [header.parent for header in sorted(root.rglob("api.h")) if _is_cipher(header)]
        if not folders:
            raise InputError(f"{given}: no api.h that defines CRYPTO_NPUBBYTES, here or in a folder below")
        if len(found) + len(folders) > MAX_SOURCES:
            raise InputError(f"{given}: over the limit of {MAX_SOURCES:,} sources in one run")
        for folder in folders:
            source = _described(folder, root)
            first = found.setdefault(source.name.casefold(), source)
            if first.folder != folder:
                raise InputError(
                    f"{first.folder} and {folder} would both be named {source.name}; "
                    "measure them one at a time, each with its own --label"
                )
    return list(found.values())


def _is_cipher(header: Path) -> bool:
    # In the usual layout the operation's folder tells. NIST's crypto_aead_hash holds second copies.
    operation = header.parent.parent.parent.name
    if operation in ("crypto_aead", "crypto_aead_hash", "crypto_hash") or not header.is_file():
        return operation == "crypto_aead" and header.is_file()
    with header.open("rb") as file:
        return b"CRYPTO_NPUBBYTES" in file.read(100_000)


def _described(folder: Path, root: Path) -> Source:
    """The usual layout is [FAMILY/]crypto_aead/PARAMETER_SET/IMPLEMENTATION; a folder may also stand alone."""
    above, operation = folder.parent, folder.parent.parent
    own_answers = _answer_files(folder)
    layered = (
        operation.name == "crypto_aead"
        or operation.is_relative_to(root)
        or _USUAL_IMPLEMENTATION.fullmatch(folder.name)
        or (above / "ref").is_dir()
        or _answer_files(above)
    )
    if not layered:
        return Source(_clean(folder.name), "", folder, answer_files=own_answers)
    # NIST marks a family's primary parameter set with an empty file.
    marked = operation.name == "crypto_aead" and any(operation.glob("*/primary"))
    primary = "" if not marked else "yes" if (above / "primary").exists() else "no"
    family = _clean(operation.parent.name) if marked else ""
    answers = own_answers or _answer_files(above)
    return Source(_clean(above.name), _clean(folder.name), folder, family, primary, answers)


def _answer_files(folder: Path) -> tuple[Path, ...]:
    return tuple(sorted(folder.glob("LWC_AEAD_KAT*.txt")))


def _clean(name: str) -> str:
    """As the study's tables will read it back."""
    return " ".join(name.encode(errors="replace").decode().split())[:80]
