"""Tables and figures of throughput at Fmax."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.model import survey, sweeps
from lwcbench.model.case import LONG, WORKLOADS, Case
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.model.ranking import rank, winners
from lwcbench.output import wording
from lwcbench.output.charts import Axis, Figure, Lines, Series
from lwcbench.output.marks import legend, ordered, with_marks
from lwcbench.output.ranking import PUBLISHED_DEFINITION, case_note, ranking_table
from lwcbench.output.table import Table
from lwcbench.study.data import StudyData
from lwcbench.views import plots
from lwcbench.views.catalogue import view
from lwcbench.views.designs import filled, with_summary

Size = float | str
# A report explores the designs of at most this many candidates one by one.
MOST_DESIGN_SPACES = 14
_FAMILIES = (
    "A line joins designs of one package and block size, which may differ in more than unrolling. "
    "It is named after the least unrolled."
)


def definition(workload: str) -> str:
    return PUBLISHED_DEFINITION if workload == "ad+pt-published" else ""


def richest(study: StudyData, case: Case, fewest: int) -> list[str]:
    """The candidates with at least `fewest` designs in a case, by name; a study's own come first."""
    table = rank(study, case, every=True)
    counts = table["candidate"].value_counts(sort=False)
    own = sorted(set(table["candidate"][table["variant"].isin(study.own)]) & set(counts.index[counts > 1]))
    most = counts[counts >= fewest].nlargest(MOST_DESIGN_SPACES).index
    return list(dict.fromkeys([*own[:MOST_DESIGN_SPACES], *sorted(most, key=str.casefold)]))


def design_count(study: StudyData, case: Case, candidate: str) -> int:
    return int((rank(study, case, every=True)["candidate"] == candidate).sum())


@view()
def results(study: StudyData, platform: str, workload: str, size: Size) -> Table:
    """Every design's throughput, with the rank of those that represent their candidate."""
    case = settle(study, Case.of(platform=platform, workload=workload, size=size, metric="throughput"))
    table = rank(study, case, every=True)
    shown = ["variant", "throughput_mbps", "rank", "area", "fmax_mhz", "cycles"]
    comparable = np.asarray(table["caveat"]) == ""
    if case.size != LONG:
        long = evaluate(study, replace(case, size=LONG))
        row = pd.Index(long["variant"]).get_indexer(table["variant"])
        table["percent_of_long"] = 100 * table["throughput_mbps"].to_numpy() / long["throughput_mbps"].to_numpy()[row]
        shown.insert(2, "percent_of_long")
    frame = with_marks(table, shown if comparable.all() else [*shown, "caveat"])
    if case.size != LONG:
        frame = with_summary(frame, ["percent_of_long"], comparable)
    title = f"Throughput of every design: {wording.describe(study, case)}"
    labels = {"cycles": "Cycles per block"} if case.size == LONG else {}
    return Table(title, frame, case_note(study, case), case.area_unit or "", labels)


@view()
def ranking(study: StudyData, platform: str, workload: str, metric: str, **options: str) -> Table:
    """One design per candidate, under any further CASE options."""
    case = Case.of(platform=platform, workload=workload, metric=metric, **options)
    return ranking_table(study, case, rank(study, case))


def _side_by_side(study: StudyData, cases: Mapping[str, Case]) -> pd.DataFrame:
    columns = {}
    for name, case in cases.items():
        table = rank(study, case)
        table = table[table["rank"].notna()]
        for suffix, column in (("", "variant"), ("_over_limit", "over_limit"), ("_basis", "throughput_basis")):
            columns[name + suffix] = table[column].tolist()
    places = max(map(len, columns.values()), default=0)
    padded = {name: values + [""] * (places - len(values)) for name, values in columns.items()}
    return pd.DataFrame({"rank": range(1, places + 1), **padded})


@view()
def order_by_platform(study: StudyData, workload: str) -> Table:
    cases = {name: Case.of(platform=name, workload=workload) for name in survey.hardware(study)}
    cases = {name: case for name, case in cases.items() if survey.has_results(study, case)}
    title = f"Ranking by throughput on each platform: {WORKLOADS[workload]}, long inputs"
    labels = {name: study.platforms[name].label for name in cases}
    return Table(title, _side_by_side(study, cases), definition(workload), labels=labels)


@view()
def order_by_size(study: StudyData, platform: str, workload: str) -> Table:
    sizes = {
        "long" if size == LONG else str(size): size for size in survey.sizes_with_results(study, platform, workload)
    }
    cases = {name: Case(platform, workload, size, where=("kind!=standard",)) for name, size in sizes.items()}
    title = f"Ranking by throughput at each input size: {study.platform(platform).label}, {WORKLOADS[workload]}"
    labels = {name: wording.size_label(size).capitalize() for name, size in sizes.items()}
    note = f"Standards are not ranked here. {definition(workload)}".strip()
    return Table(title, _side_by_side(study, cases), note, labels=labels)


@view()
def against_standards(study: StudyData, platform: str, workload: str) -> Table:
    """For each standard, the candidates that rank above it."""
    case = Case.of(platform=platform, workload=workload)
    table = winners(study, case)
    rows = []
    for standard in table[table["kind"] == "standard"].itertuples():
        ahead = table[(table["rank"] < standard.rank) & (table["kind"] != "standard")]
        fitting = ahead["candidate"][~ahead["over_limit"]]
        rows.append(
            (
                standard.candidate,
                len(ahead),
                len(fitting),
                "; ".join(fitting),
                "; ".join(ahead["candidate"][ahead["over_limit"]]),
            )
        )
    frame = pd.DataFrame(rows, columns=["standard", "ahead", "ahead_within_limit", "within_limit", "oversized"])
    return Table(f"Candidates ahead of each standard: {wording.describe(study, case)}", frame)


