"""Figures of timings on a processor, after Ankele and Ankele (2016)."""

import numpy as np
import pandas as pd

from lwcbench.model import software
from lwcbench.model.case import USE_CASES, WORKLOADS, Case
from lwcbench.model.evaluate import evaluate
from lwcbench.model.ranking import rank, winners
from lwcbench.output import palette, wording
from lwcbench.output.charts import Axis, Bars, Figure, Lines, Series
from lwcbench.output.marks import CAVEAT, legend
from lwcbench.output.surface import Surface
from lwcbench.study.data import StudyData
from lwcbench.views import plots
from lwcbench.views.catalogue import view

SETTINGS = {"TLS": "ethernet-mtu", "SSH": "keystroke"}
# A use case is shown only if it is at most this many times the longest message measured.
FURTHEST_ESTIMATE = 16
MOST_BUILDS, MOST_BARS = 20, 12
_COST = ["cycles_per_byte"]


def unit(study: StudyData, platform: str) -> str:
    return "cycles" if software.counts_cycles(study, platform) else "µs"


def cost_axis(study: StudyData, platform: str) -> Axis:
    return Axis("Cycles per byte" if software.counts_cycles(study, platform) else "µs per byte", log=True)


def baseline(study: StudyData) -> str:
    """The cipher of the study's baseline; on each platform its best build is the one compared with."""
    variants = study.variants
    return next(iter(variants.loc[variants["variant"] == study.settings.baseline, "candidate"]), "")


def use_case(platform: str, name: str) -> Case:
    ad, size = USE_CASES[name]
    return Case(platform, size=size, ad_size=ad)


def use_cases(study: StudyData, platform: str) -> list[str]:
    """Those that the platform's timings can answer."""
    longest = software.timings(study, platform, "pt")["msg_bytes"].max()
    near = [name for name, (_, size) in USE_CASES.items() if size <= FURTHEST_ESTIMATE * longest]
    return [name for name in near if len(winners(study, use_case(platform, name)))]


def best(study: StudyData, platform: str, workload: str = "pt") -> pd.DataFrame:
    """Each cipher's best build, with its cost per byte and its construction."""
    table = winners(study, software.main_case(study, platform, workload))
    variants = study.variants.set_index("variant")
    construction = variants["construction"][table["variant"]].to_numpy() if "construction" in variants else ""
    return table.assign(cost=software.per_byte(study, platform, table), construction=construction)


def builds(study: StudyData, platform: str) -> pd.DataFrame:
    """Every build that encrypts, best first."""
    return rank(study, software.main_case(study, platform, "pt"), every=True)


def with_baseline(study: StudyData, table: pd.DataFrame, keep: np.ndarray | pd.Series) -> pd.DataFrame:
    return table[keep | (table["candidate"] == baseline(study)) | table["variant"].isin(study.own)]


def _curves(
    study: StudyData, platform: str, workload: str, table: pd.DataFrame, title: str, by_build: bool = False
) -> Figure:
    rows = software.timings(study, platform, workload)
    rows = rows[(rows["ad_bytes"] == 0) & (rows["msg_bytes"] > 0)]
    table, cut = plots.leading(study, table[table["variant"].isin(rows["variant"])], MOST_BUILDS if by_build else 40)
    series = []
    for position, build in enumerate(table.itertuples()):
        own = rows[rows["variant"] == build.variant]
        style = palette.style(position) if by_build else plots.styles(study)[build.candidate]
        bold = build.variant in study.own or (not by_build and build.candidate == baseline(study))
        sizes, costs = own["msg_bytes"], own["cost"] / own["msg_bytes"]
        series.append(Series(build.variant + CAVEAT * bool(build.caveat), sizes.tolist(), costs.tolist(), style, bold))
    chart = Lines(series, Axis("Message [bytes]", log=True), cost_axis(study, platform))
    notes = [
        "Measured points" + ", without AD." * (workload != "hash") + "." * (workload == "hash"),
        f"The baseline, {baseline(study)}, is highlighted."
        * (baseline(study) in set(table["candidate"]) and not by_build),
        legend(CAVEAT * any(table["caveat"])),
        cut,
    ]
    return Figure(f"{title}: {study.platform(platform).label}", chart, wording.sentences(*notes))


@view()
def best_by_length(study: StudyData, platform: str, workload: str) -> Figure:
    title = f"The best build of each cipher against message length, {WORKLOADS[workload]}"
    return _curves(study, platform, workload, best(study, platform, workload), title)


@view()
def construction_by_length(study: StudyData, platform: str, construction: str) -> Figure:
    table = best(study, platform)
    table = with_baseline(study, table, table["construction"] == construction)
    return _curves(study, platform, "pt", table, f"Ciphers of the construction type {construction}")


