"""What a measurement can be told."""

import os
from dataclasses import dataclass

from lwcbench.errors import InputError
from lwcbench.measure.clock import DEFAULT_TIMER, ON_X86, TIMERS

# The paper's flags, with -O3 for -Ofast, which adds nothing for integer code.
DEFAULT_FLAGS = "-O3 -fno-stack-protector -march=native"


@dataclass(frozen=True)
class Options:
    seconds: float = 60
    full: bool = False
    step: int = 128
    only: tuple[str, ...] = ()
    cc: str = "cc"
    cflags: str = DEFAULT_FLAGS
    label: str | None = None
    candidate: str | None = None
    platform: str | None = None
    timer: str = DEFAULT_TIMER
    clock_mhz: float | None = None
    core: int | None = None
    timeout: float = 20
    replace: bool = False

    def __post_init__(self) -> None:
        faults = {
            "measuring needs Linux or macOS; on Windows, use WSL": os.name != "posix",
            "--seconds and --timeout must be above zero, and at most a day": not all(
                0 < seconds <= 86_400 for seconds in (self.seconds, self.timeout)
            ),
            "--step must be 32, 64, 128, 256, 512 or 1024": self.step not in (32, 64, 128, 256, 512, 1024),
            "--timer rdtscp needs an x86-64 processor": self.timer == "rdtscp" and not ON_X86,
            f"--timer must be {' or '.join(TIMERS)}": self.timer not in TIMERS,
            "--clock-mhz takes a positive number, and goes with --timer monotonic": self.clock_mhz is not None
            and (self.timer != "monotonic" or not 0 < self.clock_mhz < 1e6),
            f"--core must be one of {allowed_cores()}": self.core not in (None, *allowed_cores()),
            "--platform, --label and --candidate take 1 to 60 printable characters": any(
                name is not None and not (name.strip() and name.isprintable() and len(name) <= 60)
                for name in (self.platform, self.label, self.candidate)
            ),
        }
        for message, found in faults.items():
            if found:
                raise InputError(message)

    @property
    def pinned_core(self) -> int | None:
        """By default the last, because the first tends to serve the interrupts."""
        return max(allowed_cores(), default=None) if self.core is None else self.core


def allowed_cores() -> list[int]:
    """Empty where the system lets no process choose."""
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
