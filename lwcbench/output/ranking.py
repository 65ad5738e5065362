"""A ranking as a table: the columns that explain its metric, and a note on who is missing."""

import pandas as pd

from lwcbench.model.case import LONG, Case, Metric
from lwcbench.model.compare import RATIOS
from lwcbench.model.evaluate import settle
from lwcbench.model.pareto import incomparable
from lwcbench.model.ranking import left_out, rank
from lwcbench.output import wording
from lwcbench.output.marks import with_marks
from lwcbench.output.table import Table
from lwcbench.study.data import StudyData

PUBLISHED_DEFINITION = (
    "Published definition of AD+PT: a long input is one AD block per PT block, "
    "and a sized input counts only its PT bytes."
)
MIXED_CLOCKS = "The power runs differ in clock, which favours the faster ones; --clock puts them on one."


def ranking_table(study: StudyData, case: Case, ranking: pd.DataFrame, goals: list[Metric] | None = None) -> Table:
    case = settle(study, case)
    extra = [goal.column for goal in goals or ()]
    if case.goal.needs_power:
        values = ["energy_pj_per_bit", "total_mw", "throughput_mbps", "area", "clock_mhz", "cycles"]
    else:
        values = ["throughput_mbps", "area", "clock_mhz" if case.clock or case.rate else "fmax_mhz", "cycles"]
    values = [case.goal.column, *extra, "static_share", *values]
    if not case.goal.needs_power and any(goal.needs_power for goal in goals or ()):
        values.append("power_clock_mhz")
    ratios = [RATIOS[column] for column in dict.fromkeys([case.goal.column, *extra, "area"])]
    wanted = dict.fromkeys([values[0], *ratios[:1], *values, *ratios, "caveat"])
    filled = [name for name in wanted if name in ranking and _has_values(ranking[name])]
    frame = with_marks(ranking, ["rank", "variant", "candidate", *filled])
    title = f"Ranking by {case.goal.label}: {wording.describe(study, case)}"
    labels = {"cycles": "Cycles per block"} if case.size == LONG and not case.mix else {}
    return Table(title, frame, case_note(study, case, goals), case.area_unit or "", labels)


def case_note(study: StudyData, case: Case, goals: list[Metric] | None = None) -> str:
    definition = PUBLISHED_DEFINITION if case.workload == "ad+pt-published" else ""
    missing = left_out(study, case)
    if goals:
        missing = pd.concat([missing, incomparable(rank(study, case, every=True), goals)])
    clocks = rank(study, case)["power_clock_mhz"].dropna()
    mixed = case.goal.needs_power and not (case.clock or case.rate) and clocks.nunique() > 1
    return wording.sentences(definition, wording.when(mixed, MIXED_CLOCKS), left_out_note(missing))


def left_out_note(missing: pd.DataFrame, most: int = 4) -> str:
    groups: dict[str, list[str]] = {}
    for variant, reason in zip(missing["variant"].tolist(), missing["reason"].tolist(), strict=True):
        groups.setdefault(reason, []).append(variant)
    parts = [f"{wording.listing(variants, most)} ({reason})" for reason, variants in groups.items()]
    return f"Left out: {'; '.join(parts)}." if parts else ""


def _has_values(column: pd.Series) -> bool:
    return bool(column.notna().any() if column.dtype.kind == "f" else (column != "").any())
