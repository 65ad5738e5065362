"""Every metric of every design for one case, or the reason why a design has none."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.errors import InputError, choose
from lwcbench.model import power
from lwcbench.model.case import LONG, NOISE, Case
from lwcbench.model.compare import relative_to
from lwcbench.model.cycles import Work, messages, traffic_of, work_for
from lwcbench.model.designs import ESTIMATED, PER_BYTE, Designs, derived_flags, first_text
from lwcbench.model.reasons import reasons
from lwcbench.study.data import StudyData

Columns = dict[str, np.ndarray]
# The words for each combination of flags.
BASIS = np.array(["measured", "derived", "estimated", "derived, estimated"] * 2, dtype=object)


def settle(study: StudyData, case: Case) -> Case:
    """Fill in the choices that the case leaves to the study."""
    platform = study.platform(case.platform)
    designs = Designs.on(study, platform.name)
    protection = case.protection
    if protection:
        levels = sorted(set(designs.variants["protection"]) - {""})
        protection = choose("protection", protection, ["none", *levels]).removeprefix("none")
    unit = case.area_unit or platform.area
    if unit != platform.area and np.isnan(designs.built[unit]).all():
        raise InputError(f"no design on {platform.name} has an area in {unit}; its own unit is {platform.area}")
    # The platform's limit is in the platform's own unit.
    limit = platform.protected_area_limit if protection else platform.area_limit
    counts_cycles = platform.kind == "cpu" and not designs.clockless.any()
    case = replace(
        case,
        platform=platform.name,
        protection=protection,
        area_unit=unit,
        area_limit=case.area_limit or (limit if unit == platform.area else math.inf),
        metric=case.metric or ("cycles-per-byte" if counts_cycles else "throughput"),
    )
    return _for_power(designs, case) if case.goal.needs_power else case


def evaluate(study: StudyData, case: Case) -> pd.DataFrame:
    """One row per design. `reason` says why a design is left out; `caveat`, why it is not comparable."""
    case = settle(study, case)
    frame = study.remember(("results", case), lambda: _results(Designs.on(study, case.platform), case))
    return frame.copy(deep=False)


def _results(designs: Designs, case: Case) -> pd.DataFrame:
    operating = replace(case, area_limit=None, strict=False, where=(), relative_to=None, protection="")
    columns = designs.study.remember(("columns", operating), lambda: _columns(designs, operating))
    columns = columns | {"reason": reasons(designs, case, columns)}
    frame = pd.DataFrame(columns, copy=False)
    return relative_to(frame, case.relative_to) if case.relative_to else frame


def _columns(designs: Designs, case: Case) -> Columns:
    unit = case.area_unit or designs.platform.area
    area, fmax = designs.built[unit], designs.built["fmax_mhz"]
    energy, run_speed = _energy(designs, _for_power(designs, case))
    if case.goal.needs_power:
        speed = run_speed
    else:
        speed = _speed(case, designs.clock, _each(case, designs, work_for))
        speed["flags"] = speed["flags"] | derived_flags(designs.built["derived"], "fmax_mhz")
    has_clock = ~designs.clockless
    at_own_clock = not case.goal.needs_power and not case.rate and case.clock in (None, math.inf)
    throughput = np.where(has_clock | at_own_clock, speed["throughput_mbps"], np.nan)
    caveats = [designs.variants["caveat"], designs.built["caveat"], speed["caveat"]]
    power_caveat = energy.pop("caveat")
    return {
        "variant": designs.variants["variant"],
        "candidate": designs.variants["candidate"],
        "kind": designs.variants["kind"],
        "throughput_mbps": throughput,
        "area": area,
        "throughput_per_area": throughput / area,
        "fmax_mhz": fmax,
        "clock_mhz": np.where(has_clock, speed["clock_mhz"], np.nan),
        "cycles": np.where(has_clock, speed["cycles"], np.nan),
        "cycles_per_byte": np.where(has_clock, speed["cycles_per_byte"], np.nan),
        "throughput_basis": np.where(np.isnan(speed["cycles_per_byte"]), "", BASIS[speed["flags"]]),
        **energy,
        **_derived_inputs(designs, unit, speed["flags"]),
        "power_caveat": power_caveat,
        "caveat": first_text(*caveats, *[power_caveat] * case.goal.needs_power),
    }


def _derived_inputs(designs: Designs, unit: str, speed_flags: np.ndarray) -> Columns:
    """Basis columns for area and Fmax, if the study derives them anywhere."""
    area, fmax = (derived_flags(designs.built["derived"], column) for column in (unit, "fmax_mhz"))
    columns = {"area_basis": BASIS[area], "throughput_per_area_basis": BASIS[area | speed_flags]} if area.any() else {}
    return columns | ({"fmax_mhz_basis": BASIS[fmax]} if fmax.any() else {})


def _for_power(designs: Designs, case: Case) -> Case:
    """For energy and power, "long" is the largest size measured."""
    if case.size != LONG or case.mix:
        return case
    return replace(case, size=power.largest_measured(designs, messages(case.workload, LONG)[0].operation))


def _each(case: Case, designs: Designs, work: Callable[..., Work]) -> list[list[Work]]:
    published = case.workload == "ad+pt-published"
    return [[work(designs, m, case.reuse_key, published) for _, m in mix] for mix in traffic_of(case)]


def _speed(case: Case, usual_clock: np.ndarray, works: list[list[Work]]) -> Columns:
    """Throughput = bits x clock / cycles, at the case's operating point."""
    weights = np.array([share.weight for share in case.shares])
    bits = np.array([weights @ [work.bits for work in mix] for mix in works])
    cycles = np.array([weights @ [work.cycles for work in mix] for mix in works])
    if case.rate:
        clock = case.rate / (bits / cycles).mean(axis=0)
    elif case.clock and case.clock != math.inf:
        clock = np.full(len(usual_clock), case.clock)
    else:
        clock = usual_clock
    flat = [work for mix in works for work in mix]
    flags = _union(work.flags for work in flat)
    no_common_block = (flags & PER_BYTE > 0) | (len(works) > 1 and case.size == LONG and not case.mix)
    return {
        "clock_mhz": clock,
        "each_cycles": cycles,
        "each_mbps": bits * clock / cycles,
        "throughput_mbps": (bits * clock / cycles).mean(axis=0),
        "cycles": np.where(no_common_block, np.nan, cycles.mean(axis=0)),
        "cycles_per_byte": (8 * cycles / bits).mean(axis=0),
        "flags": flags,
        "caveat": first_text(*(work.caveat for work in flat)),
    }


