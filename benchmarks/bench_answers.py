"""Single answers through the command and Python, on 1, 10 and 1,000 times the bundled designs."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import synthetic
from timing import LWCBENCH, typical

import lwcbench

COMMANDS = {
    "rank": ["rank"],
    "rank, energy at 64 B": ["rank", "--metric", "energy", "--size", "64"],
    "Pareto front of three": ["rank", "--pareto", "throughput,area,energy"],
    "audit thresholds": ["audit", "thresholds"],
    "audit robustness": ["audit", "robustness"],
    "audit data": ["audit", "data"],
}
CALLS: dict[str, Callable[[lwcbench.Study], object]] = {
    "rank": lambda study: study.rank(),
    "Pareto front of three": lambda study: study.pareto("throughput,area,energy"),
    "audit thresholds": lambda study: study.audit.thresholds(),
}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def all_intervals(study: lwcbench.Study) -> None:
    for platform in study.platforms:
        for workload in ("pt", "ad", "ad+pt-published", "hash"):
            for size in ("long", *study.settings.sizes):
                study.audit.thresholds(platform=platform, workload=workload, size=size)


def groupby_draws(study: lwcbench.Study, draws: int) -> None:
    """The plain way to do what `audit robustness` does."""
    designs, generator = study.rank(all=True)[["candidate", "throughput_mbps", "area"]], np.random.default_rng(0)
    for _ in range(draws):
        drawn = designs.assign(
            throughput_mbps=designs["throughput_mbps"] * generator.uniform(0.95, 1.05, len(designs)),
            area=designs["area"] * generator.uniform(0.98, 1.02, len(designs)),
        )
        score = drawn["throughput_mbps"].where(drawn["area"] <= study.platform().area_limit, -drawn["area"])
        drawn.loc[score.groupby(drawn["candidate"]).idxmax(), "throughput_mbps"].rank(ascending=False)


def main() -> None:
    pandas = typical(15, sys.executable, "-c", "import pandas")
    print(f"Against importing pandas:\n{'import pandas':44}{pandas.against(pandas)}")
    print(f"{'lwcbench --help':44}{typical(15, LWCBENCH, '--help').against(pandas)}")
    print(f"{'audit published':44}{typical(3, LWCBENCH, 'audit', 'published').against(pandas)}")
    lwcbench.load().audit.thresholds()
    intervals = seconds(partial(all_intervals, lwcbench.load()))
    print(f"{'Python: intervals of 48 rankings':44}{intervals:7.2f} s {intervals / pandas.seconds:7.3f}x")
    drawn, plain = seconds(lwcbench.load().audit.robustness), seconds(partial(groupby_draws, lwcbench.load(), 10_000))
    print(f"Python: 10,000 draws {drawn:.3f} s; a groupby per draw {plain:.1f} s; {plain / drawn:.0f} times faster")
    with TemporaryDirectory() as scratch:
        for copies in (1, 10, 100, 1000):
            folder = synthetic.write(Path(scratch, str(copies)), copies) if copies > 1 else "lwc-round2"
            print(f"{130 * copies:,} designs")
            for name, words in COMMANDS.items():
                split = 2 if words[0] == "audit" else 1
                cost = typical(9 if copies == 1 else 1, LWCBENCH, *words[:split], folder, *words[split:])
                print(f"  {'command: ' + name:42}{cost.against(pandas)}")
            start = time.perf_counter()
            study = lwcbench.load(folder)
            print(f"  {'Python: load':42}{time.perf_counter() - start:7.3f} s")
            for name, call in CALLS.items():
                print(f"  {'Python: ' + name:42}{seconds(partial(call, study.with_tables())):7.3f} s")


if __name__ == "__main__":
    main()
