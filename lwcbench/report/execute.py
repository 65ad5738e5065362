"""Running one notebook with papermill, on a kernel that stays up for the next."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.manager import KernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.clientwrap import PapermillNotebookClient
from papermill.engines import NBClientEngine, papermill_engines

from lwcbench.errors import InputError

# Failures reach the user as one message; the log would add a line for each notebook that is cut short.
_SILENT = logging.Logger("lwcbench.report", logging.CRITICAL)


@dataclass
class Connection:
    manager: KernelManager
    client: Any = None


class _SharedKernel(NBClientEngine):
    """Keeps the client as well as the kernel: each new one waits a fifth of a second to be sure of its channels."""

    @classmethod
    def execute_managed_notebook(cls, nb_man: Any, kernel_name: str, connection: Connection, **unused: Any) -> None:
        runner = PapermillNotebookClient(nb_man, km=connection.manager, log=_SILENT, record_timing=False)
        runner.kc = connection.client
        try:
            runner.execute()
        finally:
            connection.client = runner.kc


papermill_engines.register(__name__, _SharedKernel)


def execute(path: Path, parameters: Mapping[str, Any], connection: Connection) -> NotebookNode:
    source = nbformat.read(path, as_version=4)
    # Nothing may be left over from the kernel's previous notebook.
    # A reset also collects garbage, which is quick only if the libraries' objects are frozen.
    source.cells.insert(0, nbformat.v4.new_code_cell("import gc\ngc.freeze()\n%reset -f"))
    try:
        notebook = papermill.execute_notebook(
            source,
            None,
            dict(parameters),
            engine_name=__name__,
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            autosave_cell_every=0,
            connection=connection,
        )
    except papermill.PapermillExecutionError as error:
        problem = f"{error.ename}: {error.evalue}"
        raise InputError(f"notebook {path.name} failed: {problem}\nin the cell:\n{error.source}") from None
    except DeadKernelError:
        raise InputError(f"notebook {path.name} failed: its kernel died") from None
    # papermill counts an early sys.exit(0) as success.
    if any(output.output_type == "error" for cell in notebook.cells for output in cell.get("outputs", ())):
        raise InputError(f"notebook {path.name} failed: it exited before its end")
    return _without_run_details(notebook)


def _without_run_details(notebook: NotebookNode) -> NotebookNode:
    """Times, counters and warnings differ between runs and machines."""
    del notebook.cells[0]
    notebook.metadata.pop("papermill", None)
    for position, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{position}", {"tags": cell.metadata.get("tags", [])}
        if cell.cell_type == "code":
            cell.execution_count = position
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook
