import dataclasses
import doctest
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import bisrl

SALE = ("农民卖了苹果。", "The farmer sold the apples.")


def test_a_result_is_typed(labeler):
    pair = labeler.label(*SALE)
    (link,) = pair.links
    source, target = pair.source.frames[link.source], pair.target.frames[link.target]
    assert target.roleset == "sell.01"
    partners = [(source.arguments[a.source], target.arguments[a.target]) for a in link.arguments]
    assert [(a.role, a.text, b.role, b.text) for a, b in partners] == [
        ("A0", "农民", "A0", "The farmer"),
        ("A1", "苹果", "A1", "the apples"),
    ]
    assert (source.predicate, target.predicate) in pair.alignment


def test_the_objects_hold_all_of_the_record(labeler, pairs):
    for pair in labeler.label_many(pairs):
        rebuilt = {
            "id": pair.id,
            "source": dataclasses.asdict(pair.source),
            "target": dataclasses.asdict(pair.target),
            "alignment": pair.alignment,
            "links": [dataclasses.asdict(link) for link in pair.links],
        }
        assert json.loads(json.dumps(rebuilt)) == pair.to_dict()
        assert bisrl.Pair(pair.to_json()) == pickle.loads(pickle.dumps(pair)) == pair


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"system": "mono"},
        {"system": "yang", "bdp": "to-source", "solver": "subgradient", "iterations": 1},
        {"agreement": 20, "without": "chunk,dependency"},
        {"use": "tokens,text"},
        {"fast": True},
    ],
    ids=str,
)
def test_keywords_give_the_command_lines_records(cli, fixtures, pairs, keywords):
    options = [f"--{name}={value}".removesuffix("=True") for name, value in keywords.items()]
    expected = cli("label", fixtures / "pairs.tsv", *options).splitlines()
    assert [pair.to_json() for pair in bisrl.Labeler(**keywords).label_many(pairs)] == expected


@pytest.mark.accurate
def test_the_accurate_mode_gives_the_command_lines_records(cli, fixtures, labeler, pairs):
    accurate = pickle.loads(pickle.dumps(bisrl.Labeler(accurate=True)))
    found = [pair.to_json() for pair in accurate.label_many(pairs)]
    assert found == cli("label", fixtures / "pairs.tsv", "--accurate").splitlines()
    assert found != [pair.to_json() for pair in labeler.label_many(pairs)]


@pytest.mark.accurate
def test_the_accurate_mode_labels_and_links_other_languages():
    with pytest.raises(bisrl.OptionError, match="accurate"):
        bisrl.Labeler("de,en")
    for langs, texts, words in [
        ("de,en", ("Der Bauer verkaufte die Äpfel.", "The farmer sold the apples."), "Äpfel"),
        ("fr,ru", ("L'enfant a lu le livre.", "Ребёнок прочитал книгу."), "livre"),
        ("ja,en", ("学生が本を読んだ。", "The student read a book."), "本"),
    ]:
        pair = bisrl.Labeler(langs, accurate=True).label(*texts)
        (link,) = pair.links
        roles = {a.role: a.text for a in pair.source.frames[link.source].arguments}
        assert words in roles["A1"] and len(link.arguments) == 2, langs


def test_tokens_and_alignments_are_kept(labeler):
    tokens = ["猫", "吃了", "鱼"], ("The cat", "ate", "fish")
    pair = labeler.label(*tokens, alignment=[(0, 0), (2, 2)], id="x")
    assert (pair.source.tokens, pair.target.tokens) == (tuple(tokens[0]), tokens[1])
    assert (pair.id, pair.alignment) == ("x", ((0, 0), (2, 2)))


def test_offsets_index_python_strings(labeler):
    side = labeler.label("😀𠮷先生吃了鱼。").source
    assert tuple(side.text[start:end] for start, end in side.offsets) == side.tokens


def test_one_language():
    english = bisrl.Labeler("en")
    pair = english.label(SALE[1])
    assert (pair.source.lang, pair.target, pair.links, pair.alignment) == ("en", None, (), ())
    assert list(english.label_many([SALE[1]])) == [pair]
    with pytest.raises(bisrl.LabelError, match="two languages"):
        english.label(*SALE)


def test_given_roles_stay():
    frames = [{"predicate": 1, "arguments": [{"role": "A3", "start": 0, "end": 1}]}]
    labeler = bisrl.Labeler(use=["roles", None])
    sides = {"tokens": ["猫", "吃", "鱼"], "frames": frames}, SALE[1]
    for pair in labeler.label(*sides), labeler.decode(labeler.score(*sides)):
        assert [argument.role for argument in pair.source.frames[0].arguments] == ["A3"]


