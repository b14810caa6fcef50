"""Rust gives PyTorch's scores."""

import json

from conftest import FILES, HERE

from bisrl_train import compare


def check(capsys, program, heads, *more):
    compare.main([*FILES, "--program", program, "--heads", str(heads), *more])
    report = json.loads(capsys.readouterr().out)
    assert report["float32"]["max_gap"] < 1e-4
    assert report["int8"]["mean_gap"] < 0.01


def test_with_heads_just_trained(capsys, program, tiny, heads):
    check(capsys, program, heads, "--encoder", str(tiny[0]))


def test_with_the_built_in_heads_on_the_encoder_from_the_hub(capsys, program):
    check(capsys, program, HERE.parents[1] / "crates/bisrl-neural/heads/zh-en.safetensors")
