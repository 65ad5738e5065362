"""The model's results in the form that the explorers' interface reads."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lwcbench.model.case import LONG, METRICS, NOISE, USE_CASES, WORKLOADS, Case
from lwcbench.model.compare import RATIOS
from lwcbench.model.designs import Designs, derived_flags
from lwcbench.model.evaluate import BASIS, evaluate, settle
from lwcbench.model.filters import attributes
from lwcbench.model.ranking import NOTHING_FITS, best_first
from lwcbench.model.reasons import OTHER_PROTECTION, reasons
from lwcbench.output import wording
from lwcbench.output.marks import DERIVED, ESTIMATED, STAR
from lwcbench.output.palette import styles
from lwcbench.output.ranking import PUBLISHED_DEFINITION
from lwcbench.study.data import StudyData
from lwcbench.study.fields import AREA_FIELDS, FIELDS

# What can go on an axis: its column, whether more is better, and the column that says how it came about.
QUANTITIES = {
    **{
        name: (m.column, m.higher_is_better, "power_basis" if m.needs_power else "throughput_basis")
        for name, m in METRICS.items()
    },
    "area": ("area", False, "area_basis"),
    "throughput-per-area": ("throughput_per_area", True, "throughput_per_area_basis"),
    "power": ("total_mw", False, "total_mw_basis"),
    "ad-throughput": ("ad_mbps", True, "ad_mbps_basis"),
    "ct-throughput": ("ct_mbps", True, "ct_mbps_basis"),
    "fmax": ("fmax_mhz", True, "fmax_basis"),
    "cycles": ("cycles", False, "throughput_basis"),
    "place": ("place", False, ""),
}
_LABELS = {
    "ad_mbps": "AD-only throughput [Mbit/s]",
    "ct_mbps": "Decryption throughput [Mbit/s]",
    "place": "Place among all designs",
}
# Bookkeeping that a page meant for other people should not carry: `source` may name a user's files.
_UNSHOWN = ("variant", "candidate", "platform", "source", "derived", "caveat")


def outline(study: StudyData, argument: str, settings: dict[str, Any] | None = None) -> dict[str, Any]:
    """What holds for every case. `argument` and `settings` are how a command or a call names the study."""
    variants = study.variants
    columns = [*wording.COLUMNS, "hash"]
    return {
        "title": study.settings.title,
        "source": study.settings.source,
        "argument": argument,
        "settings": settings or {},
        "baseline": study.settings.baseline,
        "where": study.settings.where,
        "variants": variants["variant"].tolist(),
        "candidates": variants["candidate"].tolist(),
        "own": sorted(study.own),
        "styles": [[name, *style] for name, style in styles(variants["candidate"]).items()],
        "platforms": [[name, platform.label] for name, platform in study.platforms.items()],
        "workloads": WORKLOADS,
        "use_cases": [*USE_CASES, "use-cases"],
        "metrics": {name: metric.label for name, metric in METRICS.items()},
        "quantities": {
            name: {"column": column, "higher": higher, "basis": basis, "ratio": RATIOS.get(column)}
            for name, (column, higher, basis) in QUANTITIES.items()
        },
        "units": {unit: wording.area_unit(unit) for unit in AREA_FIELDS},
        "labels": {unit: {column: wording.label(column, unit) for column in columns} | _LABELS for unit in AREA_FIELDS},
        "decimals": {name: form[2] for name, form in wording.COLUMNS.items()} | {"ad_mbps": 1, "ct_mbps": 1},
        "signs": {"over": STAR, "derived": DERIVED, "estimated": ESTIMATED},
        "reasons": {"nothing_fits": NOTHING_FITS, "other_protection": OTHER_PROTECTION},
        "notes": {"ad+pt-published": PUBLISHED_DEFINITION},
        "noise": dict.fromkeys(QUANTITIES, NOISE) | {name: metric.noise for name, metric in METRICS.items()},
    }


def platform_facts(study: StudyData, name: str | None, more_columns: tuple[str, ...] = ()) -> dict[str, Any]:
    """The choices that a platform offers, and what the study says of each design on it."""
    designs = Designs.on(study, name)
    built = designs.built["variant"].astype(bool)
    levels = {level.casefold(): level for level in sorted(designs.variants["protection"][built])}
    units = [unit for unit in AREA_FIELDS if not np.isnan(designs.built[unit]).all()]
    shown = {
        column: values
        for column, values in attributes(designs).items()
        if column in ("hash", *more_columns) or (column in FIELDS and column not in _UNSHOWN)
    }
    notes = designs.variants["derived"] + " " + designs.built["derived"]
    return {
        "units": list(dict.fromkeys([designs.platform.area, *units])),
        "protections": ["none", *(level for folded, level in levels.items() if folded not in ("", "none"))],
        "attributes": shown,
        "derived": {column: np.where(derived_flags(notes, column), DERIVED, "") for column in shown},
    }


def answers(study: StudyData, case: Case) -> dict[str, Any]:
    """For each metric, every design's results and their order, before any area limit applies."""
    settled = settle(study, case)
    case = replace(case, area_limit=math.inf, strict=False, relative_to=None, area_unit=settled.area_unit)
    has_power = (study.power["platform"] == settled.platform).any()
    metrics = [
        name
        for name, metric in METRICS.items()
        if name == settled.metric
        or (not metric.needs_power or has_power)
        and (name != "energy-per-day" or case.messages_per_day)
    ]
    return {
        "platform": settled.platform,
        "workload": settled.workload,
        "metric": settled.metric,
        "area_unit": settled.area_unit,
        "area_limit": None if settled.limit == math.inf else settled.limit,
        "metrics": {name: _answer(study, settle(study, replace(case, metric=name))) for name in metrics},
    }


