"""Monte Carlo: how a ranking moves when Fmax, area and power are only known within a tolerance."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from lwcbench.errors import InputError
from lwcbench.model import power
from lwcbench.model.case import Case
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.model.ranking import best_first, field, representatives, tied, winners
from lwcbench.study.data import StudyData
from lwcbench.study.settings import Robustness, checked

# Neighbours are too close to call if they keep their order in fewer draws than this.
CONFIDENCE = 0.95
MAX_CANDIDATES = 3000
MAX_DRAWN_VALUES = 500_000_000
_CHUNK_VALUES = 200_000


class Outcome(NamedTuple):
    summary: pd.DataFrame
    # One row per candidate, one column per rank; what is missing from 1 is the chance of not being ranked.
    probabilities: pd.DataFrame


def simulate(study: StudyData, case: Case, assumed: Robustness) -> Outcome:
    """Draw each design's three factors uniformly and independently, and rank anew for every draw."""
    case = settle(study, case)
    return study.remember(("robustness", case, assumed), lambda: _simulate(study, case, assumed))


def _simulate(study: StudyData, case: Case, assumed: Robustness) -> Outcome:
    tolerances = np.array([assumed.fmax_tolerance, assumed.area_tolerance, assumed.power_tolerance])
    designs = _contenders(study, case, tolerances)
    candidate, names = pd.factorize(designs["candidate"])
    if len(names) > MAX_CANDIDATES or len(candidate) * assumed.draws > MAX_DRAWN_VALUES:
        raise InputError(
            f"{assumed.draws:,} draws of {len(candidate):,} designs and {len(names):,} candidates are too many; "
            "use fewer --draws, or narrow the designs with --where"
        )
    nominal = winners(study, case).set_index("candidate")
    listed = pd.Index([*nominal.index, *(name for name in names if name not in nominal.index)])
    candidate, count = listed.get_indexer(names)[candidate], len(listed)
    tally, ahead = np.zeros((count, count + 1)), np.zeros(count)
    wins = np.zeros(len(candidate))
    generator = np.random.default_rng(assumed.seed)
    chunk = max(1, _CHUNK_VALUES // max(len(candidate), 1))
    for done in range(0, assumed.draws if count else 0, chunk):
        draws = min(chunk, assumed.draws - done)
        factors = 1 + tolerances[:, None, None] * generator.uniform(-1, 1, (3, draws, len(candidate)))
        cost, area = _perturbed(designs, case, *factors)
        order = np.argsort(cost, axis=1, kind="stable")
        cost, area = (np.take_along_axis(values, order, axis=1) for values in (cost, area))
        out = np.isinf(cost)
        chosen = representatives(candidate[order], np.where(out, np.nan, area), case.limit, case.strict) & ~out
        place = np.full((draws, count), count)
        place[np.nonzero(chosen)[0], candidate[order[chosen]]] = chosen.cumsum(axis=1)[chosen] - 1
        tally += np.bincount((place + np.arange(count) * (count + 1)).ravel(), minlength=tally.size).reshape(
            tally.shape
        )
        ahead[:-1] += (place[:, :-1] < place[:, 1:]).sum(axis=0)
        wins += np.bincount(order[chosen], minlength=len(wins))
    shares = pd.DataFrame(tally[:, :count] / assumed.draws, listed.rename("candidate"), np.arange(1, count + 1))
    nominal = nominal.reindex(listed)
    ahead = np.where(np.arange(count) < nominal["rank"].count() - 1, ahead / assumed.draws, np.nan)

    def quantile(share: float) -> np.ndarray:
        place = (tally.cumsum(axis=1) < share * assumed.draws).sum(axis=1) + 1
        return np.where(place > count, np.nan, place)

    summary = pd.DataFrame(
        {
            "rank": nominal["rank"].array,
            "candidate": listed,
            "variant": nominal["variant"].fillna("").to_numpy(),
            "over_limit": nominal["over_limit"].eq(True).to_numpy(),
            "rank_from": quantile(0.025),
            "rank_to": quantile(0.975),
            "p_same_rank": np.where(nominal["rank"].notna(), np.diagonal(shares), np.nan),
            "p_same_design": (
                pd.Series(wins, designs["variant"]).reindex(nominal["variant"]) / assumed.draws
            ).to_numpy(),
            f"p_top_{assumed.top}": shares.iloc[:, : assumed.top].sum(axis=1).to_numpy(),
            "p_ahead_of_next": ahead,
            "too_close": ahead < CONFIDENCE,
        }
    )
    return Outcome(summary, shares)


def _contenders(study: StudyData, case: Case, tolerances: np.ndarray) -> dict[str, np.ndarray]:
    """The designs that some draw could choose, best first."""
    results = evaluate(study, case)
    if not _runs_at_fmax(case):
        # A design just short of the clock needed reaches it in some draws.
        built = study.implementations
        faster = study.with_tables(implementations=built.assign(fmax_mhz=built["fmax_mhz"] * (1 + tolerances[0])))
        results = evaluate(faster, case).assign(fmax_mhz=results["fmax_mhz"])
    rivals = field(results, best_first(results, case.goal))
    designs = {str(name): np.asarray(column)[rivals.rows] for name, column in results.items()} | {"area": rivals.area}
    # True ties get the very same value, so that without noise the order is the ranking's.
    designs[case.goal.column] = tied(designs[case.goal.column], case.goal)
    corners = np.array(list(product(*([1 - t, 1 + t] for t in tolerances))))
    cost, area = _perturbed(designs, case, *corners.T[:, :, None])
    certain = np.full(len(rivals.rows), np.inf)
    np.minimum.at(certain, rivals.candidate, np.where(area.max(axis=0) <= case.limit, cost.max(axis=0), np.inf))
    possible = cost.min(axis=0) <= certain[rivals.candidate]
    return {name: values[possible] for name, values in designs.items()}


def _runs_at_fmax(case: Case) -> bool:
    return case.clock == np.inf or not (case.clock or case.rate or case.goal.needs_power)


def _perturbed(
    designs: dict[str, np.ndarray], case: Case, fmax: np.ndarray, area: np.ndarray, watts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each design's cost (lower is better; infinite if it misses the clock) and area, under the factors."""
    speed = fmax if _runs_at_fmax(case) else np.ones_like(fmax)
    if case.goal.needs_power:
        clock, total = designs["clock_mhz"], designs["total_mw"]
        watts = watts * power.at_clock(total, designs["static_mw"], clock, clock * speed) / total
    factor = {
        "throughput": speed,
        "throughput-per-area": speed / area,
        "area": area,
        "energy": watts / speed,
        "power": watts,
        # Software has no Fmax; its tolerance stands for the noise of the timing.
        "cycles-per-byte": 1 / fmax,
    }.get(case.metric or "")
    if factor is None:
        draw = power.Draw(designs["total_mw"] * watts, designs["static_mw"], designs["area"], designs["caveat"])
        busy_us = designs["cycles"] / (designs["clock_mhz"] * speed)
        value = power.per_day(draw, busy_us, case.messages_per_day or 0, case.idle_mw or 0)[0]
    else:
        value = designs[case.goal.column] * factor
    misses = np.isnan(value) | (designs["clock_mhz"] * speed > designs["fmax_mhz"] * fmax * (1 + 1e-12))
    return np.where(misses, np.inf, -value if case.goal.higher_is_better else value), designs["area"] * area


def assuming(study: StudyData, **changes: object) -> Robustness:
    """The study's assumptions with some of them changed, checked like those of study.toml."""
    given = {name: value for name, value in changes.items() if value is not None}
    return replace(study.settings.robustness, **checked({"robustness": given}, "option")["robustness"])
