"""What the power runs say about a message: its cycles, and its power at any clock."""

from typing import NamedTuple

import numpy as np

from lwcbench.model.case import LONG
from lwcbench.model.cycles import Work, block, key_cycles, sized, timing_rows, work_for
from lwcbench.model.designs import ESTIMATED, Designs, Message, Runs, first_text, take

# Stands in for the length of a run on a long input: any fixed cost vanishes beside it.
_LONG_CYCLES = 1e15
SECONDS_PER_DAY = 86_400


class Draw(NamedTuple):
    total_mw: np.ndarray
    static_mw: np.ndarray
    flags: np.ndarray
    caveat: np.ndarray


def at_clock(total_mw: np.ndarray, static_mw: np.ndarray, run_mhz: np.ndarray, clock: np.ndarray) -> np.ndarray:
    """Static power stays and dynamic power scales with the clock. Unknown without a static power."""
    dynamic_mw = np.where(total_mw >= static_mw, total_mw - static_mw, np.nan)
    return np.where(clock == run_mhz, total_mw, static_mw + dynamic_mw * clock / run_mhz)


def pj_per_bit(total_mw: np.ndarray, throughput_mbps: np.ndarray) -> np.ndarray:
    """Power x cycles / (clock x bits); 1 mW per Mbit/s is 1,000 pJ per bit."""
    return 1000 * total_mw / throughput_mbps


def per_day(draw: Draw, busy_us: np.ndarray, messages: float, idle_mw: float) -> tuple[np.ndarray, np.ndarray]:
    """Joules per day, and the share of them that is static or idle. NaN if the day is too short."""
    busy = messages * busy_us / 1e6
    idle_mj = idle_mw * np.where(busy <= SECONDS_PER_DAY, SECONDS_PER_DAY - busy, np.nan)
    total_mj = draw.total_mw * busy + idle_mj
    return total_mj / 1000, (draw.static_mw * busy + idle_mj) / total_mj


def largest_measured(designs: Designs, operation: str) -> float:
    """The size that most designs have as their largest power run."""
    runs = designs.power(operation)
    size = np.maximum(runs["ad_bytes"], runs["msg_bytes"])
    largest = take(size, runs.pick(size > 0, -size))
    sizes, counts = np.unique(-largest[~np.isnan(largest)], return_counts=True)
    return float(-sizes[counts.argmax()]) if len(sizes) else LONG


def has_runs(designs: Designs, message: Message) -> np.ndarray:
    """Whether there are power runs on each kind of data that the message holds."""
    found = np.ones(len(designs), dtype=bool)
    for operation, size in (("encrypt", "ad_bytes"), (message.operation, "msg_bytes")):
        if getattr(message, size):
            runs = designs.power(operation)
            found &= runs.pick(runs[size] > 0, runs["design"]) >= 0
    return found | (designs.power(message.operation).exactly(message) >= 0)


def run_clock(designs: Designs, message: Message) -> np.ndarray:
    """The clock of each design's power run for this message, or of the run nearest to it."""
    runs = designs.power(message.operation)
    ad, msg, want_ad, want_msg = (
        np.minimum(size, _LONG_CYCLES) for size in (runs["ad_bytes"], runs["msg_bytes"], *message[1:])
    )
    return take(runs["freq_mhz"], runs.pick(msg >= 0, np.abs(ad - want_ad) + np.abs(msg - want_msg)))


def run_work(designs: Designs, message: Message, reuse_key: bool, published: bool) -> Work:
    """Like `work_for`, but a power run's own cycles go before those of timing.csv."""
    work = work_for(designs, message, reuse_key, published)
    if LONG in message:
        return work
    runs = _cycle_rows(designs, message.operation)
    own = sized(designs, runs, message)
    cycles, flags = own.cycles, own.flags
    if reuse_key and message.operation != "hash":
        timed = work_for(designs, message).cycles - work.cycles
        saved = np.where(np.isnan(timed), key_cycles(designs), timed)
        cycles, flags = np.where(cycles > saved, cycles - saved, np.nan), flags | (saved > 0) * ESTIMATED
    return Work(work.bits, cycles, flags, own.caveat)


