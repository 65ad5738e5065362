"""How many cycles a design needs: per block for long inputs, per message for sized ones."""

from typing import NamedTuple

import numpy as np

from lwcbench.model.case import LONG, Case
from lwcbench.model.designs import DERIVED, ESTIMATED, PER_BYTE, Designs, Message, Runs, derived_flags, first_text, take


class Work(NamedTuple):
    """For each design, so many bits take so many cycles."""

    bits: np.ndarray
    cycles: np.ndarray
    flags: np.ndarray
    caveat: np.ndarray


class Stream(NamedTuple):
    """Where the study keeps the speed of one kind of data."""

    operation: str
    size: str
    block_bits: str
    block_cycles: str
    printed_mbps: str = ""


STREAMS = {
    "ad": Stream("encrypt", "ad_bytes", "ad_block_bits", "ad_block_cycles", "ad_throughput_mbps"),
    "encrypt": Stream("encrypt", "msg_bytes", "pt_block_bits", "pt_block_cycles", "throughput_mbps"),
    "decrypt": Stream("decrypt", "msg_bytes", "pt_block_bits", "ct_block_cycles", "ct_throughput_mbps"),
    "hash": Stream("hash", "msg_bytes", "hash_block_bits", "hash_block_cycles"),
}


def messages(workload: str, size: float, ad_size: float | None = None) -> list[Message]:
    """What a workload processes. Only `aead` has several messages; its result is their mean."""
    pt, ct = (Message(operation, ad_size or 0, size) for operation in ("encrypt", "decrypt"))
    ad, both = Message("encrypt", size, 0), Message("encrypt", size, size)
    return {
        "pt": [pt],
        "ad": [ad],
        "ct": [ct],
        "ad+pt": [both],
        "ad+pt-published": [both],
        "ad+ct": [Message("decrypt", size, size)],
        "hash": [Message("hash", 0, size)],
        "aead": [pt, ad, ct],
    }[workload]


def traffic_of(case: Case) -> list[list[tuple[float, Message]]]:
    """For each operation that the workload averages, its messages with their weights."""
    by_share = [[(s.weight, m) for m in messages(case.workload, s.size, s.ad_size)] for s in case.shares]
    return [list(operation) for operation in zip(*by_share, strict=True)]


def block(designs: Designs, stream: str) -> Work:
    """Bits and cycles of one block: as stated, else from N and N+d blocks, else from a printed throughput."""
    return designs.study.remember(("block", designs.platform.name, stream), lambda: _block(designs, STREAMS[stream]))


def _block(designs: Designs, stream: Stream) -> Work:
    bits, bit_flags = designs.block_column(stream.block_bits)
    cycles, cycle_flags = designs.block_column(stream.block_cycles)
    work = Work(bits, np.where(designs.clockless, np.nan, cycles), bit_flags | cycle_flags, _no_text(designs))
    for reused in (False, True):
        runs = designs.timing(stream.operation)
        wanted = np.isnan(work.bits * work.cycles)[runs["design"]] & (runs["reused"] == reused)
        if wanted.any():
            work = _filled(work, _block_from_timing(runs.where(wanted), stream, bits))
    if stream.printed_mbps:
        flags = derived_flags(designs.built["derived"], stream.printed_mbps) | np.isnan(bits) * PER_BYTE
        bits = np.where(np.isnan(bits), 8.0, bits)
        cycles = bits * designs.clock / designs.built[stream.printed_mbps]
        work = _filled(work, Work(bits, cycles, flags, _no_text(designs)))
    return work


def _block_from_timing(runs: Runs, stream: Stream, block_bits: np.ndarray) -> Work:
    """(cycles of N+d blocks - cycles of N blocks) / d. Without a block size, a block is one byte."""
    design, size = runs["design"], runs[stream.size]
    other = runs["msg_bytes" if stream.size == "ad_bytes" else "ad_bytes"]
    bits = np.where(np.isnan(block_bits), 8.0, block_bits)
    whole = (size > 0) & (8 * size % bits[design] == 0)
    # The other length must stay the same; as little of it as possible.
    whole &= other == take(other, runs.pick(whole, other))[design]
    long = runs.pick(whole, -size)
    longest = take(size, long)[design]
    # A point at half the size or less keeps the noise of a software timing out of the slope.
    short = runs.pick(whole & (size < longest), np.where(2 * size <= longest, -size, size))
    blocks = 8 * (take(size, long) - take(size, short)) / bits
    cycles = (take(runs["cycles"], long) - take(runs["cycles"], short)) / blocks
    flags = take(runs["flags"], long) | take(runs["flags"], short) | np.isnan(block_bits) * (ESTIMATED | PER_BYTE)
    caveat = first_text(take(runs["caveat"], long), take(runs["caveat"], short))
    return Work(bits, np.where(cycles > 0, cycles, np.nan), flags, caveat)


def work_for(designs: Designs, message: Message, reuse_key: bool = False, published: bool = False) -> Work:
    """The bits and cycles of one message, or of one block of a long one.

    `published` is the LWC report's AD+PT: one block of each if long, else only the PT bits counted.
    """
    if LONG in message:
        return _long(designs, message, published)
    work = sized(designs, timing_rows(designs, message.operation, reuse_key), message)
    return work._replace(bits=np.full(len(designs), 8.0 * message.msg_bytes)) if published else work


