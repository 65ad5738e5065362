"""Tables and figures of power and energy. Throughput here is that of the power runs, with no area limit."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lwcbench.model import survey
from lwcbench.model.case import LONG, METRICS, WORKLOADS, Case
from lwcbench.model.evaluate import evaluate
from lwcbench.model.power import SECONDS_PER_DAY
from lwcbench.model.ranking import rank, ranked
from lwcbench.output import wording
from lwcbench.output.charts import Axis, Bars, Figure
from lwcbench.output.marks import basis, legend, ordered, with_marks
from lwcbench.output.ranking import ranking_table
from lwcbench.output.table import Table
from lwcbench.output.wording import sentences, when
from lwcbench.study.data import StudyData
from lwcbench.views import plots
from lwcbench.views.catalogue import ENERGY, view
from lwcbench.views.designs import filled

Size = float | str
OPERATIONS = {"pt": "Encrypt PT", "ad": "Encrypt AD", "ct": "Decrypt CT", "hash": "Hash", "aead": "AEAD mean"}
_COLUMN_STEMS = {"pt": "enc_pt", "ad": "enc_ad", "ct": "dec_ct", "hash": "hash"}


def _case(platform: str, workload: str, size: Size = LONG) -> Case:
    return Case.of(platform=platform, workload=workload, size=size, metric="energy", area_limit="none")


def _clock(table: pd.DataFrame) -> str:
    clocks = table["power_clock_mhz"].dropna().unique()
    return f"{clocks[0]:g} MHz" if len(clocks) == 1 else wording.RUN_CLOCK


def _conditions(study: StudyData, case: Case, table: pd.DataFrame) -> str:
    """The case in words, naming the clock if all runs share one."""
    return wording.describe(study, case).replace(wording.RUN_CLOCK, _clock(table))


def _runs_table(study: StudyData, platform: str, column: str, title: str) -> Table:
    workloads, sizes = survey.power_workloads(study, platform), survey.power_sizes(study, platform)
    pairs = [(w, size) for size in sizes for w in workloads if w != "hash"]
    pairs += [("hash", size) for size in sizes if "hash" in workloads]
    columns, labels, clocks = {"variant": study.variants["variant"]}, {}, set()
    caveat, measured = pd.Series("", index=study.variants.index), np.zeros(len(study.variants), dtype=bool)
    for workload, size in pairs:
        results = evaluate(study, _case(platform, workload, size))
        name = f"{_COLUMN_STEMS[workload]}_{'long' if size == LONG else size}"
        columns[name], columns[f"{name}_basis"] = results[column], basis(results, column)
        labels[name] = f"{OPERATIONS[workload]} [{'long' if size == LONG else f'{size:,} B'}]"
        clocks |= set(results["power_clock_mhz"].dropna())
        caveat = caveat.where(caveat != "", results["caveat"])
        measured |= results[column].notna().to_numpy()
    frame = pd.DataFrame(columns | ({"caveat": caveat} if caveat[measured].any() else {}))[measured]
    clock = f"{clocks.pop():g} MHz" if len(clocks) == 1 else "each run's clock"
    title = f"{title} on {study.platform(platform).label} at {clock}"
    return Table(title, frame.reset_index(drop=True), labels=labels, decimals=dict.fromkeys(labels, 0))


@view(ENERGY)
def power_runs(study: StudyData, platform: str) -> Table:
    return _runs_table(study, platform, "total_mw", "Total power in mW")


@view(ENERGY)
def energy_per_bit(study: StudyData, platform: str) -> Table:
    return _runs_table(study, platform, "energy_pj_per_bit", "Energy in pJ per bit")


@view(ENERGY)
def energy_ranking(study: StudyData, platform: str, workload: str) -> Table:
    case = _case(platform, workload)
    return ranking_table(study, case, rank(study, case))


def _bars(study: StudyData, metric: str, cases: Mapping[str, Case], what: str) -> Figure:
    """Every design that is its candidate's best in one of the cases, ordered by the first case."""
    goal = METRICS[metric]
    results = {name: evaluate(study, case) for name, case in cases.items()}
    best = pd.concat([ranked(frame, goal, np.inf, also=study.own) for frame in results.values()])
    best = best.drop_duplicates("variant")
    rows = pd.Index(study.variants["variant"]).get_indexer(best["variant"])
    values = {
        name: np.where(frame["reason"] == "", frame[goal.column], np.nan)[rows] for name, frame in results.items()
    }
    first = next(iter(values.values()))
    order = np.argsort(-first if goal.higher_is_better else first, kind="stable")
    best, cut = plots.leading(study, best.assign(position=np.arange(len(best))).iloc[order], plots.MOST_SERIES + 4)
    each = [plots.signs(frame.iloc[rows[best["position"]]], [goal.column]) for frame in results.values()]
    signs = [ordered("".join(row)) for row in zip(*each, strict=True)]
    case = next(iter(cases.values()))
    chart = Bars(
        [name + sign for name, sign in zip(best["variant"], signs, strict=True)],
        {name: column[best["position"]].tolist() for name, column in values.items()},
        Axis(wording.label(goal.column, study.platform(case.platform).area), log=True),
        [plots.styles(study)[name].colour for name in best["candidate"]],
        highlight=best["variant"].isin(study.own).tolist(),
    )
    title = f"{goal.label.capitalize()}, best first: {study.platform(case.platform).label}, {what}, at {_clock(best)}"
    twice = when(
        best["candidate"].duplicated().any(), "A candidate appears once for each design that is its best in some bar."
    )
    return Figure(title, chart, sentences(twice, legend("".join(signs)), cut))


