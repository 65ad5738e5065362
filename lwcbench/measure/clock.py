"""The timer, and a description of the machine it runs on."""

import ctypes
import mmap
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

TIMERS = {"rdtscp": "RDTSCP", "monotonic": "monotonic clock, in nanoseconds"}
ON_X86 = platform.machine().lower() in ("x86_64", "amd64")
DEFAULT_TIMER = "rdtscp" if ON_X86 else "monotonic"
# rdtscp; lfence; shl rdx, 32; or rax, rdx; ret. As machine code, so that Python ciphers need no compiler.
_READ_COUNTER = bytes.fromhex("0f01f9 0faee8 48c1e220 4809d0 c3")


def reader(timer: str) -> Callable[[], int]:
    if timer == "monotonic":
        return time.perf_counter_ns
    page = mmap.mmap(-1, mmap.PAGESIZE, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
    page.write(_READ_COUNTER)
    read = ctypes.CFUNCTYPE(ctypes.c_uint64)(ctypes.addressof(ctypes.c_char.from_buffer(page)))
    read.page = page  # type: ignore[attr-defined]  # keeps the code mapped
    return read


def ticks_per_second(timer: str) -> float:
    if timer == "monotonic":
        return 1e9
    read = reader(timer)

    def both_clocks() -> tuple[int, int, int]:
        """Of several readings, the one that was interrupted least."""
        readings = [(read(), time.perf_counter_ns(), read()) for _ in range(50)]
        return min(readings, key=lambda reading: reading[2] - reading[0])

    start = both_clocks()
    time.sleep(0.05)
    end = both_clocks()
    return (end[0] - start[0]) / (end[1] - start[1]) * 1e9


def processor() -> str:
    if sys.platform == "darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    facts = dict(re.findall(r"^(.+?)\s*: *(.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    # A virtual machine often hides the product's name, but not its family and model.
    keys = ("cpu family", "model", "CPU implementer", "CPU part")
    details = ", ".join(f"{key.lower().removeprefix('cpu ')} {facts[key]}" for key in keys if key in facts)
    name = " ".join(facts.get("model name", platform.machine()).split())
    return f"{name} ({details})" if details else name


def system() -> str:
    return f"{platform.system()} on {platform.machine()}"