def _answer(study: StudyData, case: Case) -> dict[str, Any]:
    # Metrics differ only in who is left out, except that energy and power run at the power run's clock.
    operating = replace(case, metric="energy" if case.goal.needs_power else "throughput", where=())
    results, columns = study.remember(("explorer", operating), lambda: _columns(study, operating))
    reason = reasons(Designs.on(study, case.platform), case, results)
    ranked_by = {name: results[name] for name in (case.goal.column, "area", "variant")} | {"reason": reason}
    # The interface adds the limit and the conditions to the title.
    conditions = "".join(f", {text}" for text in study.settings.where)
    return {
        "title": wording.describe(study, replace(case, where=())).removesuffix(conditions),
        "per_block": case.size == LONG and not case.mix,
        "columns": columns,
        "reason": reason,
        "order": best_first({n: pd.Series(v, dtype=v.dtype, copy=False) for n, v in ranked_by.items()}, case.goal),
    }


def _columns(study: StudyData, case: Case) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """The model's columns, and those that the interface gets."""
    results = _results(study, case)
    notes = Designs.on(study, case.platform).built["derived"]
    columns = {name: values for name, values in results.items() if name not in ("variant", "candidate", "reason")}
    columns["area_basis"] = BASIS[derived_flags(notes, case.area_unit or "")]
    columns.setdefault("throughput_per_area_basis", results["throughput_basis"])
    columns.setdefault("total_mw_basis", results["power_basis"])
    columns["fmax_basis"] = BASIS[derived_flags(notes, "fmax_mhz")]
    # AD-only throughput has no meaning for a case with an AD size of its own.
    if not any(share.ad_size is not None for share in case.shares):
        for workload in ("ad", "ct"):
            side = _results(study, replace(case, workload=workload))
            valid = [not reason or reason.startswith("filtered") for reason in side["reason"]]
            columns[f"{workload}_mbps"] = np.where(valid, side["throughput_mbps"], np.nan)
            columns[f"{workload}_mbps_basis"] = side["throughput_basis"]
    return results, columns


def _results(study: StudyData, case: Case) -> dict[str, np.ndarray]:
    return study.remember(
        ("arrays", case), lambda: {str(name): np.asarray(c) for name, c in evaluate(study, case).items()}
    )
