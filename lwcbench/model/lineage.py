"""Designs against the designs they derive from: pipelined, masked or unified forms."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.errors import InputError
from lwcbench.model.case import LONG, Case
from lwcbench.model.compare import compare
from lwcbench.model.cycles import block
from lwcbench.model.designs import Designs, take
from lwcbench.model.evaluate import evaluate
from lwcbench.model.ranking import rank
from lwcbench.model.reasons import NOT_BUILT, OTHER_PROTECTION
from lwcbench.study.data import StudyData

_PAIRED = ("cycles", "bits_per_cycle", "fmax_mhz", "throughput_mbps", "area", "throughput_per_area", "total_mw")


def pipelining_gain(stages: float, split: float | None = None, overhead: float = 0.0) -> float:
    """The gain in clock and throughput from cutting a round into stages (Deshpande and Gaj, equations 1 to 9).

    `split` is the slowest stage's share of the round's delay, 1/stages at best. `overhead` is the share of
    the unpipelined clock period that register, multiplexer and setup take, and that every stage pays again.
    """
    if stages < 1 or not 0 <= overhead < 1:
        raise InputError("pipelining needs one stage or more, and an overhead from 0 to below 1")
    split = 1 / stages if split is None else split
    if not 1 / stages - 1e-12 <= split <= 1:
        raise InputError(
            f"the slowest of {stages:g} stages holds from {1 / stages:.4g} to 1 of the round, not {split:g}"
        )
    return 1 / (overhead + (1 - overhead) * split)


def pipelined(study: StudyData, case: Case, gain: float, every: bool) -> pd.DataFrame:
    """The ranking by throughput, with what a gain in clock would make of each design not yet pipelined."""
    if case.size != LONG or case.mix or case.clock or case.rate or case.metric not in (None, "throughput"):
        raise InputError("the pipelining model predicts the throughput of long inputs at Fmax, and nothing else")
    table = rank(study, replace(case, metric="throughput", where=(*case.where, "stages=|1")), every)
    table = table[
        ["rank", "variant", "fmax_mhz", "throughput_mbps", "area", "throughput_basis", "over_limit", "caveat"]
    ]
    return table.assign(
        gain=gain,
        predicted_fmax_mhz=gain * table["fmax_mhz"],
        predicted_throughput_mbps=gain * table["throughput_mbps"],
    )


def parents(study: StudyData, case: Case, split: float | None = None, overhead: float = 0.0) -> pd.DataFrame:
    """Each design that has a parent, with the parent's values and the ratios to them."""
    designs = Designs.on(study, case.platform)
    results = evaluate(study, replace(case, area_limit=np.inf))
    present = results["reason"].isin(["", OTHER_PROTECTION]).to_numpy() & results["throughput_basis"].astype(bool)
    parent = designs.names.get_indexer(designs.variants["parent"])
    results["bits_per_cycle"] = 8 / results["cycles_per_byte"]
    stages = designs.variants["stages"]
    gains = {count: pipelining_gain(count, split, overhead) for count in set(stages[stages > 1])}
    pairs = compare(results, designs.variants["parent"]).assign(
        **{f"parent_{name}": take(results[name].to_numpy(), parent) for name in _PAIRED},
        stages=stages,
        gain_bound=[gains.get(count, np.nan) for count in stages],
        protection=designs.variants["protection"],
        random_bits_per_byte=_random_bits_per_byte(designs),
    )
    pairs["share_of_bound"] = pairs["relative_fmax"] / pairs["gain_bound"]
    pairs = pairs[present & take(results["reason"].isin(["", OTHER_PROTECTION]).to_numpy(), parent)]
    return pairs.rename(columns={"reference": "parent"}).drop(columns="reason").reset_index(drop=True)


def unpaired(study: StudyData, case: Case) -> pd.DataFrame:
    """The designs built on the platform whose parent they cannot be compared with, and why."""
    designs = Designs.on(study, case.platform)
    results = evaluate(study, replace(case, area_limit=np.inf))
    reason = results["reason"].replace(OTHER_PROTECTION, "")
    of_parent = pd.Series(take(np.asarray(reason), designs.names.get_indexer(designs.variants["parent"])), dtype="str")
    reason = reason.mask((reason == "") & (of_parent != ""), "its parent: " + of_parent)
    wanted = designs.variants["parent"].astype(bool) & ~reason.isin(["", NOT_BUILT])
    return results[["variant", "candidate"]].assign(reason=reason)[wanted]


def _random_bits_per_byte(designs: Designs) -> np.ndarray:
    """From each design's longest timed encryption that counts them."""
    runs = designs.timing("encrypt")
    size = runs["ad_bytes"] + runs["msg_bytes"]
    longest = runs.pick(~np.isnan(runs["random_bits"]) & (size > 0), -size)
    return take(runs["random_bits"], longest) / take(size, longest)


def circuits(study: StudyData, platform: str | None) -> pd.DataFrame:
    """Each circuit that serves several modes, against separate cores (its modes' parents) and the baseline."""
    designs = Designs.on(study, platform)
    area = designs.built[designs.platform.area]
    parent_area = take(area, designs.names.get_indexer(designs.variants["parent"]))
    modes = pd.DataFrame(
        {"circuit": designs.variants["circuit"], "area": area, "separate_area": parent_area},
    )[designs.variants["circuit"].astype(bool) & ~np.isnan(area) & ~np.isnan(block(designs, "encrypt").cycles)]
    groups = modes.groupby("circuit", sort=False)
    table = groups.agg(modes=("area", "size"), area=("area", "first"))
    table["separate_area"] = groups["separate_area"].sum(skipna=False)
    table["percent_below_separate"] = 100 * (1 - table["area"] / table["separate_area"])
    baseline_area = take(area, designs.names.get_indexer([study.settings.baseline]))[0]
    table["percent_below_baseline"] = 100 * (1 - table["area"] / baseline_area)
    return table.reset_index()
