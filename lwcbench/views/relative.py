"""Designs relative to a baseline, to their parents, to separate cores and to a processor."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.model import lineage, survey
from lwcbench.model.case import METRICS, Case
from lwcbench.model.compare import RATIOS, compare
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.model.ranking import rank, winners
from lwcbench.output import wording
from lwcbench.output.charts import Axis, Bars, Figure
from lwcbench.output.marks import is_mark, with_marks
from lwcbench.output.ranking import left_out_note
from lwcbench.output.table import Table
from lwcbench.output.wording import sentences
from lwcbench.study.data import StudyData
from lwcbench.views import plots
from lwcbench.views.catalogue import ENERGY, view
from lwcbench.views.designs import filled


def has_baseline(study: StudyData, platform: str) -> bool:
    return study.settings.baseline in set(rank(study, Case(platform), every=True)["variant"])


@view()
def relative_bars(study: StudyData, platform: str, metric: str) -> Figure:
    """Each candidate's best design for the metric, as a multiple of the study's baseline."""
    case = Case.of(platform=platform, metric=metric, relative_to=study.settings.baseline)
    ratio = RATIOS[case.goal.column]
    table, cut = plots.leading(study, rank(study, case))
    names, meanings = plots.labels(table, [ratio])
    chart = Bars(
        names,
        {ratio: table[ratio].tolist()},
        Axis(f"{case.goal.label.capitalize()} relative to {study.settings.baseline}"),
        [plots.styles(study)[name].colour for name in table["candidate"]],
        {1.0: "baseline"},
        table["variant"].isin(study.own).tolist(),
    )
    return Figure(f"Relative {case.goal.label}: {wording.describe(study, case)}", chart, sentences(meanings, cut))


@view()
def baseline(study: StudyData) -> Table:
    """The absolute results that the relative ones are multiples of."""
    rows = []
    for platform in survey.hardware(study):
        speeds = {
            w: evaluate(study, Case(platform, w)).set_index("variant").loc[study.settings.baseline]
            for w in ("pt", "ct", "ad")
        }
        rows.append(
            {"platform": platform, "area_unit": wording.area_unit(study.platforms[platform].area)}
            | speeds["pt"][["area", "throughput_per_area", "throughput_mbps", "throughput_basis"]].to_dict()
            | {f"{w}_throughput_mbps": speeds[w]["throughput_mbps"] for w in ("ct", "ad")}
            | {f"{w}_throughput_mbps_basis": speeds[w]["throughput_basis"] for w in ("ct", "ad")}
        )
    labels = {"area": "Area", "area_unit": "Unit", "throughput_per_area": "Throughput/area [Mbit/s per unit]"}
    decimals = {"ct_throughput_mbps": 1, "ad_throughput_mbps": 1}
    return Table(
        f"The baseline, {study.settings.baseline}: long inputs",
        filled(pd.DataFrame(rows)),
        labels=labels,
        decimals=decimals,
    )


def pair_table(study: StudyData, case: Case, pairs: pd.DataFrame, columns: list[str] | None = None) -> Table:
    case = settle(study, replace(case, area_limit=np.inf))
    unit = case.area_unit or ""
    ratios = [RATIOS[name] for name in ("fmax_mhz", "throughput_mbps", "area", "throughput_per_area", "total_mw")]
    usual = [
        "variant",
        "parent",
        "protection",
        *ratios,
        "stages",
        "gain_bound",
        "share_of_bound",
        "random_bits_per_byte",
    ]
    paired = {name: name.removeprefix("parent_") for name in pairs if name.startswith("parent_")}
    labels = {
        name: f"Parent {wording.label(own, unit)[0].lower()}{wording.label(own, unit)[1:]}"
        for name, own in paired.items()
    }
    decimals = {name: d for name, own in paired.items() if (d := wording.COLUMNS.get(own, (None,) * 3)[2]) is not None}
    title = f"Each design against its parent, with area in {wording.area_unit(unit)}: {wording.describe(study, case)}"
    note = left_out_note(lineage.unpaired(study, case))
    return Table(
        title,
        filled(with_marks(pairs, [*(columns or usual), "caveat"])),
        note,
        unit,
        labels,
        decimals | {"share_of_bound": 2},
    )


@view(ENERGY)
def parents(study: StudyData, platform: str, area_unit: str = "") -> Table:
    case = Case.of(platform=platform, area_unit=area_unit or None)
    return pair_table(study, case, lineage.parents(study, case))


@view(ENERGY)
def pairs(study: StudyData, platform: str, *area_units: str) -> Table:
    """Every value of each design and of its parent, for a paper's tables to pick from.

    The values in a further area unit carry that unit's name in front.
    """
    case = Case.of(platform=platform)
    frame = lineage.parents(study, case)
    table = pair_table(study, case, frame, ["candidate", *(name for name in frame if not is_mark(name))])
    for unit in area_units:
        other = Case.of(platform=platform, area_unit=unit)
        names = ["parent_area", "area", "relative_area", "parent_throughput_per_area", "throughput_per_area"]
        part = pair_table(study, other, lineage.parents(study, other), names)
        table = Table(
            table.title,
            table.frame.assign(**{f"{unit}_{name}": part.frame[name] for name in names}),
            area=table.area,
            labels={**table.labels, **{f"{unit}_{n}": part.labels.get(n) or wording.label(n, unit) for n in names}},
            decimals={**table.decimals, **{f"{unit}_{name}": 3 for name in names[3:]}},
        )
    return table


@view(ENERGY)
def pair_bars(study: StudyData, platform: str, metric: str) -> Figure:
    column = METRICS[metric].column
    table, cut = plots.leading(study, lineage.parents(study, Case.of(platform=platform)))
    names, meanings = plots.labels(table, [RATIOS[column]])
    groups = {"Parent": table[f"parent_{column}"].tolist(), "Design": table[column].tolist()}
    chart = Bars(names, groups, Axis(wording.label(column, study.platform(platform).area)))
    where = f"{study.platform(platform).label}, PT, long inputs"
    title = f"{METRICS[metric].label.capitalize()} of each design and its parent: {where}"
    return Figure(title, chart, sentences(meanings, cut))


@view()
def gain_bars(study: StudyData, platform: str) -> Figure:
    table = lineage.parents(study, Case.of(platform=platform)).dropna(subset="gain_bound")
    table, cut = plots.leading(study, table.sort_values("relative_fmax", ascending=False))
    colours = [plots.styles(study)[name].colour for name in table["candidate"]]
    rules = {1.0: "no gain"} | {bound: f"bound for {bound:g} stages" for bound in sorted(set(table["gain_bound"]))}
    chart = Bars(
        table["variant"].tolist(), {"gain": table["relative_fmax"].tolist()}, Axis("Gain in clock"), colours, rules
    )
    return Figure(f"Measured gain of pipelining against its bound: {study.platform(platform).label}", chart, cut)


@view(())
def pipelining_what_if(study: StudyData, overhead: float, excess: float) -> Table:
    """The model's gain for more stages, with a register overhead and a slowest stage `excess` above its fair share."""
    overhead, excess = float(overhead), float(excess)
    rows = [
        [stages]
        + [lineage.pipelining_gain(stages, min(1, (1 + e) / stages), o) for o in (0, overhead) for e in (0, excess)]
        for stages in (2, 3, 4, 6, 8)
    ]
    frame = pd.DataFrame(rows, columns=["stages", "ideal", "uneven", "with_overhead", "uneven_with_overhead"])
    note = (
        f"Assumed, not measured: the slowest stage takes {excess:.0%} more than its fair share, "
        f"and registers take {overhead:.0%} of the unpipelined clock period."
    )
    return Table(
        "Gain in clock that the pipelining model predicts", frame, note, decimals=dict.fromkeys(frame.columns[1:], 2)
    )


