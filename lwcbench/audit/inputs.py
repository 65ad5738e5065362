"""Suspect inputs, found by rules that hold for any study."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lwcbench.model import survey
from lwcbench.model.case import LONG
from lwcbench.model.cycles import block, block_cycles, timing_rows, work_for
from lwcbench.model.designs import Designs, Message, Runs, take
from lwcbench.study.data import StudyData

OPERATIONS = ("encrypt", "decrypt", "hash")
# Power runs overlap consecutive messages, which shortens a short one by up to three tenths.
POWER_CYCLES_TOLERANCE = 0.3
# Padding may add or save a block; beyond that, this share of the cycles may go unexplained.
TIMING_TOLERANCE = 0.02
FMAX_OUTLIER = 5
Finding = tuple[str, str, str, str, float, float]


def suspects(study: StudyData) -> pd.DataFrame:
    """One row per finding: the rule, where it applies, the value and what was expected."""
    findings: list[Finding] = []
    for platform in survey.platforms(study):
        designs = Designs.on(study, platform)
        for operation in OPERATIONS:
            findings += [*_timing(designs, operation), *_power(designs, operation)]
        findings += [*_implementations(designs), *_coverage(designs)]
    built = set(study.tables["implementations"]["variant"])
    findings += [
        ("no result on any platform", name, "", "", np.nan, np.nan)
        for name in study.tables["variants"]["variant"]
        if name not in built
    ]
    table = pd.DataFrame(findings, columns=["rule", "variant", "platform", "input", "value", "expected"])
    return (
        table.drop_duplicates()
        .sort_values("rule", kind="stable", key=lambda rule: rule.str.startswith("no "))
        .reset_index(drop=True)
    )


def _rows(rule: str, runs: Runs, wrong: np.ndarray, value: np.ndarray, expected: np.ndarray) -> Iterator[Finding]:
    for row in np.flatnonzero(wrong):
        ad, msg = runs["ad_bytes"][row], runs["msg_bytes"][row]
        size = "long" if msg == LONG else f"AD {ad:.0f}, message {msg:.0f}"
        where = f"{runs['operation'][row]}, {size}"
        yield rule, runs["variant"][row], runs["platform"][row], where, value[row], expected[row]


def _timing(designs: Designs, operation: str) -> Iterator[Finding]:
    if designs.platform.kind == "cpu":
        return
    runs = timing_rows(designs, operation, reuse_key=False)
    design, cycles, ad, msg = (runs[name] for name in ("design", "cycles", "ad_bytes", "msg_bytes"))
    in_blocks = block_cycles(designs, "ad", ad, design) + block_cycles(designs, operation, msg, design)
    shape = 4 * design + 2 * (ad > 0) + (msg > 0)
    expected = in_blocks + pd.Series(cycles - in_blocks).groupby(shape).transform("median").to_numpy()
    slack = block_cycles(designs, "ad", np.sign(ad), design) + block_cycles(designs, operation, np.sign(msg), design)
    wrong = np.abs(cycles - expected) > slack + TIMING_TOLERANCE * cycles + 2
    yield from _rows("cycles disagree with the cycles per block", runs, wrong, cycles, expected)
    order = np.lexsort((ad + msg, shape))
    shorter = np.full(len(order), -1)
    shorter[order[1:]] = np.where(np.diff(shape[order]) == 0, order[:-1], -1)
    contained = (take(ad, shorter) <= ad) & (take(msg, shorter) <= msg) & (take(ad + msg, shorter) < ad + msg)
    fewer = contained & (cycles + np.nan_to_num(slack) < take(cycles, shorter))
    yield from _rows("fewer cycles than for a shorter input", runs, fewer, cycles, take(cycles, shorter))


def _power(designs: Designs, operation: str) -> Iterator[Finding]:
    runs = designs.power(operation)
    design, timed = runs["design"], np.full(len(runs["design"]), np.nan)
    for ad, msg in set(zip(runs["ad_bytes"], runs["msg_bytes"], strict=True)) - {(0, LONG)}:
        cycles = work_for(designs, Message(operation, ad, msg)).cycles
        if operation == "decrypt":
            # Without a decryption timing, encryption is the nearest thing.
            cycles = np.where(np.isnan(cycles), work_for(designs, Message("encrypt", ad, msg)).cycles, cycles)
        rows = (runs["ad_bytes"] == ad) & (runs["msg_bytes"] == msg)
        timed[rows] = cycles[design[rows]]
    far = np.abs(runs["cycles"] / timed - 1) > POWER_CYCLES_TOLERANCE
    yield from _rows("power-run cycles far from the timing", runs, far, runs["cycles"], timed)
    total, static, fmax = runs["total_mw"], runs["static_mw"], designs.built["fmax_mhz"][design]
    yield from _rows("power below the static power", runs, total < static, total, static)
    yield from _rows("power run above Fmax", runs, runs["freq_mhz"] > fmax, runs["freq_mhz"], fmax)


def _implementations(designs: Designs) -> Iterator[Finding]:
    platform, fmax = designs.platform, designs.built["fmax_mhz"]
    usual = float(np.nanmedian(fmax)) if (fmax > 0).any() else np.nan
    for row in np.flatnonzero(fmax > FMAX_OUTLIER * usual):
        yield "Fmax far above the platform's median", designs.names[row], platform.name, "fmax_mhz", fmax[row], usual
    plain = {device: re.sub(r"\W", "", device.lower()) for device in {platform.device, *designs.built["device"]}}
    for name, device, caveat in zip(designs.names, designs.built["device"], designs.built["caveat"], strict=True):
        if device and platform.device and not caveat and plain[device] != plain[platform.device]:
            yield "ranked, but built for another device", name, platform.name, device, np.nan, np.nan


def _coverage(designs: Designs) -> Iterator[Finding]:
    def covered(table: str) -> np.ndarray:
        rows = np.concatenate([getattr(designs, table)(operation)["design"] for operation in OPERATIONS])
        return np.bincount(rows, minlength=len(designs)) > 0

    built, timed, powered = designs.built["variant"].astype(bool), covered("timing"), covered("power")
    anywhere = designs.names.isin(designs.study.tables["implementations"]["variant"])
    has_speed = np.any([block(designs, stream).cycles > 0 for stream in ("ad", *OPERATIONS)], axis=0)
    hardware, area = designs.platform.kind != "cpu", designs.built[designs.platform.area]
    gaps = {
        "no result on this platform": anywhere & ~built & hardware,
        "no area": built & np.isnan(area) & (area > 0).any(),
        "no Fmax": built & np.isnan(designs.clock) & hardware,
        "no cycles per block": built & ~has_speed,
        "no timing": built & ~timed & timed.any(),
        "no power run": built & ~powered & powered.any(),
        "no implementation for its power runs": powered & ~built,
    }
    for rule, missing in gaps.items():
        for name in designs.names[missing]:
            yield rule, name, "" if rule == "no timing" else designs.platform.name, "", np.nan, np.nan