def _long(designs: Designs, message: Message, published: bool) -> Work:
    if not (message.ad_bytes and message.msg_bytes):
        return block(designs, "ad" if message.ad_bytes else message.operation)
    ad, text = block(designs, "ad"), block(designs, message.operation)
    ad_blocks = 1.0 if published else text.bits / ad.bits
    bits, cycles = text.bits + ad_blocks * ad.bits, text.cycles + ad_blocks * ad.cycles
    return Work(bits, cycles, ad.flags | text.flags, first_text(ad.caveat, text.caveat))


def timing_rows(designs: Designs, operation: str, reuse_key: bool) -> Runs:
    runs = designs.timing(operation)
    if not reuse_key or operation == "hash":
        return runs.where(~runs["reused"])
    saved = np.where(runs["reused"], 0, key_cycles(designs)[runs["design"]])
    runs = runs.replacing(cycles=runs["cycles"] - saved)
    cannot = (designs.variants["key_reuse"] == "no")[runs["design"]]
    # A row for all platforms says nothing about a design that was timed anew on this one.
    timed_here = runs.pick(runs["platform"] != "", runs["design"])[runs["design"]] >= 0
    unusable = runs["reused"] & (cannot | timed_here & (runs["platform"] == ""))
    runs = runs.where(~unusable & (runs["cycles"] > 0))
    return runs.where(np.argsort(~runs["reused"], kind="stable"))


def key_cycles(designs: Designs) -> np.ndarray:
    """The cycles that reusing a key saves."""
    return np.where(designs.variants["key_reuse"] == "no", 0.0, designs.variants["new_key_cycles"])


def sized(designs: Designs, runs: Runs, message: Message) -> Work:
    """Measured cycles, else an estimate from the nearest measured sizes."""
    row = runs.exactly(message)
    bits = np.full(len(designs), 8.0 * (message.ad_bytes + message.msg_bytes))
    measured = Work(bits, *(take(runs[name], row) for name in ("cycles", "flags", "caveat")))
    unmeasured = runs.where(np.isnan(measured.cycles)[runs["design"]] & ~np.isnan(runs["cycles"]))
    if not len(unmeasured["design"]):
        return measured
    return _filled(measured, Work(bits, *_estimate(designs, unmeasured, message)))


def block_cycles(designs: Designs, stream: str, size: np.ndarray | float, of: np.ndarray | slice) -> np.ndarray:
    """The cycles of the whole blocks that hold `size` bytes, for the designs `of`."""
    per = block(designs, stream)
    return np.where(size > 0, np.ceil(8 * size / per.bits[of]) * per.cycles[of], 0.0)


def _estimate(designs: Designs, runs: Runs, message: Message) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whole blocks plus an overhead, which is interpolated between the measured sizes on either side."""
    design, ad, msg = runs["design"], runs["ad_bytes"], runs["msg_bytes"]

    def in_blocks(ad: np.ndarray | float, msg: np.ndarray | float, of: np.ndarray | slice) -> np.ndarray:
        return block_cycles(designs, "ad", ad, of) + block_cycles(designs, message.operation, msg, of)

    overhead = runs["cycles"] - in_blocks(ad, msg, design)
    # Empty AD or an empty message skips steps, so only runs of the same shape tell the overhead, if any exist.
    unlike = ((ad > 0) != (message.ad_bytes > 0)).astype(int) + ((msg > 0) != (message.msg_bytes > 0))
    known = ~np.isnan(overhead)
    usable = known & (unlike == take(unlike, runs.pick(known, unlike))[design])
    distance = np.abs(ad - message.ad_bytes) + np.abs(msg - message.msg_bytes)
    smaller = ad + msg <= message.ad_bytes + message.msg_bytes
    below, above = runs.pick(usable & smaller, distance), runs.pick(usable & ~smaller, distance)
    below, above = np.where(below < 0, above, below), np.where(above < 0, below, above)
    toward_above = take(distance, below) / (take(distance, below) + take(distance, above))
    between = take(overhead, below) + toward_above * (take(overhead, above) - take(overhead, below))
    cycles = in_blocks(message.ad_bytes, message.msg_bytes, slice(None)) + between
    flags = take(runs["flags"], below) | take(runs["flags"], above) | ESTIMATED
    caveat = first_text(take(runs["caveat"], below), take(runs["caveat"], above))
    for stream, size, used in (("ad", message.ad_bytes, ad), (message.operation, message.msg_bytes, msg)):
        counted = (take(used, below) != size) | (take(used, above) != size)
        per = block(designs, stream)
        flags, caveat = flags | per.flags & counted * DERIVED, first_text(caveat, np.where(counted, per.caveat, ""))
    return np.where(cycles > 0, cycles, np.nan), flags, caveat


def _filled(work: Work, fallback: Work) -> Work:
    missing = np.isnan(work.bits * work.cycles) & ~np.isnan(fallback.bits * fallback.cycles)
    return Work(*(np.where(missing, second, first) for first, second in zip(work, fallback, strict=True)))


def _no_text(designs: Designs) -> np.ndarray:
    return np.full(len(designs), "", dtype=object)
