"""The exact clocks at which an energy ranking changes.

At a clock f, energy per bit is a/f + b: static power gives a, dynamic power b.
So two designs cross once at most, at f = (a1 - a2) / (b2 - b1).
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.audit.thresholds import LISTED, moves
from lwcbench.errors import InputError
from lwcbench.model.case import Case
from lwcbench.model.evaluate import evaluate, settle
from lwcbench.model.ranking import best_first, field, rank, representatives, tied
from lwcbench.study.data import StudyData

LOWEST_MHZ = 0.1
_JUST_ABOVE = 1 + 1e-9


def intervals(study: StudyData, case: Case, low: float = LOWEST_MHZ, high: float = np.inf) -> pd.DataFrame:
    """One row per range of clocks with the same ranked list, up to the highest Fmax.

    With more than LISTED candidates, only those that lead at the power runs' clock take part.
    """
    if not 0 < low < high:
        raise InputError(f"the range of clocks must start above zero and below its end, not at {low:g}")
    rows: list[list] = []
    old: dict[str, int] = {}
    for start, end, variants, candidates in _rankings(study, case, low, high):
        ranking, new = "; ".join(variants), {name: place for place, name in enumerate(candidates, start=1)}
        if rows and rows[-1][4] == ranking:
            rows[-1][1] = end
            continue
        entering = [name for name in variants if rows and name not in rows[-1][4].split("; ")]
        rows.append([start, end, "; ".join(entering), moves(old, new) if rows else "", ranking, new])
        old = new
    return pd.DataFrame(rows, columns=["from_mhz", "to_mhz", "enters", "moves", "ranking", "places"])


def _rankings(study: StudyData, case: Case, low: float, high: float) -> Iterator[tuple[float, float, list, list]]:
    case = settle(study, replace(case, metric="energy", clock=None, rate=None))
    usual = evaluate(study, case)
    slow, slower = (evaluate(study, replace(case, clock=clock)) for clock in (low, low / 2))
    leading = rank(study, case)["candidate"].head(LISTED)
    if usual["candidate"].nunique() > LISTED:
        slow = slow.assign(reason=slow["reason"].where(slow["candidate"].isin(leading), "not leading"))
    rivals = field(slow, best_first(slow, case.goal))
    variant, candidate, energy, fmax = (
        np.asarray(slow[name])[rivals.rows] for name in ("variant", "candidate", "energy_pj_per_bit", "fmax_mhz")
    )
    a = (slower["energy_pj_per_bit"].to_numpy()[rivals.rows] - energy) * low
    a, b = tied(a, case.goal), tied(energy - a / low, case.goal)
    fmax = np.where(np.isnan(fmax), usual["power_clock_mhz"].to_numpy()[rivals.rows], fmax)
    clock = low
    while clock < high and (alive := np.flatnonzero(fmax > clock)).size:
        order = alive[np.argsort((a / (clock * _JUST_ABOVE) + b)[alive], kind="stable")]
        chosen = order[representatives(rivals.candidate[order], rivals.area[order], case.limit, case.strict)]
        if not chosen.size:
            return
        holder = np.full(len(a), chosen[0])
        holder[rivals.candidate[chosen]] = chosen
        # Only a neighbour in the ranking, or a design of the same candidate, can be the next to cross.
        one, other = np.append(chosen[:-1], holder[rivals.candidate[alive]]), np.append(chosen[1:], alive)
        distinct = np.abs(b[other] - b[one]) > 1e-9 * np.abs(b[one])
        crossings = (a[one] - a[other])[distinct] / (b[other] - b[one])[distinct]
        end = min(high, fmax[chosen].min(), crossings[crossings > clock * _JUST_ABOVE].min(initial=np.inf))
        yield clock, end, variant[chosen].tolist(), candidate[chosen].tolist()
        clock = end
