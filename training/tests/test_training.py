import random
import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from conftest import FILES, HERE, train, train_small

from bisrl_train import annotate, command, corpus, store
from bisrl_train.corpus import Argument, Frame
from bisrl_train.eisner import best_trees
from bisrl_train.evaluate import f1_scores
from bisrl_train.examples import TrainingSet
from bisrl_train.pieces import Splitter
from bisrl_train.text import join
from bisrl_train.train import Trainer
from bisrl_train.transformer import Transformer
from bisrl_train.variations import Variations

CPU = torch.device("cpu")


def examples(*files):
    data = TrainingSet([command.source(file) for file in files], [], ["zh"])
    return [some for some, _ in data.train]


def test_frames_know_their_kind_and_survive_writing(tmp_path):
    sentences = corpus.read(HERE / "en.conllu")
    assert sentences[0].frames == {
        2: Frame(True, [Argument("A0", 0, 1, 1), Argument("A1", 3, 4, 4)])
    }
    assert [frame.verbal for s in sentences for frame in s.frames.values()].count(False) == 1
    (tmp_path / "copy").write_text("".join(map(corpus.format_sentence, sentences)))
    assert corpus.read(tmp_path / "copy") == sentences


def test_a_file_that_marks_no_adjectives_does_not_teach_that_there_are_none(tmp_path):
    verbs_alone = tmp_path / "verbs.conllu"
    verbs_alone.write_text(
        "".join(map(corpus.format_sentence, corpus.read(HERE / "en.conllu")[:1]))
    )
    marked, unmarked = examples(FILES[1], f"en={verbs_alone}")
    assert not marked[0].unmarked_tags and unmarked[0].unmarked_tags


def test_variation_changes_case_and_final_stops_but_no_frame():
    example, chance = examples(FILES[1])[0][0], random.Random(1)
    varied = [Variations([])(example, chance).sentence for _ in range(400)]
    assert all(
        s.frames == example.sentence.frames and len(s.parents) == len(s.words) for s in varied
    )
    assert len({s.words[2] for s in varied}) == 3 and len({len(s.words) for s in varied}) == 2


def sentence(words, verb, arguments):
    frames = {verb: corpus.Frame(True, [corpus.Argument(r, at, at, at) for r, at in arguments])}
    count = len(words.split())
    return corpus.Sentence(words.split(), ["_"] * count, parents=[verb] * count, frames=frames)


def variants(*sentences):
    """What the first sentence becomes, in a training set of all."""
    some = [replace(examples(FILES[0])[0][0], sentence=s) for s in sentences]
    vary, chance = Variations(some), random.Random(1)
    return [vary(some[0], chance).sentence for _ in range(400)]


def test_variation_negates_a_finished_action_and_bares_an_object():
    varied = variants(sentence("她 买 了 书", 1, [("A0", 0), ("A1", 3)]))
    assert sentence("她 没有 买 书", 2, [("A0", 0), ("A1", 3), ("AM-ADV", 1)]) in varied
    assert sentence("她 买 书", 1, [("A0", 0), ("A1", 2)]) in varied


def test_variation_borrows_a_verb_with_its_object_unless_the_two_make_a_word():
    varied = variants(
        sentence("她 买 书", 1, [("A0", 0), ("A1", 2)]),
        sentence("把 窗户 擦 了", 2, [("A1", 1)]),
        sentence("把 饭 吃 了", 2, [("A1", 1)]),
        *2 * [sentence("他 吃饭", 1, [("A0", 0)])],
    )
    assert {"".join(s.words) for s in varied} == {"她买书", "她擦窗户"}


def test_variation_puts_a_placeholder_for_a_name():
    named = replace(sentence("小王 走", 1, [("A0", 0)]), upos=["PROPN", "VERB"])
    assert {"".join(s.words) for s in variants(named)} == {"小王走", "X走"}


def test_variation_puts_an_address_for_a_place():
    frames = {4: corpus.Frame(True, [corpus.Argument("AM-LOC", 1, 3, 3)])}
    tags = ["PRON", "ADP", "ADJ", "NOUN", "VERB"]
    placed = corpus.Sentence(["她", "在", "旧", "市场", "卖"], tags, frames=frames)
    (short, *_) = (s for s in variants(placed) if s.words == ["她", "在", "X", "卖"])
    assert short.frames == {3: corpus.Frame(True, [corpus.Argument("AM-LOC", 1, 2, 2)])}


