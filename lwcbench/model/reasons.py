"""Why a design is left out of a case."""

import math
from collections.abc import Mapping

import numpy as np

from lwcbench.model.case import LONG, NOISE, Case
from lwcbench.model.cycles import STREAMS, block, traffic_of
from lwcbench.model.designs import Designs
from lwcbench.model.filters import rejections
from lwcbench.model.power import has_runs
from lwcbench.study.fields import AREA_FIELDS

NOT_BUILT = "no result on this platform"
OTHER_PROTECTION = "ranked among the designs of its own protection level"
NO_SCALING = "no power at this clock: scaling needs a static power below the total"


def reasons(designs: Designs, case: Case, results: Mapping[str, np.ndarray]) -> np.ndarray:
    """The first reason that applies to each design, or ""."""
    traffic = traffic_of(case)
    longest = max(max(message[1:]) for mix in traffic for _, message in mix)
    no_value = np.isnan(results[case.goal.column])
    no_cycles = ~results["throughput_basis"].astype(bool)
    no_area = np.isnan(results["area"])
    unbuilt = ~designs.built["variant"].astype(bool)
    no_run = np.zeros(len(designs), dtype=bool)
    if case.goal.needs_power:
        no_run = ~np.all([has_runs(designs, message) for mix in traffic for _, message in mix], axis=0)
        unbuilt = unbuilt & no_run
    if case.metric == "area":
        # Area is ranked for the designs that run the workload, and those of whose speed nothing is known.
        no_value = no_value | no_cycles & np.any([block(designs, name).cycles > 0 for name in STREAMS], axis=0)
    # Without an Fmax nothing shows that a design reaches a given clock, except a power run.
    unproven_clock = bool(case.clock or case.rate) and not case.goal.needs_power
    no_fmax = np.isnan(results["fmax_mhz"]) & (case.metric != "area") & (no_value | unproven_clock)
    levels = np.array([level.casefold() for level in designs.variants["protection"]], dtype=object)
    with_key = " with a reused key" if case.reuse_key and longest != LONG and case.workload != "hash" else ""
    area_missing = f"no area in {AREA_FIELDS[case.area_unit or designs.platform.area].label}"
    rules = [
        (unbuilt, NOT_BUILT),
        (np.where(levels == "none", "", levels) != case.protection.casefold(), OTHER_PROTECTION),
        (
            (designs.variants["max_bytes"] < longest) & (longest != LONG),
            "the input is longer than its max_bytes",
        ),
        (no_run, "no power run for this workload"),
        (no_value & no_cycles, f"no cycle count for this workload and size{with_key}"),
        (results["clock_mhz"] > results["fmax_mhz"] * (1 + NOISE), "its Fmax is below the clock needed"),
        (no_area & (case.limit != math.inf or "area" in case.goal.column), area_missing),
        (no_fmax, "no Fmax on this platform"),
        (np.isnan(results["total_mw"]) & case.goal.needs_power, NO_SCALING),
        (
            no_value,
            "too slow for that many messages a day" if case.metric == "energy-per-day" else "no result",
        ),
        *rejections(designs, case, results),
        (np.ones(len(designs), dtype=bool), ""),
    ]
    texts = np.array([text for _, text in rules], dtype=object)
    return texts[np.array([applies for applies, _ in rules]).argmax(axis=0)]
