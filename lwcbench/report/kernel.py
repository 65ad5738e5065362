"""The kernel of a report: IPython, tuned for a short life."""

import gc
import sys

if __name__ == "__main__":
    gc.set_threshold(200_000, 50, 100)
    # Nobody debugs or completes code here, and these two take longer to import than the rest of the kernel.
    sys.modules.update(dict.fromkeys(("debugpy", "jedi")))  # type: ignore[arg-type]
    from ipykernel.kernelapp import IPKernelApp

    IPKernelApp.launch_instance([*sys.argv[1:], "--HistoryManager.enabled=False"])