def test_decoding_scores_gives_the_labels(labeler, pairs, records, fixtures):
    scores = [labeler.score(*pair, id=str(number)) for number, pair in enumerate(pairs, 1)]
    assert scores == records(fixtures / "pairs.tsv", "--to=scores")
    assert [labeler.decode(each) for each in scores] == list(labeler.label_many(pairs))


def test_decoding_keeps_to_the_constraints(labeler):
    candidates = [
        {"start": 0, "end": 1, "roles": {"A0": 3.0}},
        {"start": 2, "end": 3, "roles": {"A0": 2.0, "A1": 1.5}},
    ]
    scores = [{"predicate": 1, "candidates": candidates}]
    pair = labeler.decode({"source": {"tokens": ["猫", "吃", "鱼"], "scores": scores}})
    assert [argument.role for argument in pair.source.frames[0].arguments] == ["A0", "A1"]
    with pytest.raises(bisrl.LabelError, match="no side has scores"):
        labeler.decode({"source": {"text": "猫吃鱼"}})


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        (SALE[::-1], "other way round"),
        (("猫" * 30_000, "cat"), "the limit is"),
        ((None, "cat"), "a side is a string"),
        (("猫", float("nan")), "a side is a string"),
        ((b"cat", "cat"), "a side is a string"),
        ((["猫", 1], "cat"), "expected a string"),
        (("\ud800", "cat"), "bad "),
    ],
    ids=range(7),
)
def test_a_bad_pair_is_refused(labeler, sides, message):
    with pytest.raises(bisrl.LabelError, match=message) as caught:
        labeler.label(*sides, id="x")
    assert pickle.loads(pickle.dumps(caught.value)).id == "x"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"system": "best"}, "system: unknown value `best`"),
        ({"langs": "zh,fr"}, "no language `fr`"),
        ({"langs": []}, "one language or two"),
        ({"use": "text,text,text"}, "one value"),
        ({"agreement": -1}, "from 0 to 100"),
        ({"iterations": -1}, "at least 1"),
    ],
    ids=str,
)
def test_a_bad_option_is_refused(keywords, message):
    with pytest.raises(bisrl.OptionError, match=message):
        bisrl.Labeler(**keywords)


def test_a_bad_model_or_encoder_is_refused(tmp_path):
    with pytest.raises(bisrl.ModelError, match="missing.bisrl"):
        bisrl.Labeler(model=tmp_path / "missing.bisrl")
    with pytest.raises(bisrl.ModelError):
        bisrl.Labeler(model=b"not a model")
    with pytest.raises(bisrl.Error, match="missing|needs a build"):
        bisrl.Labeler(encoder=tmp_path / "missing")


def test_a_pickle_keeps_the_options_and_leaves_out_the_embedded_model():
    labeler = bisrl.Labeler("en,zh", system="luo")
    pickled = pickle.dumps(labeler)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).label(*SALE[::-1]) == labeler.label(*SALE[::-1])


def test_a_pickle_carries_a_model_of_ones_own(own_model, labeler, tmp_path):
    path = tmp_path / "model.bisrl"
    path.write_bytes(own_model.read_bytes())
    own = bisrl.Labeler("en", model=path)
    path.unlink()
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).label(sys.argv[1]).to_json())"
    output = subprocess.check_output([sys.executable, "-c", code, SALE[1]], input=pickle.dumps(own))
    assert bisrl.Pair(output.decode().strip()) == own.label(SALE[1])
    assert own.label(SALE[1]) != bisrl.Labeler("en").label(SALE[1])


def test_views_are_the_command_lines(labeler, cli, fixtures, pairs):
    results = list(labeler.label_many(pairs))
    assert bisrl.to_html(results) == cli("label", fixtures / "pairs.tsv", "--to=html")
    assert cli("label", fixtures / "pairs.tsv", "--to=text").startswith(f"{results[0]}\n\n#2")


def test_the_examples_in_the_docs_hold():
    assert doctest.testmod(bisrl) == (0, 3)
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text("utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", manual, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 < attempted


def test_a_record_without_the_newer_fields_is_read():
    argument = {"role": "A0", "start": 0, "end": 1, "head": 0, "text": "We", "probability": 1.0}
    argument |= {"projected": False, "changed": False, "changed_from": None}
    frames = [{"predicate": 1, "roleset": "go.01", "arguments": [argument]}]
    side = {"lang": "en", "text": "We go", "tokens": ["We", "go"], "offsets": [[0, 2], [3, 5]]}
    pair = bisrl.Pair(json.dumps({"id": "1", "source": {**side, "frames": frames}}))
    [frame] = pair.source.frames
    assert (frame.negated, frame.arguments[0].meaning) == (False, None)
