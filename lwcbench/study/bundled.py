"""Where the bundled studies and notebooks are, and how a study's name becomes a folder."""

from pathlib import Path

from lwcbench.errors import InputError, unknown

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
IN_CHECKOUT = _PACKAGE.parent == _ROOT
DEFAULT_STUDY = "lwc-round2"


def bundled_studies() -> list[str]:
    return sorted(path.parent.name for path in DATA.glob("*/study.toml"))


def locate(study: str | Path, near: Path = Path()) -> Path:
    """The folder of a study given by path (relative to `near`) or by bundled name."""
    folder = near / Path(study).expanduser()
    if folder.is_file() and folder.name.lower() == "study.toml":
        folder = folder.parent
    # A report folder that happens to bear a bundled study's name must not hide that study.
    holds_study = folder.is_dir() and any(path.stem.lower() in ("study", "variants") for path in folder.iterdir())
    if holds_study:
        return folder.resolve()
    if str(study) in bundled_studies():
        return DATA / study
    if folder.is_dir():
        raise InputError(f"{folder} is not a study: it has neither study.toml nor variants.csv")
    raise InputError(f"no folder {str(study)!r}, and {unknown('bundled study', study, bundled_studies())}")
