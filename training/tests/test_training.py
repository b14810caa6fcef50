import re

import pytest
import torch
from conftest import HERE, train

from bisrl_train import corpus, store
from bisrl_train.batches import Batch, Example
from bisrl_train.corpus import Argument
from bisrl_train.encoder import Encoder
from bisrl_train.evaluate import span_f1
from bisrl_train.pieces import Splitter
from bisrl_train.train import Trainer


def test_only_verbs_and_copulas_have_frames():
    assert [sentence.frames for sentence in corpus.read(HERE / "en.conllu")] == [
        {2: [Argument("A0", 0, 1, 1), Argument("A1", 3, 4, 4)]},
        {3: [Argument("AM-TMP", 0, 0, 0), Argument("A0", 1, 1, 1)]},
        {2: [Argument("A1", 1, 1, 1), Argument("A2", 3, 5, 5)]},
        {},
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ARG1:4-5", "ARG1:4-9", ":8: the sentence has no word 9"),
        ("ARG1:4-5", "ARG1:5-4", ":8: the span 5-4 ends before it starts"),
        ("\tamod", "", ":5: 7 columns, not 8"),
        ("UP:PRED", "SENSE", ":8: no column 'UP:PRED'"),
    ],
)
def test_errors_name_the_place(tmp_path, old, new, message):
    path = tmp_path / "bad.conllu"
    path.write_bytes((HERE / "en.conllu").read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(corpus.InputError, match=re.escape(f"{path}{message}")):
        corpus.read(path)


def test_a_piece_may_cross_words(tiny):
    pieces = Splitter(tiny[0] / "tokenizer.json").split(["我的", "鱼"], spaced=False)
    assert (pieces.owners, pieces.places) == ([0, 1, 1], [3, 1, 2])
    assert (pieces.firsts, pieces.lasts) == ([0, 2], [1, 2])


def test_the_encoder_is_the_one_that_transformers_runs(tiny):
    folder, reference = tiny
    ids = torch.tensor([[0, 5, 9, 7, 2], [0, 8, 2, 1, 1]])
    ours = Encoder(folder).eval()(ids, ids != 1)[-1].unflatten(0, ids.shape)
    theirs = reference(ids, attention_mask=ids != 1).last_hidden_state
    torch.testing.assert_close(ours[ids != 1], theirs[ids != 1], atol=1e-4, rtol=0)


def test_stored_heads_have_learnt_their_sentences(tiny, heads):
    network, labels = store.read(heads, tiny[0])
    splitter = Splitter(tiny[0] / "tokenizer.json")
    sentences = corpus.read(HERE / "zh.conllu")
    examples = [Example(s, splitter.split(s.words, False), 0, False) for s in sentences]
    batch = Batch(examples, splitter, labels, torch.device("cpu"))
    assert span_f1(network, [(examples, batch)], labels.roles) > 90


def test_a_killed_run_resumes_to_the_same_bytes(tiny, tmp_path, monkeypatch):
    options = ["--epochs", "8", "--batch", "30", "--save-every", "3"]
    whole = train(tiny[0], tmp_path / "whole", *options)
    learn, steps = Trainer.learn, []

    def learn_until_killed(self, *arguments):
        steps.append(self.step)
        if len(steps) == 8:
            raise KeyboardInterrupt
        return learn(self, *arguments)

    monkeypatch.setattr(Trainer, "learn", learn_until_killed)
    with pytest.raises(KeyboardInterrupt):
        train(tiny[0], tmp_path / "killed", *options)
    with pytest.raises(SystemExit, match="another run"):
        train(tiny[0], tmp_path / "killed", *options, "--seed", "2")
    assert train(tiny[0], tmp_path / "killed", *options).read_bytes() == whole.read_bytes()
    assert steps[6:10] == [6, 7, 6, 7]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["killed", "whole"]