@view()
def builds_by_length(study: StudyData, platform: str, candidate: str) -> Figure:
    table = builds(study, platform)
    return _curves(study, platform, "pt", table[table["candidate"] == candidate], f"The builds of {candidate}", True)


@view()
def protocol_setting(study: StudyData, platform: str, setting: str) -> Figure:
    case = use_case(platform, SETTINGS[setting])
    table, cut = plots.leading(study, winners(study, case), 40)
    names, meanings = plots.labels(table, _COST)
    costs, is_baseline = software.per_byte(study, platform, table), table["candidate"] == baseline(study)
    chart = Bars(
        names,
        {setting: costs.tolist()},
        cost_axis(study, platform),
        [plots.styles(study)[candidate].colour for candidate in table["candidate"]],
        dict.fromkeys(costs[is_baseline].tolist(), baseline(study)),
        (is_baseline | table["variant"].isin(study.own)).tolist(),
    )
    note = wording.sentences("Each cipher's best build for this size; AD counts as bytes.", meanings, cut)
    note += " Estimates ignore the padding of the last block." * ("estimate" in meanings)
    return Figure(f"The {setting} setting: {wording.describe(study, case)}", chart, note)


def use_case_costs(study: StudyData, platform: str, table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """For each use case, by its size in words, the results of the builds in `table` with their `cost`."""
    found = {}
    for name in use_cases(study, platform):
        results = evaluate(study, use_case(platform, name)).set_index("variant").loc[table["variant"]]
        found[f"{USE_CASES[name][1]:,} B"] = results.assign(cost=software.per_byte(study, platform, results))
    return found


@view()
def use_case_bars(study: StudyData, platform: str) -> Figure:
    everyone = best(study, platform)
    table = with_baseline(study, everyone, np.arange(len(everyone)) < MOST_BARS)
    costs = use_case_costs(study, platform, table)
    signs = [
        "".join(dict.fromkeys("".join(row)))
        for row in zip(*(plots.signs(r.assign(over_limit=False), _COST) for r in costs.values()), strict=True)
    ]
    chart = Bars(
        [name + sign for name, sign in zip(table["variant"], signs, strict=True)],
        {size: results["cost"].tolist() for size, results in costs.items()},
        cost_axis(study, platform),
        highlight=(table["candidate"] == baseline(study)).tolist(),
    )
    cut = f"Only the leading {len(table)} of {len(everyone)} are drawn." * (len(table) < len(everyone))
    note = f"Message lengths, each with 5 bytes of AD. {legend(''.join(signs))} {cut}"
    return Figure(f"The use cases: {study.platform(platform).label}", chart, " ".join(note.split()))


def with_surface(study: StudyData, platform: str, most: int = 2) -> list[str]:
    """The leading builds that were timed over a whole grid, and the baseline's."""
    table = best(study, platform)
    table = table[np.array([not software.grid(study, platform, name).empty for name in table["variant"]], bool)]
    return with_baseline(study, table, np.arange(len(table)) < most)["variant"].tolist()


@view()
def surface(study: StudyData, platform: str, variant: str) -> Figure:
    costs = software.grid(study, platform, variant)
    label = cost_axis(study, platform).label
    chart = Surface(costs.index.tolist(), costs.to_numpy().tolist(), "Message [bytes]", "AD [bytes]", label)
    title = f"{variant} over message and AD length: {study.platform(platform).label}"
    return Figure(title, chart, "Encryption; message and AD both count as bytes.")


@view()
def cost_and_code(study: StudyData, platform: str, workload: str) -> Figure:
    """For each cipher, the best cost that a given code size buys."""
    case = software.main_case(study, platform, workload)
    table = rank(study, case, every=True)
    table = table.assign(cost=software.per_byte(study, platform, table))[table["caveat"] == ""]
    table = table.dropna(subset=["area", "cost"]).sort_values(["area", "cost"])
    series = []
    for candidate in best(study, platform, workload)["candidate"].head(40):
        own = table[table["candidate"] == candidate]
        own = own[own["cost"] == own["cost"].cummin()]
        if len(own):
            x, y = [*own["area"], 1.15 * table["area"].max()], [*own["cost"], own["cost"].iloc[-1]]
            series.append(Series(candidate, x, y, plots.styles(study)[candidate], candidate == baseline(study)))
    chart = Lines(series, Axis("Code-size limit [bytes]", log=True), cost_axis(study, platform), steps=True)
    note = "Each line starts at the cipher's smallest build, and steps down where a faster one fits."
    return Figure(f"The best cost within a code-size limit: {wording.describe(study, case)}", chart, note)
