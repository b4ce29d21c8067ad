"""The docs' examples run, and their links lead somewhere. The README's examples run in test_demo.py."""

import doctest
import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from formline.models.wire import convert, kind_of
from formline.settings import Settings
from support.pages import ROOT, blocks

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
SOURCES = [
    path
    for folder in ("models", "state", "feeds", "streams", "cli")
    for path in (ROOT / folder).rglob("*.py")
]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.name != "README.md" and blocks(p, "python")], ids=lambda p: p.name
)
def test_the_python_examples_run(page, tmp_path):
    (script := tmp_path / "example.py").write_text("\n".join(blocks(page, "python")))
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("source", [s for s in SOURCES if ">>>" in s.read_text()], ids=lambda s: s.stem)
def test_the_docstring_examples_hold(source):
    module = importlib.import_module(".".join(("formline", *source.relative_to(ROOT).with_suffix("").parts)))
    tests = doctest.DocTestFinder().find(module)
    # The finder passes over compiled functions.
    compiled = [
        f.py_func
        for f in vars(module).values()
        if getattr(f, "py_func", None) and f.__module__ == module.__name__
    ]
    tests += [test for f in compiled for test in doctest.DocTestFinder().find(f, globs=vars(module))]
    outcomes = [doctest.DocTestRunner().run(test) for test in tests]
    assert sum(outcome.attempted for outcome in outcomes) >= source.read_text().count(">>>")
    assert not any(outcome.failed for outcome in outcomes)


def test_the_producers_examples_are_one_of_each_event():
    examples = [json.loads(block) for block in blocks(ROOT / "docs/producer.md", "json")]
    assert len({type(convert(kind_of(example), example)) for example in examples}) == 4


def test_the_contributors_rating_system_needs_only_registering(tmp_path):
    check = """
from formline.models import systems
systems.SYSTEMS += (SYSTEM,)
from formline.api import League
from formline.models.events import Result, datetime
result = Result("L", "1", datetime(2020, 1, 1), "A", "B", 3, 0)
print(League([result], {"form": {"rate": 0.5}}).ratings()[0]["form"])
"""
    program = blocks(ROOT / "CONTRIBUTING.md", "python")[0] + check
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "1.5\n"


def test_every_setting_is_documented():
    page = (ROOT / "docs/operator.md").read_text()
    assert [name for name in Settings.__struct_fields__ if f"`{name.upper()}`" not in page] == []


def anchors(page: Path):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"