def test_eisner_finds_the_best_projective_tree():
    def is_tree(parents):
        def under(word, head):
            for _ in parents:
                if word == head:
                    return True
                word = parents[word]
            return False

        roots = [at for at, parent in enumerate(parents) if at == parent]
        between = ((w, p) for at, p in enumerate(parents) for w in range(min(at, p), max(at, p)))
        rooted = len(roots) == 1 and all(under(at, roots[0]) for at in range(len(parents)))
        return rooted and all(under(word, parent) for word, parent in between)

    scores, lengths = np.random.default_rng(1).normal(size=(10, 5, 5)), [1, 2, 3, 4, 5] * 2
    for table, n, found in zip(scores, lengths, best_trees(scores, lengths), strict=True):
        trees = filter(is_tree, product(range(n), repeat=n))
        assert tuple(found) == max(trees, key=lambda tree: table[range(n), tree].sum())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ARG1:4-5", "ARG1:4-9", ":8: the sentence has no word 9"),
        ("ARG1:4-5", "ARG1:5-4", ":8: the span 5-4 ends before it starts"),
        ("\tamod", "", ":5: 7 columns, not 8"),
        ("UP:ARGSPANS", "SPANS", ":8: no column 'UP:ARGSPANS'"),
    ],
)
def test_errors_name_the_place(tmp_path, old, new, message):
    path = tmp_path / "bad.conllu"
    path.write_bytes((HERE / "en.conllu").read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(corpus.InputError, match=re.escape(f"{path}{message}")):
        corpus.read(path)


def test_a_piece_may_cross_words(tiny):
    text = join(["我的", "鱼"], spaced=False)
    pieces = Splitter(tiny[0] / "tokenizer.json").split(text.characters)
    assert (pieces.owners, pieces.places) == ([0, 1, 1], [3, 1, 2])
    assert (text.firsts, text.lasts) == ([0, 2], [1, 2])


def test_the_encoder_is_the_one_that_transformers_runs(tiny):
    folder, reference = tiny
    ids = torch.tensor([[0, 5, 9, 7, 2], [0, 8, 2, 1, 1]])
    ours = Transformer(folder).eval()(ids, ids != 1)[-1].unflatten(0, ids.shape)
    theirs = reference(ids, attention_mask=ids != 1).last_hidden_state
    torch.testing.assert_close(ours[ids != 1], theirs[ids != 1], atol=1e-4, rtol=0)


def test_stored_heads_have_learnt_their_sentences(tiny, heads):
    network = store.read(heads, str(tiny[0]))
    scores = f1_scores([(network, 1.0)], examples(*FILES)[0], CPU)
    assert min(scores["words"], scores["LAS"], scores["roles of verbs"]) > 90


def test_a_stored_small_network_has_learnt_its_sentences(small):
    scores = f1_scores([(store.read(small[1]), 1.0)], examples(small[0])[0], CPU)
    assert min(scores["words"], scores["LAS"], scores["roles of verbs"]) > 90


def test_training_goes_on_from_an_earlier_network(small, tmp_path):
    options = ["--init", str(small[1]), "--epochs", "2", "--rate", "1e-5"]
    later = store.read(train_small(small[0], tmp_path / "later", *options))
    assert f1_scores([(later, 1.0)], examples(small[0])[0], CPU)["roles of verbs"] > 90


def test_labelling_leaves_out_held_out_text_and_resumes(tiny, heads, tmp_path, monkeypatch):
    lines = [
        "猫吃了我的鱼。",
        "老师买了鱼。",
        "他们喜欢猫。",
        "猫喜欢读。",
        "老师吃了。",
        "他们买了猫。",
    ]
    (tmp_path / "text").write_text("\n".join(lines), encoding="utf-8")
    options = [f"zh={tmp_path / 'text'}", "--teacher", str(heads), "--encoder", str(tiny[0])]
    options += ["--exclude", str(HERE / "zh.conllu"), "--device", "cpu", "-o"]
    monkeypatch.setattr(annotate, "CHUNK", 2)
    annotate.main([*options, str(tmp_path / "whole")])
    labelled = corpus.read(tmp_path / "whole")
    assert sorted("".join(s.words) for s in labelled) == sorted(lines[1:])
    assert any(frame.arguments for s in labelled for frame in s.frames.values())

    label_lines, calls = annotate.label_lines, []

    def label_until_killed(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return label_lines(*arguments)

    monkeypatch.setattr(annotate, "label_lines", label_until_killed)
    with pytest.raises(KeyboardInterrupt):
        annotate.main([*options, str(tmp_path / "killed")])
    annotate.main([*options, str(tmp_path / "killed")])
    assert (tmp_path / "killed").read_bytes() == (tmp_path / "whole").read_bytes()
    assert len(calls) == 4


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
