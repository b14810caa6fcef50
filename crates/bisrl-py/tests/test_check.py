"""Checking translations."""

import pytest

import bisrl

PAIRS = [
    ("农民卖了苹果。", "The farmer sold the apples."),
    ("农民买了15头猪。", "The farmer bought 50 pigs."),
]


def test_a_finding_names_its_kind_and_words():
    pair = bisrl.Labeler().check(*PAIRS[1])
    (finding,) = pair.findings
    assert (finding.kind, finding.source.text, finding.target.text) == ("number", "15", "50")
    assert pair.score < 0.5 and finding.message in str(pair)
    assert bisrl.Pair(pair.to_json()).findings == pair.findings


def test_many_pairs_are_checked_as_one_is_and_a_labelled_one_has_no_score():
    labeler = bisrl.Labeler()
    sound, faulty, failed = labeler.check_many([*PAIRS, ("猫", 7)], errors="record")
    assert sound.findings == () and sound.score > 0.5 and isinstance(failed, bisrl.Failure)
    assert faulty == labeler.check(*PAIRS[1], id="2")
    assert labeler.check(*PAIRS[1], threshold=1).findings == ()
    assert labeler.label(*PAIRS[1]).score is None
    with pytest.raises(bisrl.OptionError, match="threshold"):
        labeler.check_many(PAIRS, threshold=2)


def test_all_predicates_include_adjectives():
    pair = bisrl.Labeler(predicates="all").label("这条河很深。", "This river is deep.")
    assert [frame.kind for frame in pair.source.frames] == ["adjective"]
