"""Every importer, and the choice between them by a file's content. shape.py says how to add one."""

from pathlib import Path

from lwcbench.errors import InputError
from lwcbench.importers.shape import Importer, Reading
from lwcbench.importers.software import NIST
from lwcbench.importers.supercop import SUPERCOP

HEAD_BYTES = 65_536

# The first that recognises a file reads it, so general formats come last.
IMPORTERS: list[Importer] = [
    # Hardware tools
    # Software benchmarks
    NIST,
    SUPERCOP,
    # Any other table
]


def importer_for(path: Path) -> Importer | None:
    if not path.is_file():
        raise InputError(f"{path}: " + ("not a regular file" if path.exists() else "no such file"))
    with open(path, "rb") as file:
        # Formats are told apart by ASCII words, which survive this in UTF-8, UTF-16 and Latin-1 alike.
        head = file.read(HEAD_BYTES).decode("ascii", "ignore").replace("\0", "").replace("\r", "")
    return next((importer for importer in IMPORTERS if importer.recognises(head)), None)


def read(path: Path, importer: Importer) -> Reading:
    reading = importer.read(path)
    reading.format = importer.name
    return reading
