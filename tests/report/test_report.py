"""Whole reports, built by the command."""

import csv
import json
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest

import lwcbench

ROOT = Path(__file__).parents[2]
NAMES = ["<script>alert(1)</script>", "a_b&c%$x$", "=1+1", "#x", "../x", "NA", "Größe", "_[a]\\input{b}"]


def manifest(report):
    return json.loads((report / "manifest.json").read_text("utf-8"))


def outputs(report):
    return {path.name: path.read_bytes() for kind in ("tables", "figures") for path in (report / kind).iterdir()}


def pdf_text(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True).stdout.decode()


def compile_tables(report, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    body = "\\clearpage\n".join(path.read_text("utf-8") for path in sorted(report.glob("tables/*.tex")))
    preamble = r"\documentclass{article}\usepackage{booktabs,longtable}\begin{document}"
    (folder / "all.tex").write_text(f"{preamble}\n{body}\\end{{document}}", "utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "-no-shell-escape", "all.tex"], cwd=folder, capture_output=True)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
    return pdf_text(folder / "all.pdf")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return lwcbench.build_report(out=tmp_path_factory.mktemp("rapport d'été {x}")).parent


def test_every_table_and_figure_of_the_paper_is_there(report):
    items = manifest(report)["items"]
    expected = [f"Table {n}" for n in range(1, 73)] + [f"Figure {n}" for n in range(2, 130) if n != 34]
    assert sorted(item["paper"] for item in items if item["paper"]) == sorted(expected)
    for item in items:
        suffixes = [Path(path).suffix for path in item["files"] if (report / path).stat().st_size]
        assert suffixes == {"table": [".csv", ".tex"], "figure": [".svg", ".pdf"]}[item["kind"]]


def test_the_papers_disagreements_with_itself_are_in_the_prose(report):
    html = (report / "index.html").read_text("utf-8")
    for computed in [
        "4,526.4 Mbit/s (Subterranean_GMU-v1) under the published definition of AD+PT, and 1st at 9,052.7",
        "Xoodyak is 2nd at 6,569.8 Mbit/s",
        "1 in Table 1, 11 in Table 3, 1 in Table 25",
        "implies 223 cycles against 73 timed",
        "1,247 pJ/bit encrypting and 3,840 pJ/bit decrypting",
        "6 in Section 5.1",
        "for 39 of 87 designs",
        "9 of 25 candidates get another design of least energy, and LOCUS/LOTUS falls from 12th to 21st",
    ]:
        assert computed in html


def test_a_report_tells_nothing_about_this_machine(report):
    for path in report.rglob("*"):
        if path.suffix in (".html", ".json", ".ipynb", ".csv", ".tex", ".svg"):
            text = path.read_text("utf-8")
            assert str(ROOT) not in text and str(report) not in text and sys.prefix not in text, path
    assert socket.gethostname() not in json.dumps(list(manifest(report)["versions"].values()))


def test_executed_notebooks_are_valid(report):
    notebooks = [nbformat.read(path, as_version=4) for path in report.glob("notebooks/*.ipynb")]
    assert len(notebooks) == 9
    for notebook in notebooks:
        nbformat.validate(notebook)


def test_the_pdf_holds_the_findings_and_the_last_table(report):
    text = pdf_text(report / "report.pdf")
    assert text.index("Findings") < text.index("9,536.0") < text.index("Contents") < text.index("Table 72.")
    assert re.search(r"Ascon_GMU-v1 +6,297\.6 +2 +2,410 +246 +5", text)


def test_every_table_compiles_in_latex(report, tmp_path):
    assert "9,536.0" in compile_tables(report, tmp_path)


def test_the_page_works_offline(report, tab):
    tab.goto((report / "index.html").as_uri())
    links = tab.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
    anchors = set(tab.eval_on_selector_all("[id]", "found => found.map(element => '#' + element.id)"))
    assert len(links) > 600
    assert [link for link in links if link not in anchors and not (report / link.replace("%2B", "+")).is_file()] == []
    tab.get_by_role("link", name="Figure 4", exact=True).click()
    tab.wait_for_function("document.querySelector(':target img').naturalWidth > 0")
    assert "Published definition" in tab.inner_text(":target")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_change_reaches_all_that_depends_on_it_and_equals_a_cold_run(report, lwc_copy, tmp_path, command):
    warm, setting = Path(shutil.copytree(report, tmp_path / "warm")), "platforms.artix7.area_limit=2000"
    assert "Nothing changed" in command("report", "--out", warm).err
    for name, old, new in [
        ("implementations", "WAGE-v1,artix7,1150,,760,332,279", "WAGE-v1,artix7,1150,,760,332,300"),
        ("timing", "ACE_GMU-v1,encrypt,0,64,260", "ACE_GMU-v1,encrypt,0,64,261"),
        ("power", ",75,77.00276,", ",75,97,"),
    ]:
        path = lwc_copy / f"{name}.csv"
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    (warm / "figures/throughput-area-cyclone10lp-pt.svg").write_text("damaged")
    for out in (warm, tmp_path / "cold"):
        assert command("report", lwc_copy, "--out", out, "--set", setting).status == 0
    before, after = outputs(report), outputs(warm)
    assert after == outputs(tmp_path / "cold")
    changed = {name for name in before if before[name] != after.get(name)}
    assert {"results-cyclone10lp-pt-64.csv", "energy-per-bit-artix7.tex", "throughput-area-artix7-pt.pdf"} < changed
    assert "resources-artix7.csv" in changed
    assert not {"throughput-area-cyclone10lp-pt.svg", "results-ecp5-pt-long.csv"} & changed
    assert "up to 2,000 LUTs: Subterranean_GMU-v1 (9,536.0 Mbit/s) leads by throughput, ahead of Xoodyak_GMU2-v1" in (
        (warm / "index.html").read_text("utf-8")
    )


def test_names_stay_text_everywhere(write_study, tmp_path, tab):
    rows = list(enumerate(NAMES, 1))
    study = write_study(
        toml='title = "<b>#panic() $</b>"\nextends = "caesar-round2"',
        variants="variant,candidate,pt_block_bits,pt_block_cycles\n"
        + "\n".join(f"{name},{NAMES[n // 5 * 4]},128,{n}" for n, name in rows),
        implementations="variant,platform,luts,fmax_mhz\n" + "\n".join(f"{name},virtex6,{n}00,90" for n, name in rows),
    )
    report = lwcbench.build_report(study, tmp_path / "out").parent
    assert {path.parent.name for path in report.rglob("*.*")} == {"out", "tables", "figures", "notebooks"}
    tab.goto((report / "index.html").as_uri())
    assert tab.inner_text("h1") == "<b>#panic() $</b>" and not tab.query_selector("script")
    svg = "\n".join(ElementTree.parse(report / "figures/throughput-area-virtex6-pt.svg").getroot().itertext())
    table = [
        row[1] for row in csv.reader((report / "tables/rivals-virtex6-pt-long.csv").read_text("utf-8").splitlines())
    ]
    page, pdf = tab.inner_text("main"), pdf_text(report / "report.pdf")
    for name in NAMES:
        assert name in page and name in svg and name in pdf
        assert f"{name} (ours)".replace("=", "'=") in table
    assert "<script>alert(1)</script>" in compile_tables(report, tmp_path)
