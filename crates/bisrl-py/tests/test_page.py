"""The page of `--to html`, and a pair in a notebook, in Chromium."""

import json
import re

from pages import (
    ERROR,
    HOSTILE,
    MARKUP,
    OVERLAP,
    OWLS,
    english,
    ids,
    joined,
    link,
    numbered,
    resize,
    side,
    words,
)
from playwright.sync_api import expect

import bisrl


def test_choosing_a_predicate_shows_its_roles_and_marks(page, show):
    show(OWLS)
    assert words(page)[:5] == ["猫头鹰", "夜里", "捕捉", "田鼠", "Owls"]
    expect(page.get_by_role("img", name="catcher, hunter")).to_have_text("A0catcher1")
    expect(page.get_by_role("img", name="no counterpart")).to_have_text("AM-TMP∅")
    page.locator(".predicate", has_text="sleep").click()
    assert words(page) == ["猫头鹰", "白天", "睡觉", "Owls", "sleep", "by day"]
    expect(page.get_by_role("img", name="Recovered")).to_have_text("AM-TMP2+")
    expect(page.get_by_role("img", name="changed it from A2")).to_have_text("A11Δ was A2≠")


def test_lines_join_their_spans_or_give_way_to_a_list(page, show):
    show(OWLS)
    voles = "the small brown voles of the field"
    for width in 1000, 700:
        resize(page, width)
        assert joined(page) == [["捕捉", "catch"], ["猫头鹰", "Owls"], ["田鼠", voles]]
        expect(page.locator(".links")).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    resize(page, 300)
    assert joined(page) == []
    rows = ["V 捕捉–V catch", "1A0 猫头鹰–A0 Owls", f"2A1 田鼠–A1 {voles}"]
    expect(page.get_by_role("listitem")).to_have_text(rows)
    assert page.evaluate("document.documentElement.scrollWidth") <= 300


# How many lines are drawn, and how often one runs along another or behind what it must not.
CLASHES = """obstacle => {
    let [drawn, clashes] = [0, 0];
    for (const stage of document.querySelectorAll(".stage:not(.crowded)")) {
        const [boxes, [upper, lower]] = [obstacle, ".side"].map(selector =>
            [...stage.querySelectorAll(selector)].map(node => node.getBoundingClientRect()));
        const seen = [];
        for (const path of stage.querySelectorAll("path")) {
            const points = [];
            for (let at = 18; at < path.getTotalLength() - 18; at += 4) {
                const point = path.getPointAtLength(at).matrixTransform(path.getScreenCTM());
                if (point.y < upper.bottom || point.y > lower.top) points.push(point);
            }
            const ends = [0, path.getTotalLength()].map(at =>
                path.getPointAtLength(at).matrixTransform(path.getScreenCTM()));
            const holds = (box, {x, y}) =>
                box.left < x && x < box.right && box.top < y && y < box.bottom;
            const others = boxes.filter(box => !ends.some(end => holds(box, end)));
            clashes += points.some(point => others.some(box => holds(box, point)) ||
                seen.some(other => Math.hypot(other.x - point.x, other.y - point.y) < 5));
            seen.push(...points);
            drawn++;
        }
    }
    return [drawn, clashes];
}"""


def test_lines_never_merge_or_seem_to_end_at_another_argument(page, show):
    def pair(size):
        spans = [(f"A{at}", 1 + at * size, 1 + (at + 1) * size) for at in range(3)]
        sides = [side("en", "verb " + "word " * 3 * size, (0, *spans))] * 2
        links = [link(0, 0, *((at, 2 - at, True) for at in range(3)))]
        return {"source": sides[0], "target": sides[1], "links": links}

    show(*map(pair, range(1, 14, 2)), OWLS)
    for width, obstacle in (375, ".span"), (520, ".span"), (700, ".tag"), (1000, ".tag"):
        resize(page, width)
        drawn, clashes = page.evaluate(CLASHES, obstacle)
        assert clashes == 0
        assert drawn + page.locator(".links li:visible").count() == 7 * 4 + 3
    assert drawn > 12


def test_a_span_is_explained_by_mouse_touch_and_keyboard(page, show):
    show(OWLS)
    tip = page.get_by_role("tooltip")
    page.locator(".span", has_text="Owls").hover()
    expect(tip).to_contain_text("catcher, hunter, in catch.01")
    expect(tip).to_contain_text("Corresponds to “猫头鹰” (A0)")
    expect(page.locator(".span.lit .words")).to_have_text(["猫头鹰", "Owls"])
    page.locator(".predicate", has_text="sleep").hover()
    expect(tip).to_contain_text("Click it to see its roles")
    page.mouse.move(0, 0)
    expect(tip).to_be_hidden()

    page.keyboard.press("j")
    for expected in "who acts", "When, for how long", "sense is not labelled":
        page.keyboard.press("Tab")
        expect(tip).to_contain_text(expected)
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()

    resize(page, 375)
    page.locator(".span", has_text="夜里").tap()
    expect(tip).to_contain_text("No counterpart")
    expect(tip).to_be_in_viewport(ratio=1)
    page.locator("h1").tap()
    expect(tip).to_be_hidden()