@view()
def circuits(study: StudyData, platform: str) -> Table:
    unit = study.platform(platform).area
    labels = {
        "separate_area": f"Separate cores [{wording.area_unit(unit)}]",
        "percent_below_separate": "Less than separate cores [%]",
        "percent_below_baseline": f"Less than {study.settings.baseline} [%]",
    }
    title = f"Circuits that serve several modes: {study.platform(platform).label}"
    frame = filled(lineage.circuits(study, platform))
    return Table(title, frame, "", unit, labels, {name: 1 for name in labels if "percent" in name})


@view(ENERGY)
def against_processor(study: StudyData, platform: str, processor: str) -> Table:
    """Each design's power run against the software of least energy for the same candidate."""
    hardware = rank(study, survey.unlimited(platform, "pt"), every=True)
    software = winners(study, survey.unlimited(processor, "pt"))
    best = hardware["candidate"].map(software.set_index("candidate")["variant"]).fillna("")
    software = software.assign(variant="\0" + software["variant"])  # a design may exist on both platforms
    both = compare(pd.concat([hardware, software], ignore_index=True), np.append("\0" + best, [""] * len(software)))
    shown = ["variant", "reference", "relative_throughput", "relative_power", "relative_energy", "caveat"]
    frame = with_marks(both[: len(hardware)].assign(reference=best)[best != ""], shown)
    title = f"{study.platform(platform).label} against {study.platform(processor).label}, at the power runs' clocks"
    decimals = {"relative_power": 4, "relative_energy": 4}
    return Table(title, filled(frame), labels={"reference": "Software"}, decimals=decimals)
