import json
import re
import shlex
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from os import environ
from xml.etree import ElementTree

import nbformat
import pytest

import lwcbench
from lwcbench.explore import lab
from lwcbench.explore.notebook import Explorer
from lwcbench.study import bundled

LEADERS = ["Subterranean_GMU-v1", "Xoodyak_GMU2-v1", "Ascon_GMU-v2", "KNOT-v2x2"]


@pytest.fixture
def server(tmp_path, lwc_copy):
    """`lwcbench lab` on a copy of the study, for a user whose own Jupyter set-up would get in the way."""
    config, kernel = tmp_path / "config", tmp_path / "data/kernels/python3"
    for folder in (config, kernel):
        folder.mkdir(parents=True)
    (kernel / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}))
    offline = {
        "extension_manager": "readonly",
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    news = config / "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    news.parent.mkdir(parents=True)
    news.write_text('{"fetchNews": "false"}')
    (config / "jupyter_lab_config.json").write_text(json.dumps({"IdentityProvider": {"token": ""}, "LabApp": offline}))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folders = {"JUPYTER_CONFIG_DIR": config, "JUPYTER_DATA_DIR": tmp_path / "data", "IPYTHONDIR": tmp_path / "ipython"}
    command = ["lab", lwc_copy, "--dir", tmp_path / "mine", "--port", str(port), "--no-browser"]
    log = tmp_path / "log"
    with log.open("w") as out:
        process = subprocess.Popen(
            [sys.executable, "-m", "lwcbench", *command],
            env={**environ, **folders},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
        )
    try:
        deadline = time.monotonic() + 40
        while not (found := re.search(r"http://127\.0\.0\.1:\d+/\S*token=[\w-]{20,}", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield port, found[0]
    finally:
        process.terminate()
        process.wait(60)


def test_the_notebook_in_jupyterlab(server, screen, lwc, lwc_copy, command):
    port, address = server
    without_token = HTTPConnection("127.0.0.1", port)
    without_token.request("GET", "/api/contents")
    assert without_token.getresponse().status == 403

    tab = screen.tab
    tab.set_default_timeout(30_000)
    tab.goto(address)
    tab.wait_for_selector("#jp-main-statusbar :text('| Idle')")
    tab.click(".lm-MenuBar-itemLabel:text-is('Run')")
    tab.click(".lm-Menu-itemLabel:text-is('Run All Cells')")
    tab.wait_for_selector(".designs_mark path")
    screen.set("area_limit", "2000")
    assert screen.ranking()[:4] == LEADERS
    assert {point["status"] for point in screen.points().values()} == {"pareto", "dominated", "excluded"}

    case = {"mix": "64:3,ethernet-mtu:1", "clock": "50", "messages_per_day": "1000", "idle_mw": "0.01"}
    case |= {"reuse_key": True, "where": "hdl=VHDL", "metric": "energy-per-day"}
    for name, value in case.items():
        screen.set(name, value)
    expected = lwc.rank(area_limit=2000, strict=True, **case)["variant"].tolist()
    assert len(expected) > 5 and screen.ranking() == expected

    _, *words = shlex.split(screen.text(".lwc-command"))
    assert words[1] == str(lwc_copy)
    assert screen.saved("CSV") == command(*words, "--format", "csv").out
    assert screen.saved("LaTeX") == command(*words, "--format", "latex").out
    assert "Energy [J/day]‡" in ElementTree.fromstring(screen.saved("SVG")).itertext()
    assert eval(screen.text(".lwc-call").splitlines()[1], {"lwcbench": lwcbench})["variant"].tolist() == expected

    screen.set("clock", "fast")
    assert "--clock must be" in screen.text(".lwc-problem")
    screen.press("Reset")
    assert screen.ranking() == lwc.rank(strict=True)["variant"].tolist()


def test_the_widget_is_driven_from_python(lwc):
    explorer = Explorer("lwc-round2", {"platforms.artix7.area_limit": 2000})
    assert explorer.ranking["variant"].tolist()[:4] == LEADERS
    case = {"mix": {64: 3, 1500: 1}, "area_limit": None, "where": "hash=yes", "all": True}
    explorer.view = case
    assert explorer.ranking.equals(lwc.rank(strict=True, **case))
    with pytest.raises(lwcbench.InputError, match="did you mean 'size'"):
        explorer.view = {"sise": 64}


def test_an_installed_package_works_on_a_copy_and_keeps_edits(tmp_path, monkeypatch):
    assert lab.notebook_folder() == bundled.NOTEBOOKS
    monkeypatch.setattr(bundled, "IN_CHECKOUT", False)
    monkeypatch.chdir(tmp_path)
    copy = lab.notebook_folder() / "explorer.ipynb"
    assert copy.parent.parent == tmp_path
    copy.write_text("my edits")
    lab.notebook_folder()
    assert copy.read_text() == "my edits"
    copy.unlink()
    lab.notebook_folder()
    assert copy.read_bytes() == (bundled.NOTEBOOKS / copy.name).read_bytes()


def test_the_notebook_has_no_outputs_and_one_parameters_cell():
    cells = nbformat.read(bundled.NOTEBOOKS / "explorer.ipynb", 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    assert sum("parameters" in cell.metadata.get("tags", ()) for cell in cells) == 1


@pytest.mark.parametrize("words", [["no-such-study"], ["--port", "70000"]])
def test_bad_input_starts_no_server(command, words):
    status, _, err = command("lab", *words)
    assert status == 2 and words[-1] in err
