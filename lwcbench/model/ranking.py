"""The ranking rule: one design stands for each candidate, and those designs are put in order."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from lwcbench.model.case import Case, Metric
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.study.data import StudyData

NOTHING_FITS = "over the area limit, like every design of its candidate"


class Field(NamedTuple):
    """The designs that compete, best first."""

    rows: np.ndarray
    candidate: np.ndarray
    area: np.ndarray


def levels(values: np.ndarray, goal: Metric) -> np.ndarray:
    """0 for the best value, 1 for the next, and so on. Values that differ only by noise share a level."""
    order = np.argsort(-values if goal.higher_is_better else values, kind="stable")
    ordered = values[order]
    level = np.zeros(len(values), dtype=int)
    level[order[1:]] = np.cumsum(~(np.abs(np.diff(ordered)) <= goal.noise * np.abs(ordered[1:])))
    return level


def tied(values: np.ndarray, goal: Metric) -> np.ndarray:
    """The values, with those that differ only by noise made the very same."""
    level = levels(values, goal)
    return values[np.unique(level, return_index=True)[1]][level]


def best_first(results: pd.DataFrame, goal: Metric) -> np.ndarray:
    """The rows that have a result: by metric, then smaller area, then name."""
    values = results[goal.column].to_numpy()
    rows = np.flatnonzero(~np.asarray(results["reason"]).astype(bool) & ~np.isnan(values))
    rows = rows[np.argsort(np.asarray(results["variant"])[rows], kind="stable")]
    return rows[np.lexsort((results["area"].to_numpy()[rows], levels(values[rows], goal)))]


def field(results: pd.DataFrame, order: np.ndarray) -> Field:
    """Of the rows in `order`, those without a caveat. An unknown area counts as infinite."""
    rows = order[~np.asarray(results["caveat"])[order].astype(bool)]
    area = results["area"].to_numpy()[rows]
    return Field(rows, pd.factorize(np.asarray(results["candidate"])[rows])[0], np.where(np.isnan(area), np.inf, area))


def representatives(candidate: np.ndarray, area: np.ndarray, limit: float, strict: bool = False) -> np.ndarray:
    """Of designs given best first, mark each candidate's best that fits, or else its smallest.

    The last axis runs over designs; any axes before it are separate rankings.
    """
    fits = area <= limit
    order = np.lexsort((np.where(fits, 0, area), candidate), axis=-1)
    grouped = np.take_along_axis(candidate, order, axis=-1)
    chosen = np.zeros(area.shape, dtype=bool)
    np.put_along_axis(chosen, order, np.diff(grouped, axis=-1, prepend=-1) != 0, axis=-1)
    return chosen & fits if strict else chosen


def reigns(rivals: Field, strict: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """For each design, the limits `start <= limit < end` under which it represents its candidate.

    A design reigns from its own area up to that of the smallest better one; start >= end means never.
    """
    smallest_so_far = pd.Series(rivals.area).groupby(rivals.candidate).cummin()
    end = smallest_so_far.groupby(rivals.candidate).shift(fill_value=np.inf).to_numpy()
    fallback = representatives(rivals.candidate, rivals.area, 0) & (not strict)
    return np.where(fallback, 0, rivals.area), end


def ranked(
    results: pd.DataFrame,
    goal: Metric,
    limit: float,
    strict: bool = False,
    every: bool = False,
    also: Collection[str] = (),
) -> pd.DataFrame:
    """The representatives in order, with `rank` and `over_limit`.

    `every` design, or just those named in `also`, is listed in its place without a rank.
    Designs with a caveat follow all the others.
    """
    order = best_first(results, goal)
    rivals = field(results, order)
    rank = np.zeros(len(results), dtype=int)
    chosen = rivals.rows[representatives(rivals.candidate, rivals.area, limit, strict)]
    rank[chosen] = np.arange(1, len(chosen) + 1)
    shown = rivals.rows
    if not every:
        shown = shown[(rank[shown] > 0) | (results["variant"].isin(also).to_numpy()[shown] if also else False)]
    rows = np.concatenate([shown, order[np.asarray(results["caveat"])[order].astype(bool)]])
    table = results.take(rows).reset_index(drop=True)
    del table["reason"]
    table.insert(0, "rank", pd.arrays.IntegerArray(rank[rows], rank[rows] == 0))
    table["over_limit"] = results["area"].to_numpy()[rows] > limit
    return table


def rank(study: StudyData, case: Case, every: bool = False) -> pd.DataFrame:
    """The ranking for a case. A study that extends another always lists its own designs."""
    case = settle(study, case)
    table = study.remember(
        ("rank", case, every),
        lambda: ranked(evaluate(study, case), case.goal, case.limit, case.strict, every, study.own),
    )
    return table.copy(deep=False)


def winners(study: StudyData, case: Case) -> pd.DataFrame:
    """Only the designs that have a rank: each candidate's best, best first."""
    return rank(study, case).dropna(subset="rank")


def left_out(study: StudyData, case: Case) -> pd.DataFrame:
    """The designs that take no part in the ranking, each with the reason."""
    results, table = evaluate(study, case), rank(study, case)
    unranked = ~results["candidate"].isin(table["candidate"][table["rank"].notna()])
    dropped = unranked & (results["reason"] == "") & (results["caveat"] == "")
    results["reason"] = results["reason"].mask(dropped, NOTHING_FITS)
    return results.loc[results["reason"] != "", ["variant", "candidate", "reason"]].reset_index(drop=True)
