"""Tables and figures of the audits. The `*_table` functions also serve the command."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.audit import agreement, clocks, inputs, robustness, thresholds
from lwcbench.model import survey
from lwcbench.model.case import MAX_BYTES, Case
from lwcbench.model.evaluate import settle
from lwcbench.model.ranking import rank
from lwcbench.output import wording
from lwcbench.output.charts import MOST_SERIES, Axis, Figure, Heatmap, Lines, Series
from lwcbench.output.ranking import case_note
from lwcbench.output.table import Table
from lwcbench.output.wording import sentences, when
from lwcbench.study.data import StudyData
from lwcbench.study.settings import Robustness
from lwcbench.views.catalogue import ENERGY, view
from lwcbench.views.plots import own_candidates, styles

_SCALED = "Estimates: static power is held and dynamic power scaled. A design drops out above its Fmax."


def _any_limit(study: StudyData, case: Case) -> str:
    return wording.describe(study, replace(case, area_limit=np.inf)) + when(case.strict, ", strict")


def intervals_table(study: StudyData, case: Case) -> Table:
    case = settle(study, case)
    title = f"Ranges of the area limit with one ranking by {case.goal.label}: {_any_limit(study, case)}"
    note = sentences("Both ends are included.", case_note(study, replace(case, area_limit=MAX_BYTES)))
    return Table(title, thresholds.intervals(study, case), note, case.area_unit or "")


def candidates_table(study: StudyData, case: Case, low: float, high: float) -> Table:
    case = settle(study, case)
    title = f"How each rank by {case.goal.label} depends on the area limit: {wording.describe(study, case)}"
    upper = "upwards" if high == np.inf else f"to {wording.number(high)}"
    note = f"Best and worst rank are for limits from {wording.number(low)} {upper}. From and To bound the present rank."
    return Table(title, thresholds.by_candidate(study, case, low, high), note, case.area_unit or "")


def _any_clock(study: StudyData, case: Case) -> str:
    where = wording.describe(study, replace(case, metric="energy", clock=None, rate=None))
    return where.replace(f", at {wording.RUN_CLOCK}", "")


def clocks_table(study: StudyData, case: Case, low: float = clocks.LOWEST_MHZ, high: float = np.inf) -> Table:
    title = f"Ranges of the clock with one ranking by energy per bit: {_any_clock(study, case)}"
    return Table(title, clocks.intervals(study, case, low, high).drop(columns="places"), _SCALED)


def assumptions(assumed: Robustness) -> str:
    return (
        f"The tolerances are assumptions, not measurements: Fmax ±{assumed.fmax_tolerance * 100:g}%, "
        f"area ±{assumed.area_tolerance * 100:g}% and power ±{assumed.power_tolerance * 100:g}%, uniform and "
        f"independent for each design; {assumed.draws:,} draws, seed {assumed.seed}."
    )


def robustness_table(study: StudyData, case: Case, assumed: Robustness) -> Table:
    case = settle(study, case)
    top = f"p_top_{assumed.top}"
    note = (
        f"{assumptions(assumed)} 95% of the draws lie within the rank interval. "
        f"Too close: ahead of the next in under {robustness.CONFIDENCE:.0%} of them."
    )
    title = f"Ranks by {case.goal.label} under noise: {wording.describe(study, case)}"
    frame = robustness.simulate(study, case, assumed).summary
    return Table(title, frame, note, labels={top: f"P(top {assumed.top})"}, decimals={top: 3})


def agreement_table(study: StudyData, case: Case) -> Table:
    title = f"Agreement between rankings, starting from {wording.describe(study, case)}"
    return Table(title, agreement.agreement(study, case), "Tau is 1 for the same order and -1 for the reverse.")


def correlations_table(study: StudyData, case: Case) -> Table:
    where = wording.describe(study, replace(case, metric="energy"))
    return Table(
        f"Rank correlations over each candidate's design of least energy: {where}", agreement.correlations(study, case)
    )


def suspects_table(study: StudyData) -> Table:
    """Suspect values one by one; gaps in coverage with their designs on one row."""
    found = inputs.suspects(study)
    gaps = found[found["input"] == ""].groupby(["rule", "platform"], sort=False)["variant"]
    gaps = gaps.agg(lambda names: wording.listing(names, 30)).reset_index()
    frame = pd.concat([found[found["input"] != ""], gaps], ignore_index=True)
    return Table("Suspect inputs and gaps in coverage", frame[[*found.columns.drop("variant"), "variant"]])


def case_of(study: StudyData, platform: str, metric: str = "") -> Case:
    """The case that a report audits: PT on long inputs, or for energy the mean of encryption and decryption."""
    if metric == "energy":
        return survey.unlimited(platform, survey.energy_workloads(study, platform)[0])
    return Case(platform, next(iter(survey.workloads(study, platform)), "pt"))


def depends_on_limit(study: StudyData, platform: str) -> bool:
    return len(thresholds.intervals(study, case_of(study, platform))) > 1


@view()
def limit_intervals(study: StudyData, platform: str) -> Table:
    table = intervals_table(study, case_of(study, platform))
    return replace(table, frame=table.frame.drop(columns="ranking"))


@view()
def limit_sensitivity(study: StudyData, platform: str, spread: float) -> Table:
    """Best and worst ranks for limits within `spread` of the platform's; for any limit, if it has none."""
    limit = study.platform(platform).area_limit
    low, high = (0, np.inf) if limit == np.inf else (round(limit * (1 - spread)), round(limit * (1 + spread)))
    return candidates_table(study, case_of(study, platform), low, high)


