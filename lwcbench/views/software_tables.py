"""Tables of timings on a processor."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.measure.catalogue import CLASSIFICATION
from lwcbench.measure.record import NOISY_SPREAD
from lwcbench.model import software
from lwcbench.model.designs import Designs
from lwcbench.model.evaluate import evaluate
from lwcbench.model.ranking import left_out, rank, winners
from lwcbench.output import wording
from lwcbench.output.ranking import ranking_table
from lwcbench.output.table import Table
from lwcbench.study.data import StudyData
from lwcbench.views.catalogue import view
from lwcbench.views.designs import filled
from lwcbench.views.software import baseline, best, builds, cost_axis, unit, use_case_costs

# A timing this far from its build's fitted line is more than block padding explains.
IRREGULAR = 0.25
MOST_LIMITS, MOST_ROWS = 5, 60
_LABELS = {"area": "Code [bytes]"}


@view(("implementations",))
def machine(study: StudyData, platform: str) -> Table:
    facts = dict(study.platform(platform).machine)
    built = study.implementations[study.implementations["platform"] == platform]
    if "library" in built:
        facts["libraries"] = ", ".join(sorted(set(built["library"]) - {""}))
    facts["clock"] = ", ".join(f"{mhz:,g} MHz" for mhz in sorted(set(built["fmax_mhz"].dropna()))[:5])
    rows = [(key.capitalize(), text) for key, text in facts.items() if text]
    return Table(f"The machine: {study.platform(platform).label}", pd.DataFrame(rows, columns=["fact", "value"]))


@view(("variants",))
def classification(study: StudyData) -> Table:
    variants = study.variants
    timed = np.any([Designs.on(study, name).built["variant"].astype(bool) for name in software.processors(study)], 0)
    columns = [name for name in CLASSIFICATION if name in variants]
    rows = variants.loc[timed, ["candidate", *columns]].drop_duplicates()
    rows = rows[(rows[columns] != "").any(axis=1)].sort_values([*columns[:1], "candidate"])
    note = "Parallel and online read encryption/decryption. LCP: a repeated nonce shows the longest common prefix."
    return Table("Classification of the ciphers", filled(rows), note * ("parallel" in filled(rows)))


@view()
def software_ranking(study: StudyData, platform: str, workload: str) -> Table:
    case = software.main_case(study, platform, workload)
    table = ranking_table(study, case, rank(study, case))
    frame = table.frame.drop(columns=["fmax_mhz", "cycles"], errors="ignore")
    cost = software.per_byte(study, platform, rank(study, case))
    against = cost[frame["rank"].notna() & (frame["candidate"] == baseline(study))]
    if len(against):
        frame.insert(4, "relative_cycles_per_byte", cost / against.iloc[0])
    # A software study has hundreds of builds, most of them made for another board or operation.
    counts = left_out(study, case)["reason"].value_counts()
    missing = "; ".join(f"{wording.counted(count, 'build')} ({reason})" for reason, count in counts.items())
    labels = _LABELS | {"relative_cycles_per_byte": f"Cost against {baseline(study)}"}
    decimals = {"throughput_mbps": 1 if software.counts_cycles(study, platform) else 3}
    return replace(table, frame=frame, labels=labels, decimals=decimals, note=missing and f"Left out: {missing}.")


@view()
def use_case_table(study: StudyData, platform: str) -> Table:
    table = best(study, platform)
    columns = {"variant": table["variant"].to_numpy()}
    for size, results in use_case_costs(study, platform, table).items():
        columns |= {size: results["cost"].to_numpy(), f"{size}_basis": results["throughput_basis"].to_numpy()}
    title = f"{cost_axis(study, platform).label} in the use cases: {study.platform(platform).label}"
    note = "Message lengths, each with 5 bytes of AD. Each cipher's build is its best for long inputs."
    return Table(title, pd.DataFrame(columns), note, labels={name: name for name in list(columns)[1:]})


def _listed(study: StudyData, platform: str) -> pd.DataFrame:
    """Every build if they are few, else each cipher's best."""
    every = builds(study, platform)
    return every if len(every) <= MOST_ROWS else best(study, platform)


