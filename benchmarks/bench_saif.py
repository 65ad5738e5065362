"""Reading a 200 MB SAIF file, against a bare Python loop that splits its lines."""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

MEGABYTES = 200
DURATION = 2_000_000_000
LAYOUTS = {
    "one line per net": "      (n{0}\\[{1}\\] (T0 {2}) (T1 {3}) (TX 0) (TZ 0) (TB 0) (TC {4}))\n",
    "four lines per net": "      (n{0}\\[{1}\\]\n        (T0 {2}) (T1 {3}) (TX 0)\n        (TC {4}) (IG 3)\n      )\n",
}
BARE = "for line in open(path): line.split()"
READ = "assert inspect_file(path)['toggles'] == toggles"
TIMED = """
import resource, sys, time
from lwcbench.importers.run import inspect_file
path, toggles, times = sys.argv[1], int(sys.argv[2]), []
for _ in range(3):
    start = time.process_time()
    {}
    times.append(time.process_time() - start)
print(min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
"""


def write_saif(path: Path, layout: str) -> int:
    """Return the toggles written. No net is a clock, so the search for one runs to the end."""
    draw = random.Random(0).randrange
    nets = [(n // 32, n % 32, low := draw(DURATION), DURATION - low, draw(50_000)) for n in range(20_000)]
    instance = f"  (INSTANCE part\n    (NET\n{''.join(layout.format(*net) for net in nets)}    )\n  )\n"
    repeats = MEGABYTES * 10**6 // len(instance) + 1
    with open(path, "w") as file:
        file.write(f"(SAIFILE\n(TIMESCALE 1 ps)\n(DURATION {DURATION})\n(INSTANCE top\n")
        file.writelines([instance] * repeats + [")\n)\n"])
    return repeats * sum(net[-1] for net in nets)


def timed(statement: str, path: Path, toggles: int) -> list[float]:
    command = [sys.executable, "-c", TIMED.format(statement), str(path), str(toggles)]
    return [float(word) for word in subprocess.check_output(command).split()]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.saif")
        for name, layout in LAYOUTS.items():
            toggles = write_saif(path, layout)
            (bare, _), (read, peak) = (timed(statement, path, toggles) for statement in (BARE, READ))
            print(
                f"SAIF, {MEGABYTES} MB, {name}: {read:.2f} s, {read / bare:.2f} times a loop that "
                f"splits its lines ({bare:.2f} s); peak {peak:.0f} MB"
            )


if __name__ == "__main__":
    main()
