"""Where a study's own designs stand among those of the study it extends."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.model import survey
from lwcbench.model.case import LONG, WORKLOADS, Case
from lwcbench.model.compare import RATIOS, compare
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.model.ranking import rank
from lwcbench.model.reasons import NOT_BUILT, OTHER_PROTECTION
from lwcbench.output import wording
from lwcbench.output.marks import basis, with_marks
from lwcbench.output.table import Table
from lwcbench.output.wording import sentences, when
from lwcbench.study.data import StudyData
from lwcbench.views.catalogue import ENERGY, view
from lwcbench.views.designs import filled

RIVALS_EACH_SIDE = 2


def cases(study: StudyData, platform: str) -> Iterator[Case]:
    """The platform's cases, at each protection level that an own design has."""
    own = study.variants[study.variants["variant"].isin(study.own)]["protection"].str.casefold()
    for level in ["", *survey.protections(study)]:
        if own.isin([level.casefold()] if level else ["", "none"]).any():
            yield from (_on_one_clock(study, c) for c in survey.cases(study, level) if c.platform == platform)


def _on_one_clock(study: StudyData, case: Case) -> Case:
    """A faster run spreads its static power over more bits, so runs are scaled to the most common clock."""
    clocks = rank(study, case, every=True)["power_clock_mhz"].dropna()
    return replace(case, clock=clocks.mode()[0]) if case.goal.needs_power and clocks.nunique() > 1 else case


def _size(case: Case) -> str:
    return "long" if case.size == LONG else f"{case.size:,.0f} B"


def placed(study: StudyData, case: Case) -> pd.DataFrame:
    """The ranked designs and the study's own, with `place`: 1 + the ranked designs ahead of it.

    `to_best` and `to_standard` are ratios of the case's metric. A design with a caveat has no place.
    """
    case = settle(study, case)
    table = rank(study, case)
    table["value_basis"] = basis(table, case.goal.column)
    is_ranked, comparable = table["rank"].notna(), table["caveat"] == ""
    standards = table["variant"][is_ranked & (table["kind"] == "standard")]
    references = {"to_best": table["variant"][is_ranked], "to_standard": standards}
    for name, variants in references.items():
        reference = next(iter(variants), "")
        ratios = compare(table, np.full(len(table), reference, dtype=object))
        table[name] = ratios[RATIOS[case.goal.column]]
        table[f"{name}_basis"] = table["value_basis"] + "".join(table["value_basis"][table["variant"] == reference])
    place = (is_ranked.cumsum() - is_ranked + 1).where(comparable)
    return table.assign(place=place.astype("Int64"), of=(is_ranked.sum() + ~is_ranked).where(comparable))


@view(ENERGY)
def standing(study: StudyData, platform: str) -> Table:
    rows = []
    for case in cases(study, platform):
        case, table = settle(study, case), placed(study, case)
        unit = wording.unit(case.goal.column, case.area_unit or "") or case.goal.label
        for design in table[table["variant"].isin(study.own)].to_dict("records"):
            rows.append(
                {"variant": design["variant"], "metric": case.goal.label, "workload": WORKLOADS[case.workload]}
                | {"size": _size(case), "place": design["place"]}
                | {"place_over_limit": design["over_limit"], "of": design["of"], "value": design[case.goal.column]}
                | {"value_basis": design["value_basis"], "unit": unit}
                | {name: design[name] for name in design if name.startswith("to_") or name == "caveat"}
            )
    frame = pd.DataFrame(rows)
    if rows:
        frame = filled(frame.astype({"place": "Int64"}).sort_values("variant", kind="stable"))
    note = (
        "Place is one more than the number of ranked designs ahead. Ratios are this design's value over the other's, "
        "so for area and energy less is better. Protected designs are placed among those of their own level. "
        "Power runs at different clocks are scaled to the most common one."
    )
    title = f"Your designs in each case on {study.platform(platform).label}"
    return Table(title, frame, note, decimals={"value": 2, "to_best": 2, "to_standard": 2})


