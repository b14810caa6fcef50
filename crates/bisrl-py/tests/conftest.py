import json
import os
import subprocess
from pathlib import Path

import pytest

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
