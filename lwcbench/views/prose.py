"""Sentences whose names and numbers come from the data. An empty string means there is nothing to say."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.audit import published, robustness, thresholds
from lwcbench.model import lineage, survey
from lwcbench.model.case import Case
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.model.ranking import winners
from lwcbench.output.marks import basis
from lwcbench.output.table import Table
from lwcbench.output.wording import area_unit, counted, describe, listing, number, ordinal, quantity, when
from lwcbench.study.data import StudyData


def _value(study: StudyData, case: Case, design: pd.Series) -> str:
    case = settle(study, case)
    how = basis(design.to_frame().T, case.goal.column).iloc[0]
    remarks = [how] * (how not in ("", "measured")) + ["over the area limit"] * bool(design["over_limit"])
    return ", ".join([quantity(design[case.goal.column], case.goal.column, case.area_unit or ""), *remarks])


def scope(study: StudyData) -> str:
    variants = study.variants
    standards = variants["candidate"][variants["kind"] == "standard"].unique()
    candidates = variants["candidate"].nunique() - len(standards)
    kinds = [counted(candidates, "candidate")] if candidates else []
    kinds += [f"{counted(len(standards), 'standard')} ({listing(standards)})"] if len(standards) else []
    where = listing(study.platforms[name].label for name in survey.platforms(study))
    return f"The study holds {counted(len(variants), 'design')} of {listing(kinds)}, on {where}."


def podium(study: StudyData, case: Case) -> str:
    top = [
        f"{design['variant']} ({_value(study, case, design)})" for _, design in winners(study, case).head(3).iterrows()
    ]
    if len(top) < 2:
        return f"{describe(study, case)}: the only ranked design is {top[0]}." if top else ""
    rest = f", ahead of {listing(top[1:])}"
    return f"{describe(study, case)}: {top[0]} leads by {settle(study, case).goal.label}{rest}."


def standards(table: Table) -> str:
    counts = [
        f"{counted(row.ahead, 'candidate')} above {row.standard}" for row in table.frame.itertuples() if row.ahead
    ]
    return f"That ranking puts {listing(counts)}." if counts else ""


def cross_platform(table: Table) -> str:
    mean = table.frame.set_index("variant").filter(like="_ratio").reindex(["AVERAGE"]).iloc[0].dropna()
    names = {"area_ratio": "area", "ffs_ratio": "flip-flops", "fmax_ratio": "Fmax"}
    ratios = [f"{value:.2f} for {names[str(name)]}" for name, value in mean.items()]
    return (
        f"{table.title.partition(' on ')[2]} against the first platform, mean ratio: {listing(ratios)}."
        if ratios
        else ""
    )


def short_inputs(study: StudyData, platform: str, workload: str) -> str:
    sizes = survey.sizes_with_results(study, platform, workload)
    if len(sizes) < 2:
        return ""
    long, short = (winners(study, Case(platform, workload, size)) for size in (sizes[0], sizes[-1]))
    long, short = (t[t["candidate"].isin(o["candidate"])] for t, o in ((long, short), (short, long)))
    before, after = (pd.Series(range(1, len(t) + 1), t["candidate"]) for t in (long, short))
    shift = (after - before).sort_values(kind="stable")
    if not shift.any():
        return f"At {number(sizes[-1])} bytes the order is the same as for the longest inputs."
    ends = [f"{name} goes from {ordinal(before[name])} to {ordinal(after[name])}" for name in shift.index[[0, -1]]]
    among = f"among the {len(shift)} with both results"
    return f"From the longest inputs to {number(sizes[-1])} bytes, {among}, {listing(ends)}."


def definitions(table: Table) -> str:
    frame = table.frame
    if frame.empty:
        return ""
    moved = frame[frame["rank"] != frame["published_rank"]]
    row = frame.loc[(~np.isclose(frame["throughput_mbps"], frame["published_throughput_mbps"])).argmax()]
    return (
        f"{row['candidate']} is {ordinal(row['published_rank'])} at {number(row['published_throughput_mbps'], 1)} "
        f"Mbit/s ({row['published_variant']}) under the published definition of AD+PT, and {ordinal(row['rank'])} at "
        f"{number(row['throughput_mbps'], 1)} Mbit/s ({row['variant']}) with equal amounts and every byte counted; "
        f"the definition moves {len(moved)} of {len(frame)} ranks ({table.title.partition(': ')[2]})."
    )


def limit_range(study: StudyData, case: Case) -> str:
    case, found = settle(study, case), thresholds.intervals(study, case)
    if not found["current"].any():
        return ""
    now, unit = found[found["current"]].iloc[0], area_unit(case.area_unit or "")
    upper = f"{unit} upwards" if now["to_area"] == np.inf else f"to {number(now['to_area'])} {unit}"
    starred = winners(study, case).query("over_limit")["candidate"]
    strict = when(len(starred), f" A strict limit would drop {listing(starred)}.")
    return (
        f"{describe(study, case)}: the ranking holds for limits from {number(now['from_area'])} {upper}, "
        f"and has {counted(len(found) - 1, 'breakpoint')} in all.{strict}"
    )


def static_share(study: StudyData, platform: str) -> str:
    case = survey.unlimited(platform, survey.power_workloads(study, platform)[0])
    runs = evaluate(study, case).query("reason == ''").dropna(subset="static_mw")
    over = (runs["static_mw"] > runs["total_mw"] / 2).sum()
    text = f"Static power is over half of the total for {over} of {len(runs)} designs ({describe(study, case)})."
    return text if len(runs) else ""


def slow_clock(study: StudyData, case: Case, clock: float) -> str:
    usual, slow = (winners(study, c).set_index("candidate") for c in (case, replace(case, clock=clock)))
    if slow.empty or usual.empty:
        return ""
    both = usual.join(slow.add_suffix("_slow"), how="inner")
    fall = both["rank_slow"] - both["rank"]
    worst = both.loc[fall.idxmax()]
    falls = when(
        fall.max() > 0, f", and {fall.idxmax()} falls from {ordinal(worst['rank'])} to {ordinal(worst['rank_slow'])}"
    )
    changed = (both["variant"] != both["variant_slow"]).sum()
    others = f"{changed} of {len(both)} candidates get another design of least energy"
    return f"Scaled to {clock:g} MHz, {others}{falls} (an estimate; {describe(study, replace(case, clock=clock))})."


def close_calls(study: StudyData, case: Case) -> str:
    summary = robustness.simulate(study, case, study.settings.robustness).summary
    if summary["rank"].count() < 2:
        return ""
    pairs = (summary["candidate"] + " / " + summary["candidate"].shift(-1))[summary["too_close"]]
    which = when(len(pairs), f": {listing(pairs, 6)}")
    goal = settle(study, case).goal.label
    return (
        f"Under the assumed tolerances, {len(pairs)} of {summary['rank'].count() - 1} neighbouring pairs in the "
        f"ranking by {goal} on {study.platform(case.platform).label} are too close to call{which}."
    )


def correlated(table: Table) -> str:
    clear = table.frame[table.frame["p_value"] < 0.05]
    pairs = [f"{row.one} with {row.other} (rho {row.rho:.2f})" for row in clear.itertuples()]
    verdict = f"These go together at p < 0.05: {listing(pairs)}." if pairs else "No pair goes together at p < 0.05."
    return when(len(table.frame), verdict)


def reproduction(cells: pd.DataFrame) -> str:
    counts = cells["class"].value_counts()
    parts = [
        f"{counts[name]:,} {'is' if counts[name] == 1 else 'are'} {name.replace(',', ' and')}"
        for name in published.CLASSES
        if name in counts
    ]
    return f"Of {len(cells):,} printed cells and claims, {listing(parts)}."


def differences_by_table(cells: pd.DataFrame) -> str:
    different = cells[cells["class"].isin([published.EXPLAINED, published.UNEXPLAINED])]
    counts = [f"{count} in {paper}" for paper, count in different["paper"].value_counts(sort=False).items()]
    return f"The differences: {listing(counts, 20)}." if counts else ""


def worst_power_run(study: StudyData, suspects: pd.DataFrame) -> str:
    far = suspects[suspects["rule"].str.startswith("power-run cycles")]
    if far.empty:
        return ""
    row = far.loc[np.log(far["value"] / far["expected"]).abs().idxmax()]
    runs = study.power.query("variant == @row.variant and platform == @row.platform")
    size = runs[["ad_bytes", "msg_bytes"]].max(axis=1)[runs["cycles"] == row["value"]].iloc[0]
    energy = {
        name: evaluate(study, survey.unlimited(row["platform"], workload, size)).set_index("variant")[
            "energy_pj_per_bit"
        ][row["variant"]]
        for workload, name in (("pt", "encrypting"), ("ct", "decrypting"))
    }
    costs = listing(f"{number(value, 0)} pJ/bit {name}" for name, value in energy.items() if value > 0)
    return (
        f"The most suspect power run is that of {row['variant']} ({row['input']}): it implies {row['value']:,.0f} "
        f"cycles against {row['expected']:,.0f} timed. At that size the design takes {costs}."
    )


def gains(study: StudyData, platform: str) -> str:
    pairs = (
        lineage.parents(study, Case(platform)).dropna(subset="relative_throughput").sort_values("relative_throughput")
    )
    if pairs.empty:
        return ""
    ends = pairs.iloc[[0, -1]].drop_duplicates("variant")
    span = " to ".join(f"{row.relative_throughput:.2f} ({row.variant})" for row in ends.itertuples())
    losers = pairs["variant"][pairs["relative_throughput_per_area"] < 1]
    return (
        f"On {study.platform(platform).label}, throughput relative to the parent is {span}. "
        f"Throughput per area falls for {listing(losers, 6)}."
    )


def shared_circuits(table: Table) -> str:
    clauses = []
    for row in table.frame.to_dict("records"):
        others = {"percent_below_separate": "separate cores", "percent_below_baseline": "the baseline"}
        savings = [
            f"{abs(row[name]):.1f}% {'less' if row[name] > 0 else 'more'} area than {other}"
            for name, other in others.items()
            if abs(row.get(name, 0)) > 0
        ]
        clauses += [f"{row['circuit']} serves {row['modes']} modes in {listing(savings)}"] * bool(savings)
    return f"{table.title.partition(': ')[2]}: {'; '.join(clauses)}." if clauses else ""
