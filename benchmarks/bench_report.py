"""The report beside baseline.py: cold, unchanged, after one changed value, and on ten times the designs."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import synthetic
from timing import LWCBENCH, once, typical

from lwcbench.study.bundled import DATA, DEFAULT_STUDY

EDITS = {
    "one Fmax": ("implementations.csv", "ACE_UW-v1,artix7,1229,,894,400,200", "ACE_UW-v1,artix7,1229,,894,400,210"),
    "one cycle count": ("timing.csv", "ACE_GMU-v1,encrypt,0,64,260", "ACE_GMU-v1,encrypt,0,64,261"),
    "one power value": ("power.csv", ",75,77.00276,", ",75,79.5,"),
}


def outputs(report: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for kind in ("tables", "figures") for path in (report / kind).iterdir()}


def main() -> None:
    # The baseline's kernel is found by name, through PATH.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        study = Path(shutil.copytree(DATA / DEFAULT_STUDY, scratch / "study"))
        report = (LWCBENCH, "report", study, "--out", scratch / "report")
        baseline = once(sys.executable, Path(__file__).with_name("baseline.py"), study, scratch / "baseline")
        cold = typical(3, *report, "--force")
        print(f"{'baseline.py':34}{baseline.against(baseline)}")
        print(f"{'cold report':34}{cold.against(baseline)}  ({baseline.seconds / cold.seconds:.1f} times faster)")
        print("Against the cold report:")
        print(f"{'nothing changed':34}{typical(5, *report).against(cold)}")
        for name, (file, old, new) in EDITS.items():
            (study / file).write_text((study / file).read_text("utf-8").replace(old, new, 1), "utf-8")
            print(f"{name + ' changed':34}{once(*report).against(cold)}")
        once(*report[:-1], scratch / "fresh")
        print("same tables and figures as cold:", outputs(scratch / "report") == outputs(scratch / "fresh"))
        for name, new_candidates in (("10x designs", False), ("10x designs and candidates", True)):
            large = synthetic.write(scratch / name, 10, new_candidates)
            print(f"{name:34}{once(LWCBENCH, 'report', large, '--out', scratch / f'{name} report').against(cold)}")


if __name__ == "__main__":
    main()