@view()
def both_definitions(study: StudyData, platform: str, size: Size) -> Table:
    """AD+PT with equal amounts and every byte counted, beside the published definition."""
    cases = [Case.of(platform=platform, workload=workload, size=size) for workload in ("ad+pt", "ad+pt-published")]
    shown = ["candidate", "rank", "variant", "throughput_mbps", "over_limit", "throughput_basis"]
    equal, published = (winners(study, case)[shown] for case in cases)
    renamed = {name: f"published_{name}" for name in shown[1:4]}
    marks = {"over_limit": "published_rank_over_limit", "throughput_basis": "published_throughput_mbps_basis"}
    frame = equal.merge(published.rename(columns=renamed | marks), on="candidate")
    title = f"The two definitions of AD+PT: {wording.describe(study, cases[0])}"
    labels = {"published_throughput_mbps": "Published throughput [Mbit/s]"}
    return Table(title, frame, PUBLISHED_DEFINITION, labels=labels, decimals={"published_throughput_mbps": 1})


@view()
def throughput_area(study: StudyData, platform: str, workload: str, scale: str = "log") -> Figure:
    case = Case.of(platform=platform, workload=workload, metric="throughput")
    title = f"Throughput against area: {wording.describe(study, case)}"
    table = rank(study, case)
    return plots.scatter(
        study, case, table, title, "area", "throughput_mbps", log=scale == "log", note=definition(workload)
    )


@view()
def design_space(study: StudyData, platform: str, candidate: str, workload: str) -> Figure:
    case = Case.of(platform=platform, workload=workload, metric="throughput")
    table = rank(study, case, every=True)
    title = f"The designs of {candidate}, throughput against area: {wording.describe(study, case)}"
    return plots.scatter(study, case, table[table["candidate"] == candidate], title, "area", "throughput_mbps", True)


@view()
def size_sweep(study: StudyData, platform: str, workload: str, most: int = 10) -> Figure:
    """The leading candidates' throughput against input size, and where the lead changes."""
    case = Case.of(platform=platform, workload=workload, metric="throughput")
    tables = [winners(study, replace(case, size=size)) for size in sweeps.SIZE_GRID]
    speeds = [dict(zip(t["candidate"].tolist(), t["throughput_mbps"].tolist(), strict=True)) for t in tables]
    leaders = sweeps.leaders(study, case).query("variant != ''")
    own = plots.own_candidates(study)
    names = dict.fromkeys(
        [
            *list(speeds[-1])[: int(most)],
            *[name for name in speeds[-1] if name in own][: int(most)],
            *leaders["candidate"],
        ]
    )
    series = [
        Series(
            name,
            list(sweeps.SIZE_GRID),
            [speed.get(name, np.nan) for speed in speeds],
            plots.styles(study)[name],
            name in own,
        )
        for name in names
    ]
    changes = {float(size): wording.number(size) for size in leaders["from_bytes"][1:]}
    chart = Lines(
        series, Axis("Input size [bytes]", log=True), Axis(wording.label("throughput_mbps"), log=True), changes
    )
    lead = "; ".join(f"{row.variant} from {wording.size_label(row.from_bytes)}" for row in leaders.itertuples())
    measured = wording.listing(f"{size:,}" for size in sorted(survey.sizes(study)))
    title = f"Throughput against input size: {study.platform(platform).label}, {WORKLOADS[workload]}"
    return Figure(
        title,
        chart,
        f"Each candidate's best design at each size. Estimates, except at {measured} bytes. Leader: {lead}.",
    )


@view()
def unrolling(study: StudyData, platform: str) -> Table:
    case = Case.of(platform=platform)
    title = f"Unrolling within a design package: {study.platform(platform).label}, PT"
    note = "Throughput is for long inputs at Fmax; energy is for the largest power run, at its clock."
    frame = filled(sweeps.unrolling(study, case).drop(columns="candidate"))
    return Table(title, frame, note, study.platform(platform).area, inputs=("variants", "implementations", "power"))


@view(("variants", "implementations", "power"))
def unrolling_curves(study: StudyData, platform: str, column: str) -> Figure:
    table = sweeps.unrolling(study, Case.of(platform=platform)).dropna(subset=column)
    series, signs = [], ""
    families = list(table.groupby("family"))
    cut = f"Only {plots.MOST_SERIES} of {len(families):,} families are drawn."
    for position, (family, rows) in enumerate(families[: plots.MOST_SERIES]):
        if len(rows) > 1:
            marked = ordered("".join(plots.signs(rows, [column])))
            style = plots.palette.style(position)._replace(colour=plots.styles(study)[rows["candidate"].iloc[0]].colour)
            series.append(
                Series(family + marked, rows["unroll"].tolist(), rows[column].tolist(), style, family in study.own)
            )
            signs += marked
    label = wording.label(column, study.platform(platform).area)
    chart = Lines(series, Axis("Unrolling factor", log=True), Axis(label, log=True))
    title = f"{label.partition(' [')[0]} against the unrolling factor: {study.platform(platform).label}, PT"
    return Figure(
        title,
        chart,
        wording.sentences(_FAMILIES, legend(signs), wording.when(len(families) > plots.MOST_SERIES, cut)),
    )
