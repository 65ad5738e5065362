"""From rankings to charts: the steps that every figure shares."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lwcbench.model.case import Case
from lwcbench.model.evaluate import settle
from lwcbench.output import marks, palette, wording
from lwcbench.output.charts import MOST_SERIES, Axis, Figure, Scatter, Series
from lwcbench.output.marks import legend
from lwcbench.output.palette import Style
from lwcbench.output.wording import sentences, when
from lwcbench.study.data import StudyData


def styles(study: StudyData) -> dict[str, Style]:
    return study.remember("styles", lambda: palette.styles(study.tables["variants"]["candidate"].tolist()))


def own_candidates(study: StudyData) -> set[str]:
    return set(study.variants["candidate"][study.variants["variant"].isin(study.own)])


def leading(study: StudyData, table: pd.DataFrame, most: int = MOST_SERIES) -> tuple[pd.DataFrame, str]:
    """The first rows and the study's own designs, with a note if others had to go."""
    if len(table) <= most:
        return table, ""
    own = table["variant"].isin(study.own).to_numpy()
    keep = (own & (own.cumsum() <= most // 2)) | (np.arange(len(table)) < most - min(own.sum(), most // 2))
    note = f"Only {keep.sum()} of {len(table):,} are drawn: the leading ones{when(own.any(), ' and yours')}."
    return table[keep], note


def signs(table: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    """For each row, the marks of the plotted columns."""
    caveats = (marks.CAVEAT if caveat else "" for caveat in table["caveat"].tolist())
    return [
        marks.ordered(one + other) for one, other in zip(marks.signs(table, [*columns, "area"]), caveats, strict=True)
    ]


def labels(table: pd.DataFrame, columns: Sequence[str]) -> tuple[list[str], str]:
    """Design names with their marks, and what the marks mean."""
    marked = signs(table, columns)
    names = [name + sign for name, sign in zip(table["variant"].tolist(), marked, strict=True)]
    return names, legend("".join(marked))


def design_styles(study: StudyData, table: pd.DataFrame, one_candidate: bool) -> list[Style]:
    """The candidate's style; among one candidate's designs, its colour with a shape for each design."""
    own = [styles(study)[candidate] for candidate in table["candidate"].tolist()]
    if not one_candidate or not own:
        return own
    variants = study.tables["variants"]
    siblings = np.asarray(variants["variant"])[np.asarray(variants["candidate"]) == table["candidate"].iloc[0]]
    names = table["variant"].tolist()
    shapes = palette.styles(siblings if len(siblings) <= MOST_SERIES else names)
    return [shapes[name]._replace(colour=own[0].colour) for name in names]


def scatter(
    study: StudyData,
    case: Case,
    table: pd.DataFrame,
    title: str,
    x: str,
    y: str,
    one_candidate: bool = False,
    log: bool = True,
    note: str = "",
) -> Figure:
    """One point per row, with the legend in the rows' order."""
    case = settle(study, case)
    unit = case.area_unit or ""
    unplaced = np.isnan(table[x].to_numpy() * table[y].to_numpy())
    missing = f"No area for {wording.listing(table['variant'][unplaced], 4)}." if unplaced.any() else ""
    table, cut = leading(study, table[~unplaced] if missing else table)
    names, meanings = labels(table, [x, y])
    series = [
        Series(name, [across], [up], style, variant in study.own)
        for name, variant, across, up, style in zip(
            names,
            *(table[c].tolist() for c in ("variant", x, y)),
            design_styles(study, table, one_candidate),
            strict=True,
        )
    ]
    equal_ratios = (x, y) == ("area", "throughput_mbps")
    # A limit far beyond every design would only squeeze them into a corner.
    limited = x == "area" and case.limit < 2.5 * table["area"].max()
    chart = Scatter(
        series,
        Axis(wording.label(x, unit), log),
        Axis(wording.label(y, unit), log),
        {case.limit: f"limit {wording.number(case.limit)}"} if limited else {},
        equal_ratios,
    )
    dashes = when(
        equal_ratios, f"Dashed lines: equal {wording.label('throughput_per_area', unit).replace('T', 't', 1)}."
    )
    return Figure(title, chart, sentences(dashes, meanings, missing, cut, note))