@view(ENERGY)
def bars_by_operation(study: StudyData, platform: str, metric: str, size: Size) -> Figure:
    workloads = survey.power_workloads(study, platform, ("pt", "ad", "ct"))
    cases = {OPERATIONS[workload]: _case(platform, workload, size) for workload in workloads}
    what = f"{wording.listing(WORKLOADS[w] for w in workloads)}, {wording.size_label(_case(platform, 'pt', size).size)}"
    return _bars(study, metric, cases, what)


@view(ENERGY)
def bars_by_size(study: StudyData, platform: str, metric: str, workload: str, *sizes: Size) -> Figure:
    chosen = [_case(platform, workload, size) for size in sizes or survey.power_sizes(study, platform)]
    cases = {wording.size_label(case.size): case for case in chosen}
    return _bars(study, metric, cases, f"{WORKLOADS[workload]}, {wording.listing(cases)}")


@view(ENERGY)
def trade_off(study: StudyData, platform: str, workload: str, y: str, x: str, candidate: str = "") -> Figure:
    """Each candidate's design of least energy, or all the designs of one candidate."""
    case = _case(platform, workload)
    table = rank(study, case, every=bool(candidate))
    table = table[np.asarray(table["candidate"]) == candidate] if candidate else table
    whose = f"The designs of {candidate}, {METRICS[y].label}" if candidate else METRICS[y].label.capitalize()
    title = f"{whose} against {METRICS[x].label}: {_conditions(study, case, table)}"
    columns = METRICS[x].column, METRICS[y].column
    return plots.scatter(study, case, table, title, *columns, one_candidate=bool(candidate))


@view(ENERGY)
def daily_energy(study: StudyData, platform: str, size: Size, messages_per_day: float, idle_mw: float) -> Table:
    """A mostly idle device: what the traffic adds to a day of idling, and how energy per bit would rank."""
    options = {"platform": platform, "size": size, "messages_per_day": messages_per_day, "idle_mw": idle_mw}
    case = Case.of(metric="energy-per-day", **options)
    table = rank(study, case)
    table["above_idle_mj"] = 1000 * table["energy_j_per_day"] - float(idle_mw) * SECONDS_PER_DAY
    table["above_idle_mj_basis"] = table["power_basis"]
    table["place_by_energy_per_bit"] = table["energy_pj_per_bit"][table["rank"].notna()].rank(method="min")
    shown = ["rank", "variant", "energy_j_per_day", "static_share", "above_idle_mj", "energy_pj_per_bit"]
    frame = filled(with_marks(table, [*shown, "place_by_energy_per_bit", "caveat"]))
    note = "The place by energy per bit is among these same designs."
    title = f"Energy per day: {wording.describe(study, case)}"
    return Table(title, frame, note, labels={"above_idle_mj": "Above idle [mJ/day]"}, decimals={"static_share": 6})


@view(ENERGY)
def efficiency(study: StudyData, *conditions: str) -> Table:
    """Speed per area and per power of every design on every platform, for long PT. Conditions filter the rows."""
    parts = []
    for platform in survey.platforms(study):
        speed = evaluate(study, Case(platform, metric="throughput", area_limit=np.inf, where=conditions))
        run = evaluate(study, survey.unlimited(platform, "pt"))
        part = speed[["variant", "candidate", "fmax_mhz", "area", "total_mw", "energy_pj_per_bit", "caveat"]].assign(
            platform=platform,
            area_unit=wording.area_unit(study.platforms[platform].area) if speed["area"].notna().any() else "",
            throughput_gbps=speed["throughput_mbps"] / 1000,
            kbps_per_area=speed["throughput_per_area"] * 1000,
            power_clock_mhz=run["power_clock_mhz"],
            run_throughput_gbps=(run["throughput_mbps"] / 1000).where(run["total_mw"].notna()),
            mbps_per_mw=run["throughput_mbps"] / run["total_mw"],
            throughput_gbps_basis=speed["throughput_basis"],
            kbps_per_area_basis=basis(speed, "throughput_per_area"),
            **speed.filter(["area_basis", "fmax_mhz_basis"]),
            run_throughput_gbps_basis=run["throughput_basis"],
            total_mw_basis=basis(run, "total_mw"),
            power_caveat=run["power_caveat"],
            mbps_per_mw_caveat=run["power_caveat"],
            mbps_per_mw_basis=run["power_basis"],
            power_basis=run["power_basis"],
        )
        parts.append(part[speed["reason"] == ""])
    first = ["variant", "platform", "fmax_mhz", "throughput_gbps", "area", "area_unit", "kbps_per_area"]
    first += ["power_clock_mhz", "run_throughput_gbps", "total_mw", "mbps_per_mw", "energy_pj_per_bit"]
    frame = pd.concat(parts, ignore_index=True)
    frame = with_marks(frame, [*first, "caveat"] if frame["caveat"].any() else first)
    labels = {
        "throughput_gbps": "Throughput [Gbit/s]",
        "area": "Area",
        "area_unit": "Unit",
        "kbps_per_area": "Efficiency [kbit/s per unit]",
        "run_throughput_gbps": "At that clock [Gbit/s]",
        "mbps_per_mw": "Efficiency [Mbit/s per mW]",
    }
    decimals = {"throughput_gbps": 1, "run_throughput_gbps": 1, "kbps_per_area": 1, "mbps_per_mw": 2, "total_mw": 0}
    return Table("Throughput per area and per power: PT, long inputs", frame, labels=labels, decimals=decimals)
