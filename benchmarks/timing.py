"""Wall time and peak memory of a command and all its children."""

import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

LWCBENCH = str(Path(sys.executable).with_name("lwcbench"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def against(self, other: "Cost") -> str:
        return f"{self.seconds:7.2f} s {self.seconds / other.seconds:7.3f}x {self.megabytes:6.0f} MB"


def once(*command: object) -> Cost:
    peak, finished = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.1):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))

    start = time.perf_counter()
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    watcher = threading.Thread(target=watch)
    watcher.start()
    errors = process.communicate()[1]
    seconds = time.perf_counter() - start
    finished.set()
    watcher.join()
    if process.returncode:
        sys.exit(errors.decode())
    return Cost(seconds, peak / 1e6)


def typical(runs: int, *command: object) -> Cost:
    costs = [once(*command) for _ in range(runs)]
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
