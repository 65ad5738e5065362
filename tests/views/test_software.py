import math
import re
import shlex
import shutil
from pathlib import Path

import pytest

import lwcbench
from lwcbench.model import software as model
from lwcbench.views import software, software_findings, software_hardware, software_tables

ROOT = Path(__file__).parents[2]
ODD = "<b>a_b&c%$"
# Candidate, construction, code bytes, fixed cost and cost per byte. AD costs half as much.
BUILDS = {
    "base/slow": ("Base", "block cipher", 900, 400, 20),
    "base/fast": ("Base", "block cipher", 5000, 400, 10),
    ODD: ("Ascon", "sponge", 3000, 2000, 2),
    "small": ("Xoodyak", "stream cipher", 500, 10, 30),
}
SIZES = (0, 64, 128, 1024)


def study_of(write_study, column="cycles", extra=""):
    timing = [
        f"{name},{operation},{ad},{size},{factor * (fixed + cost * (size + ad / 2))}"
        for name, (*_, fixed, cost) in BUILDS.items()
        for operation, factor in (("encrypt", 1), ("decrypt", 2))
        for ad in SIZES
        for size in SIZES
    ]
    variants = [f"{name},{build[0]},{build[1]}" for name, build in BUILDS.items()]
    built = [f"{name},p,{build[2]}" for name, build in BUILDS.items()]
    folder = write_study(
        toml='baseline = "base/slow"\n[platforms.p]\nkind = "cpu"',
        variants="\n".join(["variant,candidate,construction", *variants]),
        implementations="\n".join(["variant,platform,code_bytes", *built]),
        timing="\n".join([f"variant,operation,ad_bytes,msg_bytes,{column}", *timing, extra]),
    )
    return lwcbench.load(folder)


@pytest.fixture(scope="module", params=["cycles", "time_us"])
def study(request, write_study):
    return study_of(write_study, request.param)


def test_curves_show_each_ciphers_best_build_and_highlight_the_baselines(study):
    figure = software.best_by_length(study, "p", "pt")
    assert [(s.label, s.highlight) for s in figure.chart.series] == [
        (ODD, False),
        ("base/fast", True),
        ("small", False),
    ]
    assert figure.chart.series[0].y == [2000 / size + 2 for size in SIZES[1:]]
    assert ("µs" in figure.chart.y.label) == bool(study.timing["cycles"].isna().all())
    assert "&lt;b&gt;a_b&amp;c%$" in figure.to_svg()
    assert [s.label for s in software.construction_by_length(study, "p", "sponge").chart.series] == [ODD, "base/fast"]
    assert [s.label for s in software.builds_by_length(study, "p", "Base").chart.series] == ["base/fast", "base/slow"]


def test_settings_count_the_ad_and_mark_estimates(study):
    ssh = software.protocol_setting(study, "p", "SSH").chart
    assert ssh.rows[0] == "small‡" and ssh.groups["SSH"][0] == pytest.approx((10 + 30 * 3.5) / 6)
    assert list(software.use_case_bars(study, "p").chart.groups) == ["1 B", "16 B", "557 B", "1,500 B", "16,000 B"]


def test_the_surface_has_the_message_along_x(study):
    figure = software.surface(study, "p", "small")
    values = figure.chart.values
    assert math.isnan(values[0][0]) and (values[1][0], values[0][1]) == (30 + 10 / 64, 15 + 10 / 64)
    assert "Message [bytes]" in figure.to_svg()


def test_the_fit_recovers_the_costs(study):
    row = software_tables.fitted_costs(study, "p").frame.set_index("variant").loc[ODD]
    assert row.tolist() == pytest.approx([2000, 2, 4, 1, 1000, 0], abs=1e-6)


def test_a_stray_timing_is_pointed_out(write_study):
    study = study_of(write_study, extra="small,encrypt,0,2048,900000")
    assert software_tables.irregular_builds(study, "p").frame["variant"].tolist() == ["small"]


def test_a_code_limit_changes_the_build_and_drops_what_does_not_fit(study):
    table = software_tables.ranks_by_code_limit(study, "p").frame.set_index("candidate")
    assert table["1,024 bytes"].to_dict() == {"Ascon": "", "Base": "1 (20.0)", "Xoodyak": "2 (30.0)"}
    assert table["no_limit"].to_dict() == {"Ascon": "1 (2.0)", "Base": "2 (10.0)", "Xoodyak": "3 (30.0)"}


def test_findings_are_computed(study):
    assert "5.00 times the speed of the baseline, base/fast" in software_findings.leader(study, "p", "pt")
    assert "from 2.00" in software_findings.decryption(study, "p")
    assert software_findings.leader(study, "p", "hash") == ""


def test_fpga_ranks_are_those_of_the_hardware_study(study, lwc):
    table = software_hardware.software_and_fpga(study, "p").frame
    expected = [name for name in lwc.rank()["candidate"] if name in ("Ascon", "Xoodyak")]
    assert table["candidate"].tolist() == ["Ascon", "Xoodyak"]
    assert table.sort_values("fpga_rank")["candidate"].tolist() == expected
    assert model.processors(lwc) == []


def test_the_example_is_small_and_records_its_machine():
    example = lwcbench.load("software-example")
    assert sum(path.stat().st_size for path in example.folder.iterdir()) < 300_000
    assert all({"processor", "timer"} <= set(platform.machine) for platform in example.platforms.values())
    assert software_tables.noise(example, "cpu").frame["timings"].sum() == (example.timing["platform"] == "cpu").sum()
    assert "Spearman" in software_hardware.agreement(example, "cpu")


def test_the_manuals_commands(tmp_path, monkeypatch, command):
    pytest.importorskip("cryptography")
    monkeypatch.chdir(tmp_path)
    (source := tmp_path / "crypto_aead/toy/ref").mkdir(parents=True)
    shutil.copy(ROOT / "tests/measure/toy.c", source)
    macros = ["CRYPTO_KEYBYTES 16", "CRYPTO_NPUBBYTES 12", "ROUNDS 1", "FAULT", "VERDICT -(sum != given)"]
    (source / "api.h").write_text("".join(f"#define {macro}\n" for macro in macros))
    for kind, column in (("aead", "enc(0:16)"), ("hash", "h(16)")):
        text = f"submission,variant,primary,implementation,config,flash,{column}\ntoy,toy1,yes,ref,o2,900,800\n"
        (tmp_path / f"mkrzero-{kind}-summary.csv").write_text(text)
    (tmp_path / "data").write_text("20190811 h amd64 20190901 crypto_aead toy encrypt_cycles 16 100 100 90\n")
    for line in re.findall(r"^lwcbench (.*)", (ROOT / "docs/software.md").read_text("utf-8"), re.MULTILINE):
        words = shlex.split(line)
        brief = ["--seconds", 0.3, "--step", 1024, *["--only", "*GCM*"] * (len(words) == 2)]
        outcome = command(*words, *brief * (words[0] == "measure"))
        assert outcome.status == 0, (line, outcome.err)
    assert "The TLS setting" in (tmp_path / "reports/mine/index.html").read_text("utf-8")
