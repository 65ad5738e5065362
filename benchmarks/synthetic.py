"""Synthetic studies for timing: seeded, perturbed copies of the bundled designs, as a tool sweep gives.

Their values mean nothing. Usage: python synthetic.py COPIES FOLDER
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from lwcbench.study.bundled import DATA, DEFAULT_STUDY

SCALED = {"luts": 0, "les": 0, "slices": 0, "fmax_mhz": 1}


def write(folder: Path, copies: int, new_candidates: bool = False, seed: int = 1) -> Path:
    """With `new_candidates`, each copy is a cipher of its own instead of another run of the same one."""
    source, generator = DATA / DEFAULT_STUDY, np.random.default_rng(seed)
    folder.mkdir(parents=True)
    for name in ("study.toml", "packages.csv"):
        shutil.copyfile(source / name, folder / name)
    for name in ("variants", "implementations", "timing", "power"):
        rows = pd.read_csv(source / f"{name}.csv")
        suffix = np.repeat(["", *(f"-s{copy}" for copy in range(1, copies))], len(rows))
        rows = pd.concat([rows] * copies, ignore_index=True)
        rows["variant"] += suffix
        if new_candidates and "candidate" in rows:
            rows["candidate"] += suffix
        for column in (column for column in SCALED if column in rows):
            rows[column] = (rows[column] * generator.lognormal(0, 0.15, len(rows))).round(SCALED[column])
        if "total_mw" in rows:
            rows["total_mw"] = (60 + (rows["total_mw"] - 60) * generator.lognormal(0, 0.15, len(rows))).round(2)
        rows.to_csv(folder / f"{name}.csv", index=False, float_format="%.10g")
    return folder


if __name__ == "__main__":
    write(Path(sys.argv[2]), int(sys.argv[1]))
