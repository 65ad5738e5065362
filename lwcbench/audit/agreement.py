"""Whether rankings agree with each other, and whether metrics go together."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd

from lwcbench.model import survey
from lwcbench.model.case import LONG, METRICS, Case
from lwcbench.model.ranking import winners
from lwcbench.study.data import StudyData

FEWEST_POINTS = 3


def alternatives(study: StudyData, case: Case) -> dict[str, dict[str, Case]]:
    """The case on every platform, at every size and under every metric, each under a short name."""
    sizes = survey.power_sizes(study, study.platform(case.platform).name) if case.goal.needs_power else []
    metrics = ("throughput", "throughput-per-area", "area", "energy", "power")
    groups = {
        "platforms": {
            platform.label: replace(case, platform=name, area_limit=None, area_unit=None)
            for name, platform in study.platforms.items()
        },
        "sizes": {
            "long" if size == LONG else f"{size:,} B": replace(case, size=size, mix=())
            for size in sizes or (LONG, *survey.sizes(study))
            if size != LONG or (case.ad_size is None and not case.messages_per_day)
        },
        "metrics": {METRICS[name].label: replace(case, metric=name) for name in metrics},
    }
    usable = {key: {n: c for n, c in cases.items() if survey.has_results(study, c)} for key, cases in groups.items()}
    return {key: cases for key, cases in usable.items() if len(cases) > 1}


def ranks(study: StudyData, cases: Mapping[str, Case]) -> pd.DataFrame:
    """Each candidate's rank (a row) in each case (a column)."""
    tables = {name: winners(study, case) for name, case in cases.items()}
    columns = {name: table.set_index("candidate")["rank"].astype(float) for name, table in tables.items()}
    return pd.concat(columns, axis=1, sort=False)


def agreement(study: StudyData, case: Case) -> pd.DataFrame:
    """Kendall's tau between each two rankings of a group, over the candidates that both have."""
    from scipy.stats import kendalltau

    rows = []
    for group, cases in alternatives(study, case).items():
        table = ranks(study, cases)
        for one, other in combinations(table, 2):
            both = table[[one, other]].to_numpy()
            both = both[~np.isnan(both).any(axis=1)]
            if len(both) >= FEWEST_POINTS:
                rows.append((group, one, other, len(both), kendalltau(*both.T).statistic))
    return pd.DataFrame(rows, columns=["between", "one", "other", "candidates", "tau"])


def correlations(study: StudyData, case: Case) -> pd.DataFrame:
    """Spearman's rho of energy and power with speed and area, over the designs of an energy ranking."""
    from scipy.stats import spearmanr

    table = winners(study, replace(case, metric="energy"))
    rows = []
    for one, other in product(("energy", "power"), ("throughput", "throughput-per-area", "area")):
        both = table[[METRICS[one].column, METRICS[other].column]].dropna()
        if len(both) >= FEWEST_POINTS and (both.nunique() > 1).all():
            rho, p_value = spearmanr(both.to_numpy())
            rows.append((METRICS[one].label, METRICS[other].label, len(both), rho, p_value))
    return pd.DataFrame(rows, columns=["one", "other", "designs", "rho", "p_value"])
