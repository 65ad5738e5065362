"""Rankings, energy figures and reports for authenticated-cipher implementations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lwcbench.errors import InputError

if TYPE_CHECKING:
    from lwcbench.api import Study, diff, load
    from lwcbench.report.build import build_report

__version__ = "0.1.0"
__all__ = ["InputError", "Study", "build_report", "diff", "load"]


def __getattr__(name: str) -> Any:
    # The API needs pandas; `lwcbench --help` must not wait for it.
    if name in __all__:
        return getattr(import_module("lwcbench.report.build" if name == "build_report" else "lwcbench.api"), name)
    raise AttributeError(f"module 'lwcbench' has no attribute {name!r}")
