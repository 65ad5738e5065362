"""JupyterLab on the notebooks, for one study."""

import os
import secrets
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from lwcbench.study import bundled

COPY = Path("lwcbench-notebooks")


def notebook_folder(chosen: Path | None = None) -> Path:
    """A checkout's own notebooks; else a copy, to which only missing notebooks are ever added."""
    if chosen is None and bundled.IN_CHECKOUT:
        return bundled.NOTEBOOKS
    folder = (chosen or COPY).expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for notebook in bundled.NOTEBOOKS.glob("*.ipynb"):
        if not os.path.lexists(folder / notebook.name):
            shutil.copyfile(notebook, folder / notebook.name)
    return folder


def serve(study: Path, notebooks: Path, port: int | None = None, browser: bool = True) -> None:
    """Run until stopped. The arguments here go before anything in the user's Jupyter configuration."""
    from ipykernel.kernelspec import write_kernel_spec
    from jupyterlab.labapp import LabApp

    with TemporaryDirectory(prefix="lwcbench-") as data:
        # First on the path, so that "python3" is this interpreter whatever kernels the user has installed.
        write_kernel_spec(Path(data, "kernels", "python3"))
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [data, os.environ.get("JUPYTER_PATH")]))
        os.environ["LWCBENCH_STUDY"] = str(study)
        server = LabApp.initialize_server(
            [
                "--ServerApp.ip=127.0.0.1",
                f"--IdentityProvider.token={secrets.token_urlsafe(32)}",
                f"--ServerApp.root_dir={notebooks}",
                "--LabApp.default_url=/lab/tree/explorer.ipynb",
                "--ServerApp.allow_root=True",
                *([f"--ServerApp.port={port}", "--ServerApp.port_retries=0"] if port else []),
                *([] if browser else ["--no-browser"]),
            ]
        )
        # Jupyter prints a token only if it takes it for a new one, as this is.
        server.identity_provider.token_generated = True
        server.start()
