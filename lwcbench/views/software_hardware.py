"""Software ranks beside FPGA ranks, for the candidates that two studies share."""

import pandas as pd

from lwcbench.model import software
from lwcbench.model.case import Case
from lwcbench.model.ranking import winners
from lwcbench.output import wording
from lwcbench.output.charts import Axis, Figure, Lines, Series
from lwcbench.output.table import Table
from lwcbench.study.bundled import DEFAULT_STUDY
from lwcbench.study.data import StudyData
from lwcbench.study.load import load_study
from lwcbench.views import plots
from lwcbench.views.catalogue import view

FEWEST_FOR_CORRELATION = 4


def _fpga(study: StudyData) -> str | None:
    return next((name for name, platform in study.platforms.items() if platform.kind == "fpga"), None)


def hardware_side(study: StudyData) -> tuple[StudyData, Case]:
    """The study's first FPGA, which may be that of a study it extends; else the default study's."""
    other = study if _fpga(study) else study.remember("hardware side", lambda: load_study(DEFAULT_STUDY))
    return other, Case(_fpga(other), metric="throughput")


def shared(study: StudyData, platform: str) -> pd.DataFrame:
    ours = winners(study, software.main_case(study, platform, "pt"))
    return software.shared_ranks(ours, winners(*hardware_side(study)))


def _cases(study: StudyData, platform: str) -> str:
    other, case = hardware_side(study)
    ours = wording.describe(study, software.main_case(study, platform, "pt"))
    return f"Software: {ours}. FPGA: throughput in {other.name}, {wording.describe(other, case)}."


@view()
def software_and_fpga(study: StudyData, platform: str) -> Table:
    marks = {"over_limit": "build_over_limit", "over_limit_hardware": "design_over_limit"}
    names = {"rank": "software_rank", "variant": "build", "rank_hardware": "fpga_rank", "variant_hardware": "design"}
    frame = shared(study, platform).rename(columns=names | marks)[["candidate", *names.values(), *marks.values()]]
    note = f"{_cases(study, platform)} The two sides may implement different versions of a cipher."
    title = f"Software and FPGA ranks of the shared candidates: {study.platform(platform).label}"
    return Table(title, frame, note, labels={"fpga_rank": "FPGA rank", "design": "FPGA design"})


@view()
def software_and_fpga_lines(study: StudyData, platform: str) -> Figure:
    series = [
        Series(row.candidate, [0, 1], [row.rank, row.rank_hardware], plots.styles(study)[row.candidate])
        for row in shared(study, platform).head(plots.MOST_SERIES).itertuples()
    ]
    chart = Lines(series, Axis("", categories=["Software", "FPGA"]), Axis("Rank among the shared", ranks=True))
    return Figure(f"From software rank to FPGA rank: {study.platform(platform).label}", chart, _cases(study, platform))


def agreement(study: StudyData, platform: str) -> str:
    both = shared(study, platform)
    if len(both) < FEWEST_FOR_CORRELATION:
        return ""
    mover = both.loc[(both["rank"] - both["rank_hardware"]).abs().idxmax()]
    move = (
        f" {mover['candidate']} moves most, from {wording.ordinal(mover['rank'])} in software"
        f" to {wording.ordinal(mover['rank_hardware'])} on the FPGA."
    )
    return (
        f"Over the {len(both)} shared candidates, ranks on {study.platform(platform).label} and on the FPGA have a"
        f" Spearman correlation of {both['rank'].corr(both['rank_hardware']):.2f}."
    ) + move * bool(mover["rank"] != mover["rank_hardware"])