def _energy(designs: Designs, case: Case) -> tuple[Columns, Columns]:
    """The power columns, and the speed of the power runs they come from."""
    traffic, works = traffic_of(case), _each(case, designs, power.run_work)
    run_clock = power.run_clock(designs, traffic[0][0][1])
    fmax = designs.built["fmax_mhz"]
    speed = _speed(case, fmax if case.clock == math.inf else run_clock, works)
    clock = speed["clock_mhz"]
    # A run shows that the design works at the run's clock, even where its Fmax is unknown.
    reachable = clock <= np.where(np.isnan(fmax), run_clock, fmax) * (1 + NOISE)
    draws, totals = [], []
    for mix, mix_works in zip(traffic, works, strict=True):
        mix_draws = [power.draw_for(designs, m, w.cycles, clock) for (_, m), w in zip(mix, mix_works, strict=True)]
        time = np.array([weight * work.cycles for (weight, _), work in zip(mix, mix_works, strict=True)])
        share = time / time.sum(axis=0) if len(mix) > 1 else 1.0
        totals.append((share * np.array([draw.total_mw for draw in mix_draws])).sum(axis=0))
        draws += mix_draws
    total_mw = np.where(reachable, totals, np.nan)
    # A run's derived cycles were solved from its energy, which is therefore not derived in turn.
    inherited = speed["flags"] if case.size == LONG and not case.mix else speed["flags"] & ESTIMATED
    power_flags = _union(draw.flags for draw in draws)
    flags = power_flags | inherited
    mean = power.Draw(total_mw.mean(axis=0), draws[0].static_mw, flags, first_text(*(d.caveat for d in draws)))
    columns = {
        "energy_pj_per_bit": power.pj_per_bit(total_mw, speed["each_mbps"]).mean(axis=0),
        "total_mw": mean.total_mw,
        "static_mw": np.where(np.isnan(mean.total_mw), np.nan, mean.static_mw),
        "power_clock_mhz": np.where(np.isnan(mean.total_mw), np.nan, clock),
        "power_basis": np.where(np.isnan(mean.total_mw), "", BASIS[flags]),
        "caveat": mean.caveat,
    }
    if (flags != power_flags)[~np.isnan(mean.total_mw)].any() and case.size == LONG and not (case.rate or case.mix):
        columns["total_mw_basis"] = BASIS[power_flags]
    if case.messages_per_day and case.idle_mw is not None:
        busy_us = speed["each_cycles"] / clock
        by_time = mean._replace(total_mw=(total_mw * busy_us).sum(axis=0) / busy_us.sum(axis=0))
        daily = power.per_day(by_time, busy_us.mean(axis=0), case.messages_per_day, case.idle_mw)
        columns["energy_j_per_day"], columns["static_share"] = daily
    return columns, speed


def _union(flags: Iterable[np.ndarray]) -> np.ndarray:
    return np.bitwise_or.reduce(list(flags))