def _cycle_rows(designs: Designs, operation: str) -> Runs:
    power, timing = designs.power(operation), timing_rows(designs, operation, reuse_key=False)
    power = power.where(~np.isnan(power["cycles"]) & (power["msg_bytes"] != LONG))
    shared = ("design", "ad_bytes", "msg_bytes", "cycles", "flags", "caveat")
    return Runs({name: np.concatenate([power[name], timing[name]]) for name in shared}, len(designs))


def draw_for(designs: Designs, message: Message, cycles: np.ndarray, clock: np.ndarray) -> Draw:
    """The power of the run on this message, else an estimate from the runs on other sizes."""
    runs = _scaled(designs.power(message.operation), clock)
    row = runs.exactly(message)
    exact = Draw(*(take(runs[name], row) for name in ("total_mw", "static_mw", "power_flags", "caveat")))
    if (row[runs["design"]] >= 0).all():
        return exact
    estimate = _estimate(designs, message, np.full(len(designs), _LONG_CYCLES) if LONG in message else cycles, clock)
    return Draw(*(np.where(row < 0, guess, value) for guess, value in zip(estimate, exact, strict=True)))


def _scaled(runs: Runs, clock: np.ndarray) -> Runs:
    clock = clock[runs["design"]]
    return runs.replacing(
        total_mw=at_clock(runs["total_mw"], runs["static_mw"], runs["freq_mhz"], clock),
        power_flags=runs["power_flags"] | (clock != runs["freq_mhz"]) * ESTIMATED,
    )


def _estimate(designs: Designs, message: Message, cycles: np.ndarray, clock: np.ndarray) -> Draw:
    """AD and message each draw the power of their own runs, for their share of the time."""
    if not (message.ad_bytes and message.msg_bytes):
        return _between_runs(designs, message.operation, bool(message.ad_bytes), cycles, clock)
    ad = _between_runs(designs, "encrypt", True, cycles, clock)
    text = _between_runs(designs, message.operation, False, cycles, clock)
    ad_time, text_time = (
        min(size, _LONG_CYCLES) * per.cycles / per.bits
        for size, per in zip(message[1:], (block(designs, "ad"), block(designs, message.operation)), strict=True)
    )
    total_mw = (ad.total_mw * ad_time + text.total_mw * text_time) / (ad_time + text_time)
    return Draw(total_mw, text.static_mw, ad.flags | text.flags, first_text(ad.caveat, text.caveat))


def _between_runs(designs: Designs, operation: str, of_ad: bool, cycles: np.ndarray, clock: np.ndarray) -> Draw:
    """Energy per message is linear in cycles between two runs and beyond the longest.

    Below the shortest run, or with only one, that run's power holds.
    """
    runs = _scaled(designs.power(operation), clock)
    runs = runs.where(runs["ad_bytes" if of_ad else "msg_bytes"] > 0)
    length = _run_lengths(designs, operation, runs)
    usable, wanted = ~np.isnan(length), cycles[runs["design"]]
    high = runs.pick(usable, np.where(length >= wanted, length, 3 * _LONG_CYCLES - length))
    low = runs.pick(usable & (length < take(length, high)[runs["design"]]), -length)
    energy = runs["total_mw"] * length
    slope = (take(energy, high) - take(energy, low)) / (take(length, high) - take(length, low))
    line = (take(energy, low) + slope * (cycles - take(length, low))) / cycles
    total_mw = np.where(slope > 0, line, take(runs["total_mw"], high))
    flags = take(runs["power_flags"], low) | take(runs["power_flags"], high) | ESTIMATED
    caveat = first_text(take(runs["caveat"], low), take(runs["caveat"], high))
    return Draw(total_mw, take(runs["static_mw"], high), flags, caveat)


def _run_lengths(designs: Designs, operation: str, runs: Runs) -> np.ndarray:
    length = np.where(runs["msg_bytes"] == LONG, _LONG_CYCLES, runs["cycles"])
    missing = np.isnan(length)
    for ad, msg in set(zip(runs["ad_bytes"][missing], runs["msg_bytes"][missing], strict=True)):
        rows = missing & (runs["ad_bytes"] == ad) & (runs["msg_bytes"] == msg)
        length[rows] = work_for(designs, Message(operation, ad, msg)).cycles[runs["design"][rows]]
    return length
