"""Ratios of one design to another: to a baseline, or to each design's parent."""

import numpy as np
import pandas as pd

from lwcbench.errors import InputError, choose
from lwcbench.model.designs import take
from lwcbench.model.reasons import OTHER_PROTECTION

RATIOS = {
    "throughput_mbps": "relative_throughput",
    "area": "relative_area",
    "throughput_per_area": "relative_throughput_per_area",
    "fmax_mhz": "relative_fmax",
    "cycles_per_byte": "relative_cycles_per_byte",
    "energy_pj_per_bit": "relative_energy",
    "total_mw": "relative_power",
    "energy_j_per_day": "relative_energy_per_day",
}
_MARKS = ("throughput_basis", "power_basis", "caveat", "power_caveat")


def compare(results: pd.DataFrame, references: np.ndarray) -> pd.DataFrame:
    """Add each design's values divided by those of the design that `references` names for it."""
    row = pd.Index(results["variant"]).get_indexer(references)
    ratios = {
        name: results[column].to_numpy() / take(results[column].to_numpy(), row)
        for column, name in RATIOS.items()
        if column in results
    }
    # A ratio is no more certain than the design it is taken against.
    marks = {f"reference_{basis}": take(np.asarray(results[basis]), row) for basis in _MARKS}
    return results.assign(reference=references, **ratios, **marks)


def relative_to(results: pd.DataFrame, baseline: str) -> pd.DataFrame:
    name = choose("variant", baseline, results["variant"])
    row = results[results["variant"] == name].iloc[0]
    if row["reason"] and not row["reason"].startswith(("filtered", OTHER_PROTECTION)):
        raise InputError(f"--relative-to {name}: {row['reason']}")
    return compare(results, np.full(len(results), name, dtype=object))