@view(ENERGY)
def rivals(study: StudyData, platform: str, workload: str, size: float | str, protection: str = "") -> Table:
    """A compact table for a paper: own designs, their neighbours in the ranking, the best and the standards."""
    case = settle(study, Case.of(platform=platform, workload=workload, size=size, protection=protection))
    table = placed(study, case)
    values = table[case.goal.column] * (-1 if case.goal.higher_is_better else 1)
    own, is_ranked = table["variant"].isin(study.own), table["rank"].notna()
    keep = own | is_ranked & ((table["rank"] == 1) | (table["kind"] == "standard"))
    for value in values[own]:
        others = values[is_ranked & ~own]
        keep[others[others <= value].index[-RIVALS_EACH_SIDE:]] = True
        keep[others[others > value].index[:RIVALS_EACH_SIDE]] = True
    table = table[keep & own.any()]
    shown = ["rank", "variant", case.goal.column, "area", "fmax_mhz", "throughput_per_area", "to_standard"]
    frame = with_marks(table, shown).assign(
        variant_caveat=table["caveat"], variant=table["variant"].mask(own, table["variant"] + " (ours)")
    )
    caveats = [f"{name}: {text}." for name, text in zip(table["variant"], table["caveat"], strict=True) if text]
    note = sentences(
        when(table["rank"].isna().any(), "A design without a rank does not represent its candidate."), *caveats
    )
    title = f"Against the nearest rivals by {case.goal.label}: {wording.describe(study, case)}"
    return Table(title, filled(frame), note, case.area_unit or "", {"to_standard": "To standard"}, {"to_standard": 2})


@view(ENERGY)
def own_omissions(study: StudyData) -> Table:
    found: dict[tuple[str, str, str], list[str]] = {}
    built = set(study.implementations["variant"])
    for platform in survey.platforms(study):
        for case in cases(study, platform):
            results = evaluate(study, case)
            missing = results[results["variant"].isin(study.own) & ~results["reason"].isin(["", OTHER_PROTECTION])]
            for variant, reason in zip(missing["variant"], missing["reason"], strict=True):
                if reason != NOT_BUILT or variant not in built:
                    where = "" if reason == NOT_BUILT else study.platforms[platform].label
                    found.setdefault((variant, where, reason), []).append(f"{WORKLOADS[case.workload]} {_size(case)}")
    rows = [(*key, "; ".join(dict.fromkeys(workloads))) for key, workloads in found.items()]
    return Table(
        "Where your designs are left out", pd.DataFrame(rows, columns=["variant", "platform", "reason", "cases"])
    )


def verdicts(study: StudyData, platform: str, most: int = 8) -> list[str]:
    """A sentence on each own design, for the first case in which it has a result."""
    found: dict[str, str] = {}
    for case in cases(study, platform):
        case, table = settle(study, case), placed(study, case)
        for design in table[table["variant"].isin(study.own - found.keys())].head(most).to_dict("records"):
            value = wording.quantity(design[case.goal.column], case.goal.column, case.area_unit or "")
            how = design["value_basis"]
            text = f"{design['variant']} gives {value}{when(how not in ('', 'measured'), f' ({how})')}"
            if design["caveat"]:
                text += f", but is not comparable and not ranked: {design['caveat']}"
            else:
                others = [
                    name for name in ("best", "standard") if design[f"to_{name}"] > 0 and design[f"to_{name}"] != 1
                ]
                ratios = [f"{design[f'to_{name}']:.2f} times the {name}" for name in others]
                text += when(ratios, f", {wording.listing(ratios)}")
                text += f": {wording.ordinal(design['place'])} of {design['of']:.0f}"
                text += when(design["over_limit"], ", though over the area limit")
            found[design["variant"]] = f"{text} ({wording.describe(study, case)})."
    return list(found.values())[:most]
