import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import bisrl

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(scope="session")
def pairs(fixtures):
    lines = (fixtures / "pairs.tsv").read_text("utf-8").splitlines()
    return [tuple(line.split("\t")) for line in lines]


@pytest.fixture(scope="session")
def labeler():
    return bisrl.Labeler()


@pytest.fixture(scope="session")
def program():
    """The program that `BISRL` names, or else the workspace's debug build."""
    return os.environ.get("BISRL", ROOT / "target/debug/bisrl")


@pytest.fixture(scope="session")
def cli(program):
    """Runs the program for its output."""

    def run(*arguments, input="", status=0):
        done = subprocess.run(
            [program, *arguments], input=input, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def records(cli):
    """Runs `bisrl label` for its records."""
    return lambda *arguments, **more: [
        json.loads(line) for line in cli("label", *arguments, **more).splitlines()
    ]


@pytest.fixture(scope="session")
def own_model(cli, fixtures, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "small.bisrl"
    cli("train", "--langs=en", fixtures / "pairs.en.conllu", "--base=default", "-o", path)
    return path


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "these tests need chromium on the PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, open a dialog or fetch anything."""
    page = browser.new_page(viewport={"width": 1000, "height": 700}, has_touch=True)
    faults = []
    for event in "pageerror", "dialog", "console":
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def show(page, cli, tmp_path):
    """Opens records as a page, and gives its address."""

    def show(*records, cut=None):
        lines = "".join(json.dumps(record) + "\n" for record in records)
        status = int(any("error" in record for record in records))
        html = cli("convert", "-", "--from=jsonl", "--to=html", input=lines, status=status)
        (tmp_path / "page.html").write_text(html[:cut], "utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page.url

    return show
