"""Switching activity files, read a megabyte at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lwcbench.errors import InputError
from lwcbench.importers.parsing import find, incomplete, number, put
from lwcbench.importers.shape import Reading

CHUNK_BYTES = 1 << 20
NANOSECONDS = {"s": 1e9, "ms": 1e6, "us": 1e3, "ns": 1, "ps": 1e-3, "fs": 1e-6}
# Toggles per net and cycle, apart from clocks and reset, below which no cipher can have run.
IDLE_RATE = 1e-4
MOST_UNKNOWN = 0.5
_RESET_TOGGLES = 2
_ANY_NUMBER = re.compile(rb"\s*(\d+\.?\d*(?:[eE][+-]?\d{1,2})?)\s*\)")
_CLOCK = re.compile(rb"(?:clk|clock)[^\s(]{0,200}((?:\s{0,200}\(\w\w\s{1,9}[\d.e+]{1,30}\s?\)){3,9})")


def read_saif(path: Path) -> Reading:
    chunks = _chunks(path)
    reading, duration, duration_ns = _header(path, next(chunks).decode("latin-1"))
    nets_by_toggles: Counter[float] = Counter()
    clocks: set[float] = set()
    unknown_time, glitches, depth = 0.0, None, 1
    for chunk in chunks:
        data = np.frombuffer(chunk, np.uint8)
        opens = np.flatnonzero(data == ord("("))
        depth += len(opens) - int(np.count_nonzero(data == ord(")")))
        # The two bytes after each parenthesis, as one number.
        keys = np.ndarray(len(chunk) - 2, "<u2", chunk, offset=1, strides=(1,))[opens]
        toggles, unknown, glitched = (
            _numbers(path, chunk, opens[keys == int.from_bytes(key, "little")] + 3) for key in (b"TC", b"TX", b"IG")
        )
        counts, nets = np.unique(toggles, return_counts=True)
        nets_by_toggles.update(dict(zip(counts.tolist(), nets.tolist(), strict=True)))
        unknown_time += unknown.sum()
        if len(glitched):
            glitches = (glitches or 0) + glitched.sum()
        # Top-level nets come first, and the clock is one of them.
        clocks = clocks or _clock_toggles(chunk, duration)
    if depth or not nets_by_toggles:
        raise incomplete(path, "closing parenthesis" if depth else "toggle counts")
    net_count, total = nets_by_toggles.total(), sum(count * nets for count, nets in nets_by_toggles.items())
    values = {"duration_ns": duration_ns, "nets": net_count, "toggles": total}
    values["unknown_share"] = unknown_time / duration / net_count
    if glitches is not None:
        values |= {"glitches": glitches, "glitch_share": glitches / (glitches + total or 1)}
    if clocks:
        cycles = max(clocks) / 2
        values |= {"clock_cycles": cycles, "clock_mhz": 1000 * cycles / duration_ns}
        values["activity_rate"] = total / net_count / cycles
    put(reading, {name: number(value) for name, value in values.items()})
    reading.detail = sorted(toggles / 2 for toggles in clocks)
    fastest = max(clocks or nets_by_toggles)
    work = sum(n * nets for n, nets in nets_by_toggles.items() if n > _RESET_TOGGLES and abs(n - fastest) > 1)
    if work <= IDLE_RATE * net_count * fastest / 2:
        reading.caveats.append("the simulation was idle")
    if values["unknown_share"] > MOST_UNKNOWN:
        reading.caveats.append(f"nets were unknown {values['unknown_share']:.0%} of the time")
    return reading


def _chunks(path: Path) -> Iterator[bytes]:
    """The header, then pieces that end between two fields, padded so that looking ahead is safe."""
    with open(path, "rb") as file:
        head, found, rest = file.read(CHUNK_BYTES).partition(b"(INSTANCE")
        if not found:
            raise incomplete(path, "INSTANCE")
        yield head
        rest = found + rest
        while more := file.read(CHUNK_BYTES):
            if not (cut := more.rfind(b")") + 1) and len(rest) > 2 * CHUNK_BYTES:
                raise InputError(f"{path}: no field ends within {CHUNK_BYTES:,} bytes; this is not a SAIF file")
            if cut:
                yield b"".join((rest, memoryview(more)[:cut], b"\0\0\0\0"))
            rest = more[cut:] if cut else rest + more
        yield rest + b"\0\0\0\0"


def _header(path: Path, head: str) -> tuple[Reading, float, float]:
    program, version = (find(rf'\({key} +"([^"]*)"', head) for key in ("PROGRAM_NAME", "(?:PROGRAM_)?VERSION"))
    # Xcelium names its program where others give a version.
    tool = version.removeprefix("TOOL:") if version.startswith("TOOL:") else f"{program} {version}"
    reading = Reading(path, tool_version=" ".join(tool.split()), topics=["activity"])
    scale = re.search(r"\(TIMESCALE\s+([\d.]+)\s*([munpf]?s)\s*\)", head)
    duration = number(find(r"\(DURATION\s+([^\s)]+)\s*\)", head)) or 0
    if not scale or duration <= 0 or not (step := number(scale[1], NANOSECONDS[scale[2]])):
        raise incomplete(path, "TIMESCALE and DURATION above zero")
    return reading, duration, duration * step


def _numbers(path: Path, chunk: bytes, starts: np.ndarray) -> np.ndarray:
    """The numbers at `starts`, all read together a digit at a time. A net named like a field has none."""
    data = np.frombuffer(chunk, np.uint8)
    starts = starts[data[starts] <= ord(" ")]
    values, at, active = np.zeros(len(starts)), starts + 1, np.arange(len(starts))
    for _ in range(20):
        digits = data[at[active]] - ord("0")
        active, digits = active[digits < 10], digits[digits < 10]
        if not len(active):
            break
        values[active] = values[active] * 10 + digits
        at[active] += 1
    for row in np.flatnonzero((data[at] != ord(")")) | (at == starts + 1)):
        start = starts[row]
        if written := _ANY_NUMBER.match(chunk, start, start + 80):
            values[row] = float(written[1])
        elif chunk[start : start + 400].lstrip().startswith(b"("):
            values[row] = np.nan
        else:
            raise InputError(f"{path}: {chunk[start - 3 : start + 20].decode('latin-1')!r} is not a count")
    return values[~np.isnan(values)]


def _clock_toggles(chunk: bytes, duration: float) -> set[float]:
    """The toggle counts of the nets that are named like a clock and are high about half the time."""
    lower, counts = chunk.lower(), set()
    for net in _CLOCK.finditer(lower) if b"clk" in lower or b"clock" in lower else ():
        high, toggles = (number(find(rf"\({key}\s+([^\s)]+)", net[1].decode())) or 0 for key in ("t1", "tc"))
        if toggles > _RESET_TOGGLES and 0.35 < high / duration < 0.65:
            counts.add(toggles)
    return counts