def _rank_lines(study: StudyData, ranks: pd.DataFrame, x: list[float], order: pd.Series) -> list[Series]:
    """A line for each of the leading candidates, which are the columns of `ranks`."""
    own = own_candidates(study)
    names = order.sort_values().index[:MOST_SERIES]
    visible = ranks.where(ranks <= MOST_SERIES + 8)
    return [Series(name, x, visible[name].tolist(), styles(study)[name], name in own) for name in names]


def _only_leading(candidates: int) -> str:
    return when(candidates > MOST_SERIES, f"Only the leading {MOST_SERIES} of {candidates:,} candidates are drawn.")


@view()
def limit_steps(study: StudyData, platform: str, rule: str = "lenient") -> Figure:
    case = settle(study, replace(case_of(study, platform), strict=rule == "strict"))
    ranks = thresholds.steps(study, case)
    limits = [*ranks.index[1:], *[case.limit] * (case.limit != np.inf)] or [1.0]
    x = [0.85 * min(limits), *ranks.index[1:], 1.15 * max(limits)]
    ranks = pd.concat([ranks, ranks.tail(1)])
    rules = {case.limit: f"limit {wording.number(case.limit)}"} if case.limit != np.inf else {}
    axis = Axis(f"Area limit [{wording.area_unit(case.area_unit or '')}]", log=True)
    chart = Lines(_rank_lines(study, ranks, x, ranks.iloc[-1]), axis, Axis("Rank", ranks=True), rules, steps=True)
    oversized = "is not ranked" if case.strict else "is ranked by its smallest design"
    title = f"Rank by {case.goal.label} against the area limit: {_any_limit(study, case)}"
    return Figure(
        title, chart, sentences(f"A candidate with nothing that fits {oversized}.", _only_leading(ranks.shape[1]))
    )


def _highest_clock(study: StudyData, case: Case) -> float:
    """Twice the power runs' usual clock: far above it, the ranking is only a list of who has dropped out."""
    return 2 * max(1, rank(study, case)["power_clock_mhz"].median())


@view(ENERGY)
def clock_intervals(study: StudyData, platform: str, low: float) -> Table:
    case = case_of(study, platform, "energy")
    table = clocks_table(study, case, low, _highest_clock(study, case))
    return replace(table, frame=table.frame.drop(columns="ranking"))


@view(ENERGY)
def clock_steps(study: StudyData, platform: str, low: float) -> Figure:
    case = case_of(study, platform, "energy")
    found = clocks.intervals(study, case, low, _highest_clock(study, case))
    ranks = pd.DataFrame([*found["places"], *found["places"][-1:]], dtype=float)
    x = [*found["from_mhz"], *found["to_mhz"][-1:]]
    series = _rank_lines(study, ranks, x, ranks.iloc[-1]) if len(found) else []
    chart = Lines(series, Axis("Clock [MHz]", log=True), Axis("Rank", ranks=True), steps=True)
    return Figure(
        f"Rank by energy per bit against the clock: {_any_clock(study, case)}",
        chart,
        sentences(_SCALED, _only_leading(rank(study, case)["rank"].count())),
    )


@view(ENERGY)
def rank_intervals(study: StudyData, platform: str, metric: str) -> Table:
    return robustness_table(study, case_of(study, platform, metric), study.settings.robustness)


@view(ENERGY)
def rank_probabilities(study: StudyData, platform: str, metric: str) -> Figure:
    case, assumed = settle(study, case_of(study, platform, metric)), study.settings.robustness
    shares = robustness.simulate(study, case, assumed).probabilities.iloc[:MOST_SERIES, :MOST_SERIES]
    values = shares.where(shares > 0).to_numpy().tolist()
    chart = Heatmap(list(shares.index), [str(place) for place in shares], values, "Probability", "Rank")
    return Figure(
        f"Probability of each rank by {case.goal.label}: {wording.describe(study, case)}",
        chart,
        sentences(assumptions(assumed), _only_leading(rank(study, case)["rank"].count())),
    )


@view(ENERGY)
def rank_agreement(study: StudyData, platform: str) -> Table:
    return agreement_table(study, case_of(study, platform))


@view(ENERGY)
def bumps(study: StudyData, platform: str, between: str) -> Figure:
    case = case_of(study, platform)
    cases = agreement.alternatives(study, case).get(between, {})
    series = []
    if cases and rank(study, case)["rank"].count() >= agreement.FEWEST_POINTS:
        ranks = agreement.ranks(study, cases)
        series = _rank_lines(study, ranks.T, list(range(len(cases))), ranks.iloc[:, 0])
    chart = Lines(series, Axis("", categories=list(cases)), Axis("Rank", ranks=True))
    return Figure(
        f"Ranks across {between}, starting from {wording.describe(study, case)}",
        chart,
        _only_leading(rank(study, case)["rank"].count()),
    )


@view(ENERGY)
def correlations(study: StudyData, platform: str) -> Table:
    return correlations_table(study, case_of(study, platform, "energy"))


@view(ENERGY)
def suspects(study: StudyData) -> Table:
    return suspects_table(study)
