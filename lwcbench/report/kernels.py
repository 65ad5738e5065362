"""Running notebooks with papermill on a few kernels, each of which serves several notebooks."""

import logging
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import KernelManager

from lwcbench.errors import InputError
from lwcbench.report.manifest import OUT_VARIABLE

if TYPE_CHECKING:
    from nbformat import NotebookNode

MOST_KERNELS = 4
_LOG = logging.getLogger("papermill")
Submit = Callable[[Path, Mapping[str, Any]], "Future[NotebookNode]"]


class _ThisInterpreter(KernelSpecManager):
    """Whatever kernel a notebook names, run the Python that runs us."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        argv = [sys.executable, "-m", "lwcbench.report.kernel", "-f", "{connection_file}"]
        return KernelSpec(argv=argv, language="python", display_name="lwcbench")


def _start(private: Path, number: int, staging: Path) -> KernelManager:
    # Local sockets in a private folder cannot race for a port, and no other user can reach them.
    transport = {"transport": "ipc", "ip": str(private / f"k{number}")} if os.name == "posix" else {}
    manager = KernelManager(
        kernel_spec_manager=_ThisInterpreter(),
        connection_file=str(private / f"k{number}.json"),
        client_class="jupyter_client.asynchronous.AsyncKernelClient",
        **transport,
    )
    # The user's IPython and matplotlib settings must not change a report.
    isolated = {"IPYTHONDIR": str(private / f"ipython{number}"), "MATPLOTLIBRC": str(private), "MPLBACKEND": "svg"}
    environment = os.environ | isolated | {OUT_VARIABLE: str(staging), "OPENBLAS_NUM_THREADS": "1"}
    manager.start_kernel(env=environment, cwd=str(private), stdout=DEVNULL, stderr=DEVNULL)
    return manager


@contextmanager
def running(staging: Path, wanted: int) -> Iterator[Submit]:
    """Start kernels, and give a function that queues a notebook. Leaving kills them."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(wanted, cores, MOST_KERNELS)
    idle: SimpleQueue[KernelManager] = SimpleQueue()
    managers = []

    def run(path: Path, parameters: Mapping[str, Any]) -> "NotebookNode":
        manager = idle.get()
        try:
            return _execute(path, parameters, manager)
        finally:
            idle.put(manager)

    with TemporaryDirectory(prefix="lwc") as private:
        pool = ThreadPoolExecutor(count)
        try:
            Path(private, "matplotlibrc").touch()
            for number in range(count):
                managers.append(_start(Path(private), number, staging))
                idle.put(managers[-1])
            yield lambda path, parameters: pool.submit(run, path, parameters)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            _LOG.disabled = True  # a notebook that is still running would only report that its kernel died
            for manager in managers:
                manager.shutdown_kernel(now=True)
            pool.shutdown()
            _LOG.disabled = False


def _execute(path: Path, parameters: Mapping[str, Any], manager: KernelManager) -> "NotebookNode":
    import nbformat
    import papermill
    from nbclient.exceptions import DeadKernelError

    source = nbformat.read(path, as_version=4)
    # Nothing may be left over from the kernel's previous notebook.
    source.cells.insert(0, nbformat.v4.new_code_cell("%reset -f"))
    try:
        notebook = papermill.execute_notebook(
            source,
            None,
            dict(parameters),
            kernel_name="python3",
            language="python",
            progress_bar=False,
            request_save_on_cell_execute=False,
            autosave_cell_every=0,
            km=manager,
        )
    except papermill.PapermillExecutionError as error:
        raise InputError(
            f"notebook {path.name} failed: {error.ename}: {error.evalue}\nin the cell:\n{error.source}"
        ) from None
    except DeadKernelError:
        raise InputError(f"notebook {path.name} failed: its kernel died") from None
    # papermill counts an early sys.exit(0) as success.
    if any(output.output_type == "error" for cell in notebook.cells for output in cell.get("outputs", ())):
        raise InputError(f"notebook {path.name} failed: it exited before its end")
    return _without_run_details(notebook)


def _without_run_details(notebook: "NotebookNode") -> "NotebookNode":
    """Times, paths and warnings differ between runs and machines."""
    del notebook.cells[0]
    notebook.metadata.pop("papermill", None)
    for position, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"cell-{position}", {"tags": cell.metadata.get("tags", [])}
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook
