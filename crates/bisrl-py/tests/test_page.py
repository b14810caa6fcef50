"""The page of `--to html`, and a pair in a notebook, in Chromium."""

import json
import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import bisrl


def side(lang, words, *frames):
    """A side from its words, and for each frame its predicate and `(role, start, end, marks)`."""
    return {
        "lang": lang,
        "tokens": words.split(),
        "frames": [
            {
                "predicate": predicate,
                "arguments": [
                    {"role": role, "start": start, "end": end, **dict(*marks)}
                    for role, start, end, *marks in arguments
                ],
            }
            for predicate, *arguments in frames
        ],
    }


def link(source, target, *arguments):
    pairs = [{"source": a, "target": b, "consistent": same} for a, b, same in arguments]
    return {"source": source, "target": target, "arguments": pairs}


OWLS = {
    "id": "owls",
    "source": side(
        "zh",
        "😀 猫头鹰 夜里 捕捉 田鼠 ， 白天 睡觉",
        (3, ("A0", 1, 2), ("AM-TMP", 2, 3), ("A1", 4, 5)),
        (7, ("A0", 1, 2), ("AM-TMP", 6, 7, {"projected": True})),
    ),
    "target": side(
        "en",
        "Owls sleep by day and catch the small brown voles of the field",
        (1, ("A1", 0, 1, {"changed": True, "changed_from": "A2"}), ("AM-TMP", 2, 4)),
        (5, ("A0", 0, 1), ("A1", 6, 13)),
    ),
    "links": [link(0, 1, (0, 0, True), (2, 1, True)), link(1, 0, (0, 0, False), (1, 1, True))],
}
MARKUP = "</script><script>alert(1)</script> <!--<script> <img/src/onerror=alert(2)> &amp;\"'"
HOSTILE = {"id": MARKUP, "source": side("en", MARKUP, (1, ("<b>role", 2, 4)))}
OVERLAP = {"id": "overlap", "source": side("en", "a b c d", (3, ("A0", 0, 2), ("A1", 1, 3)))}
ERROR = {"id": "bad", "error": "<b>too long"}


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "these tests need chromium on the PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """A tab in which no script may fail, open a dialog or fetch anything."""
    page = browser.new_page(viewport={"width": 1000, "height": 700})
    faults = []
    for event in "pageerror", "dialog", "console":
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def show(page, cli, tmp_path):
    def show(*records, cut=None):
        lines = "".join(json.dumps(record) + "\n" for record in records)
        status = int(ERROR in records)
        html = cli("convert", "-", "--from=jsonl", "--to=html", input=lines, status=status)
        (tmp_path / "page.html").write_text(html[:cut], "utf-8")
        page.goto((tmp_path / "page.html").as_uri())

    return show


def words(page):
    return page.locator(".span .words").all_text_contents()


def ids(page):
    return page.locator(".pair .id").all_text_contents()


def joined(page):
    """For each line, the words of the spans whose facing edges it touches."""
    return page.locator("path").evaluate_all("""paths => paths.map(path => {
        const stage = path.closest(".stage");
        return [[0, "bottom"], [path.getTotalLength(), "top"]].map(([length, edge]) => {
            const {x, y} = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
            return [...stage.querySelectorAll(".span")].find(span => {
                const box = span.getBoundingClientRect();
                return box.left < x && x < box.right && Math.abs(box[edge] - y) < 1;
            })?.firstChild.textContent;
        });
    })""")


def test_choosing_a_predicate_shows_its_roles_and_marks(page, show):
    show(OWLS)
    assert words(page)[:5] == ["猫头鹰", "夜里", "捕捉", "田鼠", "Owls"]
    expect(page.get_by_role("img", name="no counterpart")).to_have_text("AM-TMP∅")
    page.locator(".predicate", has_text="sleep").click()
    assert words(page) == ["猫头鹰", "白天", "睡觉", "Owls", "sleep", "by day"]
    expect(page.get_by_role("img", name="recovered by BDP")).to_have_text("AM-TMP2+")
    expect(page.get_by_role("img", name="changed it from A2")).to_have_text("A11Δ was A2≠")


def test_lines_join_their_spans_at_any_width(page, show):
    show(OWLS)
    for width in 1000, 300, 520:
        page.set_viewport_size({"width": width, "height": 700})
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        voles = "the small brown voles of the field"
        assert joined(page) == [["捕捉", "catch"], ["猫头鹰", "Owls"], ["田鼠", voles]]
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_text_stays_text(page, show):
    show(HOSTILE, ERROR, OVERLAP)
    assert ids(page) == [f"#{MARKUP}", "#bad", "#overlap"]
    expect(page.locator(".error")).to_contain_text("<b>too long")
    assert words(page)[2:] == ["a b", "d", "b c"]
    page.get_by_role("searchbox").fill("alert(1)</")
    expect(page.locator("mark")).to_have_text("alert(1)</")
    expect(page.locator(".tag")).to_have_text(["V", "<b>role"])
    page.locator(".tag").evaluate_all("tags => tags.forEach(tag => tag.remove())")
    assert page.locator(".side").text_content() == MARKUP


def test_search_and_filters(page, show):
    show(OWLS, OVERLAP, ERROR)
    for query, found in ("OWLS 田鼠", "#owls"), ("#overlap", "#overlap"), ('"too long"', "#bad"):
        page.get_by_role("searchbox").fill(query)
        assert ids(page) == [found]
    page.get_by_role("searchbox").clear()
    for mark, span in ("no counterpart", "夜里"), ("recovered", "白天"), ("changed", "Owls"):
        page.get_by_role("checkbox", name=mark).check()
        assert ids(page) == ["#owls"]
        expect(page.locator(".span.wanted .words")).to_have_text(span)
        page.get_by_role("checkbox", name=mark).uncheck()
    page.get_by_role("combobox").select_option("A0")
    page.reload()
    assert ids(page) == ["#owls", "#overlap"]
    page.get_by_role("checkbox", name="recovered").check()
    expect(page.get_by_role("status")).to_have_text("0 of 3 pairs")


def test_of_5000_pairs_few_are_drawn_and_keys_reach_all(page, show):
    show(*({**OWLS, "id": str(number)} for number in range(1, 5001)))
    expect(page.get_by_role("status")).to_have_text("5,000 pairs")
    assert page.locator("body :not(script)").count() < 3000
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


def test_dark_mode_follows_the_system_and_the_button(page, show):
    page.emulate_media(color_scheme="dark")
    show(OWLS)
    expect(page.locator(".pair")).to_have_css("background-color", "rgb(28, 33, 40)")
    page.get_by_role("button", name="Dark").click()
    expect(page.locator(".pair")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_page_that_was_cut_short_works(page, show):
    show(OWLS, OWLS, cut=-200)
    expect(page.get_by_role("status")).to_have_text("1 pair")


def test_pairs_draw_themselves_in_a_notebook(page):
    cells = [bisrl.Pair(json.dumps(record))._repr_html_() for record in (OWLS, HOSTILE)]
    page.set_content("<!doctype html><style>.words { display: none }</style>" + "".join(cells))
    assert ids(page) == ["#owls", f"#{MARKUP}"]
    page.get_by_role("button", name="sleep").click()
    assert joined(page) == [["睡觉", "sleep"], ["猫头鹰", "Owls"], ["白天", "by day"]]
    expect(page.locator(".words").first).to_be_visible()
    expect(page.locator("pre").first).to_be_hidden()

    page.set_content(re.sub("<script>.*</script>", "", cells[1], flags=re.DOTALL))
    expect(page.locator("pre")).to_contain_text(MARKUP)
