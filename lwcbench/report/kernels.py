"""A few kernels of this interpreter, each of which runs several notebooks."""

import os
import sys
import threading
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

from lwcbench.report.manifest import OUT_VARIABLE

if TYPE_CHECKING:
    from nbformat import NotebookNode

MOST_KERNELS = 4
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
    unclaimed: SimpleQueue[KernelManager] = SimpleQueue()
    managers, processes, connections, mine = [], [], [], threading.local()

    def run(path: Path, parameters: Mapping[str, Any]) -> "NotebookNode":
        from lwcbench.report.execute import Connection, execute

        # A client belongs to the event loop of one thread, so each thread keeps its kernel.
        if not hasattr(mine, "connection"):
            mine.connection = Connection(unclaimed.get())
            connections.append(mine.connection)
        return execute(path, parameters, mine.connection)

    with TemporaryDirectory(prefix="lwc") as private:
        pool = ThreadPoolExecutor(count)
        try:
            Path(private, "matplotlibrc").touch()
            for number in range(count):
                managers.append(_start(Path(private), number, staging))
                processes.append(managers[-1].provisioner.process)  # type: ignore[union-attr]
                unclaimed.put(managers[-1])
            yield lambda path, parameters: pool.submit(run, path, parameters)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            # Directly, since shutdown_kernel polls for the end in steps of a tenth of a second.
            for process in processes:
                process.kill()
                process.wait()
            pool.shutdown()
            for client in (connection.client for connection in connections if connection.client):
                client.stop_channels()
            for manager in managers:
                manager.cleanup_resources()
