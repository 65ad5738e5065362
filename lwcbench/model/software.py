"""Timings on a processor. A cost is in cycles, or in microseconds where the platform has no cycle counts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from lwcbench.model import survey
from lwcbench.model.case import Case
from lwcbench.model.designs import Designs
from lwcbench.model.evaluate import settle
from lwcbench.model.ranking import winners
from lwcbench.study.data import StudyData

OPERATIONS = {"pt": "encrypt", "ct": "decrypt", "hash": "hash"}
# Multiples of this are whole blocks of nearly every cipher, so padding does not bend a fitted line.
WHOLE_BLOCKS = 32


class Line(NamedTuple):
    fixed: float
    per_byte: float
    # The largest distance of a timing from the line, as a share of that timing.
    misfit: float


def processors(study: StudyData) -> list[str]:
    return [name for name in survey.platforms(study) if study.platforms[name].kind == "cpu"]


def counts_cycles(study: StudyData, platform: str) -> bool:
    return settle(study, Case(platform)).metric == "cycles-per-byte"


def per_byte(study: StudyData, platform: str, results: pd.DataFrame) -> pd.Series:
    return results["cycles_per_byte"] if counts_cycles(study, platform) else 8 / results["throughput_mbps"]


def timings(study: StudyData, platform: str, workload: str) -> pd.DataFrame:
    """The measured cost of each variant and size, with a new key for each message."""

    def select() -> pd.DataFrame:
        designs = Designs.on(study, platform)
        runs = designs.timing(OPERATIONS[workload])
        runs = runs.where(~runs["reused"] & designs.built["variant"].astype(bool)[runs["design"]])
        clock = 1 if counts_cycles(study, platform) else designs.clock[runs["design"]]
        size = ["variant", "ad_bytes", "msg_bytes"]
        frame = pd.DataFrame({name: runs[name] for name in size} | {"cost": runs["cycles"] / clock})
        return frame.dropna().drop_duplicates(size).sort_values(size[1:], kind="stable")

    return study.remember(("software timings", platform, workload), select)


def main_case(study: StudyData, platform: str, workload: str) -> Case:
    """Long inputs; or, where too few sizes are known for a slope, the longest one measured."""
    case, rows = Case(platform, workload), timings(study, platform, workload)
    rows = rows[rows["ad_bytes"] + rows["msg_bytes"] > 0]
    if len(winners(study, case)) or rows.empty:
        return case
    longest = rows.loc[rows["msg_bytes"].idxmax()]
    return replace(case, size=longest["msg_bytes"], ad_size=longest["ad_bytes"] or None)


def fit(sizes: np.ndarray, costs: np.ndarray) -> Line:
    """cost = fixed + per_byte x size, with the least squared relative error over whole blocks."""
    whole = (sizes > 0) & (sizes % WHOLE_BLOCKS == 0)
    sizes, costs = sizes[whole], costs[whole]
    if len(sizes) < 2:
        return Line(np.nan, np.nan, np.nan)
    slope, fixed = np.polyfit(sizes, costs, 1, w=1 / costs)
    return Line(fixed, slope, np.abs((fixed + slope * sizes) / costs - 1).max())


def fitted_costs(study: StudyData, platform: str, workload: str) -> pd.DataFrame:
    """A line through the messages without AD, and the slope of one through the AD without a message."""

    def fit_all() -> pd.DataFrame:
        rows = timings(study, platform, workload)
        values, fits = rows[["ad_bytes", "msg_bytes", "cost"]].to_numpy(), []
        for variant, own in rows.groupby("variant").indices.items():
            ad, message, cost = values[own].T
            line = fit(message[ad == 0], cost[ad == 0])
            fits.append((variant, *line, fit(ad[message == 0], cost[message == 0]).per_byte))
        return pd.DataFrame(fits, columns=["variant", *Line._fields, "per_ad_byte"]).dropna(subset="fixed")

    return study.remember(("software fits", platform, workload), fit_all).copy(deep=False)


def grid(study: StudyData, platform: str, variant: str) -> pd.DataFrame:
    """Encryption's cost per byte by message (rows) and AD (columns); empty unless every pair was timed."""
    rows = timings(study, platform, "pt")
    rows = rows[rows["variant"] == variant]
    sizes = rows.loc[rows["ad_bytes"] == rows["msg_bytes"], "msg_bytes"].tolist()
    rows = rows[rows["ad_bytes"].isin(sizes) & rows["msg_bytes"].isin(sizes)]
    if len(sizes) < 3 or len(rows) < len(sizes) ** 2:
        return pd.DataFrame()
    total = rows["ad_bytes"] + rows["msg_bytes"]
    rows = rows.assign(cost=rows["cost"] / total.where(total > 0))
    return rows.pivot(index="msg_bytes", columns="ad_bytes", values="cost")


def shared_ranks(software: pd.DataFrame, hardware: pd.DataFrame) -> pd.DataFrame:
    """Two rankings cut down to the candidates that both have, and numbered again."""
    first, second = (
        table[["candidate", "variant", "over_limit"]].assign(
            key=table["candidate"].str.casefold().str.replace(r"[\s_-]", "", regex=True), rank=table["rank"]
        )
        for table in (software, hardware)
    )
    both = first.drop_duplicates("key").merge(second.drop_duplicates("key"), on="key", suffixes=("", "_hardware"))
    ranks = {name: both[name].rank().astype(int) for name in ("rank", "rank_hardware")}
    return both.assign(**ranks).drop(columns=["key", "candidate_hardware"])
