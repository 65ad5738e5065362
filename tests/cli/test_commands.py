import csv
import io
import json
import subprocess
import sys

import pytest

from lwcbench.cli.main import COMMANDS


def test_rank_prints_a_table_with_its_conditions(command):
    assert command("rank", "--where", "candidate=Ascon|SCHWAEMM", "--size", 64).out.splitlines()[:4] == [
        "Ranking by throughput: Xilinx Artix-7, PT, 64 bytes, up to 2,520 LUTs, candidate=Ascon|SCHWAEMM",
        "Rank  Variant       Candidate  Throughput [Mbit/s]  Area [LUTs]  Fmax [MHz]  Cycles",
        "   1  Ascon_GMU-v1  Ascon                  2,099.2        2,410         246      60",
        "  2*  SCHWAEMM-v1   SCHWAEMM                 386.1       3,071*         135     179",
    ]


def test_csv_and_json_are_unrounded(command):
    rows = json.loads(command("rank", "--format", "json").out)
    assert [row["throughput_mbps"] for row in rows[:3]] == [9536, 6297.6, 192 * 199 / 7]
    outcome = command("rank", "--all", "--format", "csv")
    table = list(csv.DictReader(io.StringIO(outcome.out)))
    assert (len(table), table[2]["rank"], table[2]["over_limit"]) == (107, "", "False")
    assert "Left out" in outcome.err


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("rank --set platforms.artix7.area_limit=2000", "Xoodyak_GMU2-v1"),
        ("rank --format markdown", r"| 1 | Subterranean\_GMU-v1 |"),
        ("rank --format latex", r"\toprule"),
        ("rank --left-out --size 16", "AESGCM-v1"),
        ("rank --pareto throughput,area --all", "Pareto"),
        ("rank --leaders --platform ecp5 --workload ad", "Xoodyak_GMU2-v1"),
        ("rank --unrolling --where package=8b", "GIFT-COFB_GMU-v6"),
        ("rank --mix use-cases", "‡ estimate"),
        ("rank caesar-pipelining --parents --overhead 0.1", "1.82"),
        ("rank caesar-pipelining --stages 2 --split 0.6", "SCREAM-basic"),
        ("audit thresholds --show candidates --range 2000 3000", "from 2,000 to 3,000"),
        ("audit thresholds --show clocks --range 1 10", "From [MHz]"),
        ("audit robustness --draws 50 --top 5", "assumptions, not measurements"),
        ("audit robustness --draws 50 --show probabilities --format csv", "rank_28"),
        ("audit robustness --show correlations", "rho"),
        ("audit published --show energy-model", "28.9"),
        ("audit published caesar-pipelining --show claims", "1.72"),
        ("audit data --format json", '"expected": 73'),
        ("diff lwc-round2 lwc-round2", "No differences."),
    ],
)
def test_commands(command, words, expected):
    outcome = command(*words.split())
    assert outcome.status == 0 and expected in outcome.out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("rnak", "did you mean 'rank'"),
        ("rank lwc-round3", "did you mean 'lwc-round2'"),
        ("rank --platform artix", "did you mean 'artix7'"),
        ("rank --set platforms.artix7.limit=3", "did you mean 'platforms.artix7.area_limit'"),
        ("rank --pareto area", "two or more"),
        ("audit data --size 16", "no CASE options"),
        ("audit robustness --power-tolerance 15", "from 0 to 0.9"),
        ("audit published software-example", "nothing to check"),
        ("report --only enrgy", "did you mean 'energy'"),
    ],
)
def test_bad_input_exits_with_2(command, words, message):
    outcome = command(*words.split())
    assert outcome.status == 2 and message in outcome.err


@pytest.mark.parametrize("words", ["--help", *(f"{name} --help" for name in COMMANDS)])
def test_help_does_not_wait_for_pandas(words):
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "lwcbench", *words.split()], capture_output=True)
    assert b"usage:" in run.stdout and b"pandas" not in run.stderr
