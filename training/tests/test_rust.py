"""Rust gives PyTorch's scores."""

import json

import pytest
from conftest import FILES, HERE

from bisrl_train import compare

CRATES = HERE.parents[1] / "crates"


def check(capsys, program, file, *more):
    compare.main([*more, "--program", program, "--heads", str(file)])
    report = json.loads(capsys.readouterr().out)
    assert report["float32"]["max_gap"] < 1e-3 and report["float32"]["same_arcs"] == 1
    assert report["int8"]["mean_gap"] < 0.01 and report["int8"]["same_arcs"] > 0.9


def test_with_heads_just_trained(capsys, program, tiny, heads):
    check(capsys, program, heads, *FILES, "--encoder", str(tiny[0]))


def test_with_a_small_network_just_trained(capsys, program, small):
    check(capsys, program, small[1], small[0])


def test_with_heads_of_format_1(capsys, program):
    folder = HERE.parents[1] / "fixtures/models/v1"
    check(
        capsys, program, folder / "heads.safetensors", *FILES, "--encoder", str(folder / "encoder")
    )


def built_in_network(language, part):
    """A part of the embedded model, by the layout in docs/architecture.md."""
    body = (CRATES / "bisrl-model-zh-en/zh-en.bisrl").read_bytes()[24:]
    size = int.from_bytes(body[:4], "little")
    languages = json.loads(body[4 : 4 + size])["languages"]
    start, end = next(own for own in languages if own["lang"] == language)["parts"][part]
    return body[4 + size :][start:end]


@pytest.mark.parametrize("part", ["network", "fast-network"])
@pytest.mark.parametrize("source", FILES, ids=["zh", "en"])
def test_with_the_built_in_networks(capsys, program, tmp_path, source, part):
    (tmp_path / part).write_bytes(built_in_network(source[:2], part))
    check(capsys, program, tmp_path / part, source)


def test_with_the_built_in_heads_on_the_encoder_from_the_hub(capsys, program):
    check(capsys, program, CRATES / "bisrl-neural/heads/zh-en.safetensors", *FILES)