def test_prefixes_and_sound_links_of_unlike_roles_are_explained(page, show):
    source = side("zh", "这 是 书", (1, ("A0", 0, 1), ("A1", 2, 3)))
    target = side("en", "which is paper", (1, ("R-A1", 0, 1), ("A2", 2, 3)))
    target["frames"][0]["roleset"] = "be.01"
    show({"source": source, "target": target, "links": [link(0, 0, (0, 0, True), (1, 1, True))]})
    expect(page.locator(".tag").first).to_have_text("A01≈")
    page.locator(".span", has_text="which").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("A relative word")
    expect(page.get_by_role("tooltip")).to_contain_text("A0 and A1 go together here: the subject")


def test_the_key_has_every_sign_and_role_of_the_file(page, show):
    show(OWLS, HOSTILE)
    key = page.get_by_role("dialog")
    page.keyboard.press("?")
    terms = key.locator("dt:visible").all_text_contents()
    assert {"V", "A0", "A1", "AM-TMP", "<b>role", "C-", "R-", "dotted underline"} <= set(terms)
    assert set("∅+Δ≈≠") <= {term[0] for term in terms}
    assert "swap" not in terms
    page.keyboard.press("Escape")
    expect(key).to_be_hidden()
    resize(page, 375)
    page.get_by_role("button", name="help").tap()
    expect(key).to_be_in_viewport(ratio=1)
    key.get_by_role("button", name="Close").tap()
    expect(key).to_be_hidden()


def test_an_override_does_not_reverse_the_text(page, show):
    show({"id": "\u202eid", "source": side("en", "\u202eabc \u2067xyz", (1, ("A\u202e", 0, 1)))})
    assert words(page) == ["�abc", "�xyz"]
    page.locator(".span").first.hover()
    expect(page.get_by_role("tooltip")).to_be_visible()
    shown = page.locator("body > :not(script)").all_text_contents()
    assert not {"\u202e", "\u2067"} & set("".join(shown))


def test_text_stays_text(page, show):
    show(HOSTILE, ERROR, OVERLAP)
    assert ids(page) == [f"#{MARKUP}", "#bad", "#overlap"]
    expect(page.locator(".error")).to_contain_text("<b>too long")
    assert words(page)[2:] == ["a b", "d", "b c"]
    page.get_by_role("searchbox").fill("alert(1)</")
    expect(page.locator("main mark")).to_have_text("alert(1)</")
    expect(page.locator(".tag")).to_have_text(["V", "<b>role"])
    page.locator(".tag").evaluate_all("tags => tags.forEach(tag => tag.remove())")
    assert page.locator(".side").text_content() == MARKUP


def test_of_5000_pairs_few_are_drawn_and_keys_reach_all(page, show):
    show(*numbered(5000))
    expect(page.get_by_role("status")).to_have_text("5,000 pairs")
    assert page.locator("body :not(script)").count() < 4000
    focused = page.locator(".pair:focus-within")
    for keys, number in ("jj", 2), ("n", 26), ("k", 25), (["ArrowDown"], 26), ("p", 1):
        for key in keys:
            page.keyboard.press(key)
        expect(focused.locator(".id")).to_have_text(f"#{number}")
        expect(focused).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowRight")
    expect(page.locator(":focus")).to_have_text("睡觉 – sleep")
    assert words(focused)[2] == "睡觉"
    page.keyboard.type("/#5000\n")
    expect(focused.locator(".id")).to_have_text("#5000")


def test_on_a_phone_the_arrows_read_through_a_tall_pair(page, show):
    resize(page, 375, 600)
    show(english("tall", "word " * 400), OWLS)
    focused = page.locator(".pair:focus-within .id")
    top = page.locator(".pair").first
    page.locator(".id").first.click()
    expect(page.locator(".keys")).to_be_in_viewport(ratio=1)
    free = page.locator("footer").bounding_box()["y"]
    seen = free - top.bounding_box()["y"]
    while seen < top.bounding_box()["height"]:
        page.keyboard.press("ArrowDown")
        expect(focused).to_have_text("#tall")
        start = -top.bounding_box()["y"]
        assert start < seen < start + free
        seen = start + free
    assert seen > 2 * free
    page.keyboard.press("ArrowDown")
    expect(focused).to_have_text("#owls")


def test_dark_mode_follows_the_system_and_the_button(page, show):
    page.emulate_media(color_scheme="dark")
    show(OWLS)
    expect(page.locator(".pair")).to_have_css("background-color", "rgb(28, 33, 40)")
    page.get_by_role("button", name="Dark").click()
    expect(page.locator(".pair")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="light")
    page.get_by_role("button", name="Dark").click()
    page.reload()
    expect(page.locator(".pair")).to_have_css("background-color", "rgb(28, 33, 40)")


def test_a_page_that_was_cut_short_works(page, show):
    show(OWLS, OWLS, cut=-200)
    expect(page.get_by_role("status")).to_have_text("1 pair")


def test_pairs_draw_themselves_in_a_notebook(page):
    cells = [bisrl.Pair(json.dumps(record))._repr_html_() for record in (OWLS, HOSTILE)]
    page.set_content("<!doctype html><style>.words { display: none }</style>" + "".join(cells))
    assert ids(page) == ["#owls", f"#{MARKUP}"]
    page.get_by_role("button", name="sleep").click()
    assert joined(page) == [["睡觉", "sleep"], ["猫头鹰", "Owls"], ["白天", "by day"]]
    page.locator(".span", has_text="by day").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("When, for how long")
    expect(page.locator(".words").first).to_be_visible()
    expect(page.locator("pre").first).to_be_hidden()

    page.set_content(re.sub("<script>.*</script>", "", cells[1], flags=re.DOTALL))
    expect(page.locator("pre")).to_contain_text(MARKUP)
