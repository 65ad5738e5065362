"""How results change with the input size and with the unrolling factor."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lwcbench.model.case import Case
from lwcbench.model.designs import Designs
from lwcbench.model.evaluate import evaluate
from lwcbench.model.filters import attributes
from lwcbench.model.ranking import rank
from lwcbench.study.data import StudyData

SIZE_GRID = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 1536, 4096, 16_384)


def leaders(study: StudyData, case: Case, grid: tuple[int, ...] = SIZE_GRID) -> pd.DataFrame:
    """The ranges of input size over which one design leads.

    A change between two sizes of the grid is located to the byte; a lead that starts and ends
    between the same two is not seen.
    """

    def leader(size: int) -> tuple[str, str]:
        table = rank(study, replace(case, size=size, mix=()))
        first = table[table["rank"].notna()].head(1)
        return (first["variant"].iloc[0], first["candidate"].iloc[0]) if len(first) else ("", "")

    def changes(low: int, high: int) -> list[int]:
        if leader(low) == leader(high):
            return []
        middle = (low + high) // 2
        return [high] if middle == low else changes(low, middle) + changes(middle, high)

    starts = [grid[0], *(size for pair in zip(grid, grid[1:], strict=False) for size in changes(*pair))]
    ends = [*(start - 1 for start in starts[1:]), grid[-1]]
    rows = [(start, end, *leader(start)) for start, end in zip(starts, ends, strict=True)]
    return pd.DataFrame(rows, columns=["from_bytes", "to_bytes", "variant", "candidate"])


def unrolling(study: StudyData, case: Case) -> pd.DataFrame:
    """Designs that differ only in `unroll`. A family shares package, block size and hash support."""
    columns = attributes(Designs.on(study, case.platform))
    results = evaluate(study, replace(case, area_limit=np.inf))
    shared = ["package", "pt_block_bits", "hash", "protection"]
    results = results.assign(**{name: columns[name] for name in [*shared, "unroll"]})
    results = results[(results["reason"] == "") & results["unroll"].notna()].sort_values("unroll", kind="stable")
    families = results.groupby(["candidate", *shared], dropna=False)
    results = results.assign(family=families["variant"].transform("first"))[families["unroll"].transform("nunique") > 1]
    shown = ["family", "package", "variant", "candidate", "unroll", "throughput_mbps", "area", "energy_pj_per_bit"]
    return results.sort_values(["family", "unroll"])[
        [*shown, "throughput_basis", "power_basis", "power_caveat", "caveat"]
    ].reset_index(drop=True)
