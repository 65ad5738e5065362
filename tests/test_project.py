"""The manual and the layout say what the code does."""

import ast
import re
import shlex
from pathlib import Path

import pytest

from lwcbench.study.fields import FIELDS
from lwcbench.study.settings import KEYS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# These pages need files or servers set up; the tests of their own features run their commands.
TESTED_ELSEWHERE = {"your-core.md", "importing.md", "exploring.md", "software.md"}
LAYERS = [
    "errors",
    "study",
    "model",
    "output",
    "audit importers measure",
    "views",
    "audit_api",
    "api",
    "explore",
    "report",
    "cli",
]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def test_links_lead_somewhere():
    texts = {page: page.read_text("utf-8") for page in PAGES}
    targets = [page.parent / link for page in PAGES for link in re.findall(r"\]\(([^)#:]+)[#)]", texts[page])]
    assert len(targets) > 20 and [target for target in targets if not target.exists()] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh") and page.name not in TESTED_ELSEWHERE], ids=lambda p: p.name
)
def test_a_pages_commands_and_code_work(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for program, *words in (shlex.split(line, True) for block in blocks(page, "sh") for line in block.splitlines()):
        if program == "make":
            assert f"\n{words[0]}:" in (ROOT / "Makefile").read_text("utf-8")
        else:
            outcome = command(*words)
            assert program == "lwcbench" and outcome.status == 0 and outcome.out, (words, outcome.err)
    for block in blocks(page, "python"):
        exec(block, {})


def test_every_column_and_setting_is_in_the_manual():
    text = (ROOT / "docs/study-format.md").read_text("utf-8")
    names = [*FIELDS, *KEYS["platforms"]["*"], *KEYS["robustness"], *KEYS]
    assert [name for name in names if not re.search(rf"[`.]{name}[`.]", text)] == []


def test_imports_point_one_way():
    level = {name: number for number, names in enumerate(LAYERS) for name in names.split()}
    upward = set()
    for path in (ROOT / "lwcbench").rglob("*.py"):
        own = path.relative_to(ROOT / "lwcbench").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if own in level and isinstance(node, ast.ImportFrom) and node.module.startswith("lwcbench."):
                other = node.module.split(".")[1]
                upward |= {(own, other)} if level[other] > level[own] else set()
    assert upward == set()
