import json
import os
import subprocess
from pathlib import Path

import pytest
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import AutoConfig, AutoModelForMaskedLM, BertModel

from bisrl_train import distil
from bisrl_train.__main__ import main

HERE = Path(__file__).parent
FILES = [f"zh={HERE / 'zh.conllu'}", f"en={HERE / 'en.conllu'}"]


def make_encoder(folder, kind):
    """A tiny random encoder, laid out as the hub's of that kind are."""
    text = "".join(path.read_text(encoding="utf-8") for path in HERE.glob("*.conllu"))
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁cat", "的鱼", "喜欢", *sorted(set(text))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 3))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    config = AutoConfig.for_model(
        kind,
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=64,
        type_vocab_size=2 if kind == "bert" else 1,
        initializer_range=0.2,
    )
    torch.manual_seed(0)
    model = BertModel(config) if kind == "bert" else AutoModelForMaskedLM.from_config(config)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return model.base_model.eval()


def train(folder, output, *more):
    torch.set_num_threads(1)
    options = ["--encoder", str(folder), "-o", str(output), "--frozen", "1", "--device", "cpu"]
    main([*FILES, *options, "--head-rate", "0.01", "--encoder-rate", "0.003", *more])
    return output


@pytest.fixture(scope="session", params=["bert", "xlm-roberta"])
def tiny(request, tmp_path_factory):
    """An encoder's folder, and the model as `transformers` runs it."""
    folder = tmp_path_factory.mktemp("encoder")
    return folder, make_encoder(folder, request.param)


@pytest.fixture(scope="session")
def heads(tiny):
    return train(tiny[0], tiny[0] / "heads.safetensors", "--epochs", "150", "--dev", FILES[0])


def train_small(source, output, *more):
    torch.set_num_threads(1)
    distil.main([source, "-o", str(output), "--size", "fast", "--device", "cpu", *more])
    return output


@pytest.fixture(scope="session", params=FILES, ids=["zh", "en"])
def small(request, tmp_path_factory):
    """A language's sentences, and a small network that has learned them."""
    output = tmp_path_factory.mktemp("small") / "network.safetensors"
    return request.param, train_small(request.param, output, "--epochs", "120")


@pytest.fixture(scope="session")
def program():
    """The Rust side, which is built unless `BISRL_SCORES` names it."""
    if path := os.environ.get("BISRL_SCORES"):
        return path
    command = ["cargo", "build", "-p", "bisrl-neural", "--example", "scores"]
    built = subprocess.check_output([*command, "--message-format", "json"], cwd=HERE)
    messages = map(json.loads, built.splitlines())
    return next(message["executable"] for message in messages if message.get("executable"))
