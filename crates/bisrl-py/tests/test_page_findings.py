"""The page of `bisrl check`, in Chromium."""

from pages import ERROR, MARKUP, OWLS, ids, joined, search
from playwright.sync_api import expect


def finding(kind, source, target, message="it differs"):
    spans = [span and {"start": span[0], "end": span[1]} for span in (source, target)]
    return {
        "kind": kind,
        "probability": 0.94,
        "source": spans[0],
        "target": spans[1],
        "message": message,
    }


def checked(id, score, *findings):
    return {**OWLS, "id": id, "score": score, "findings": findings}


RECORDS = [
    ERROR,
    checked("sound", 0.9),
    checked("lacking", 0.5, finding("omission", (2, 3), None)),
    checked(
        "worst", 0.1, finding("swap", (1, 2), (6, 10), MARKUP), finding("omission", (6, 7), None)
    ),
]


def test_it_opens_worst_first_and_filters_by_kind(page, show):
    show(*RECORDS)
    assert ids(page) == ["#worst", "#lacking", "#sound", "#bad"]
    expect(page.locator(".score")).to_have_text(["score 0.10", "score 0.50", "score 0.90"])
    kind = page.get_by_role("combobox", name="Finding")
    expect(kind.locator("option")).to_have_text(
        ["All pairs", "Any finding (2)", "swap (1)", "omission (2)"]
    )
    kind.select_option("swap")
    assert ids(page) == ["#worst"]
    kind.select_option("any")
    page.get_by_role("combobox", name="Order").select_option("input")
    page.reload()
    assert ids(page) == ["#lacking", "#worst"]


def test_findings_mark_their_words_with_or_without_the_frames(page, show):
    show(RECORDS[-1])
    expect(page.locator("main .doubt")).to_have_text(["猫头鹰", "白天", "the small brown voles"])
    expect(page.locator(".span")).to_have_count(0)
    swap = page.locator(".findings li").first
    expect(swap).to_have_text(f"swap 94% {MARKUP}")
    swap.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("reverses who does what to whom")
    expect(page.locator(".doubt.lit")).to_have_text(["猫头鹰", "the small brown voles"])
    page.get_by_role("button", name="catch").click()
    assert len(joined(page)) == 3
    expect(page.locator(".span .doubt")).to_have_text(["猫头鹰", "the small brown voles"])
    page.get_by_role("button", name="catch").click()
    expect(page.locator(".span")).to_have_count(0)
    search(page, "brown")
    expect(page.locator(".doubt mark")).to_have_text("brown")
    page.keyboard.press("Enter")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog").get_by_text("mistranslation")).to_be_visible()