@view()
def fitted_costs(study: StudyData, platform: str) -> Table:
    frame = _listed(study, platform)[["variant"]].merge(software.fitted_costs(study, platform, "pt"))
    decrypting = software.fitted_costs(study, platform, "ct").set_index("variant")["per_byte"]
    frame = frame.assign(
        decrypting=decrypting.reindex(frame["variant"]).to_numpy(),
        # Where the fixed cost is half of the whole.
        break_even=(frame["fixed"] / frame["per_byte"]).where((frame["fixed"] > 0) & (frame["per_byte"] > 0)),
        misfit=(100 * frame["misfit"]).round(1),
    )
    labels = {
        "fixed": f"Fixed [{unit(study, platform)}]",
        "per_byte": "Per byte encrypted",
        "decrypting": "Per byte decrypted",
        "per_ad_byte": "Per byte of AD",
        "break_even": "Half fixed at [bytes]",
        "misfit": "Worst misfit [%]",
    }
    title = f"Fitted fixed cost and cost per byte, in {unit(study, platform)}: {study.platform(platform).label}"
    decimals = dict.fromkeys(labels, 2) | {"fixed": 0, "break_even": 0, "misfit": 1}
    return Table(title, filled(frame[["variant", *labels]]), labels=labels, decimals=decimals)


@view()
def irregular_builds(study: StudyData, platform: str) -> Table:
    fits = software.fitted_costs(study, platform, "pt")
    odd = fits[fits["misfit"] > IRREGULAR].sort_values("misfit", ascending=False)
    frame = odd[["variant"]].assign(misfit=100 * odd["misfit"]).head(MOST_ROWS)
    title = f"{wording.counted(len(odd), 'build')} with a timing far off the line: {study.platform(platform).label}"
    note = "Wide blocks, a faster path for long inputs or a timer fault can cause this; check before citing them."
    return Table(title, frame, note, labels={"misfit": "Worst misfit [%]"}, decimals={"misfit": 0})


def code_limits(study: StudyData, platform: str) -> list[float]:
    """The study's own limit, and the powers of two that admit some builds but not all."""
    sizes = builds(study, platform)["area"].dropna()
    powers = [float(2**n) for n in range(8, 30) if len(sizes) and sizes.min() <= 2**n < sizes.max()]
    return sorted({*powers[:MOST_LIMITS], study.platform(platform).area_limit} - {math.inf})


@view()
def ranks_by_code_limit(study: StudyData, platform: str) -> Table:
    case = replace(software.main_case(study, platform, "pt"), strict=True, area_limit=math.inf)
    frame = winners(study, case)[["candidate"]]
    limits = code_limits(study, platform)
    for limit in [*limits, math.inf] if limits else []:
        table = winners(study, replace(case, area_limit=limit))
        costs = software.per_byte(study, platform, table)
        cells = [f"{place} ({wording.number(cost, 1)})" for place, cost in zip(table["rank"], costs, strict=True)]
        name = "no_limit" if limit == math.inf else f"{limit:,.0f} bytes"
        for column, values in ((name, cells), (f"{name}_basis", table["throughput_basis"])):
            frame[column] = frame["candidate"].map(dict(zip(table["candidate"], values, strict=True))).fillna("")
    title = f"Ranks under a code-size limit: {wording.describe(study, case)}"
    note = f"In brackets: {unit(study, platform)} per byte of the best build that fits. Empty: none fits."
    return Table(title, frame if limits else frame.head(0), note)


@view(("timing",))
def noise(study: StudyData, platform: str) -> Table:
    """How far the quartiles lie apart, for the builds that have them; the noisiest first."""
    rows = study.timing[(study.timing["platform"] == platform) & (study.timing["q3"] > 0)]
    spread = (100 * (rows["q3"] - rows["q1"]) / rows["cycles"].fillna(rows["time_us"])).dropna()
    noisy = (spread > 100 * NOISY_SPREAD) | (rows["noisy"][spread.index] == "yes" if "noisy" in rows else False)
    groups = pd.DataFrame({"spread": spread, "noisy": noisy}).groupby(rows["variant"])
    frame = groups.agg(timings=("spread", "size"), noisy=("noisy", "sum"), spread=("spread", "median"))
    built = study.implementations[study.implementations["platform"] == platform].set_index("variant")
    for name in ("samples", "known_answers"):
        if name in built:
            frame[name] = pd.to_numeric(built[name], errors="coerce")
    frame = frame.sort_values(["noisy", "spread"], ascending=False).reset_index()
    note = f"Noisy: the quartiles lie more than {NOISY_SPREAD:.0%} of the median apart, or the run was cut short."
    title = f"Noise and checks: {study.platform(platform).label}"
    return Table(title, frame, note, labels={"spread": "Median spread [%]"}, decimals={"spread": 1})


def decryption_ratios(study: StudyData, platform: str) -> pd.Series:
    """Decryption's cost over encryption's, for each cipher's best build."""
    table = best(study, platform).set_index("variant")
    case = replace(software.main_case(study, platform, "pt"), workload="ct")
    results = evaluate(study, case).set_index("variant").loc[table.index]
    return (software.per_byte(study, platform, results) / table["cost"]).dropna()


def has_workload(study: StudyData, platform: str, workload: str) -> bool:
    return len(winners(study, software.main_case(study, platform, workload))) > 0
