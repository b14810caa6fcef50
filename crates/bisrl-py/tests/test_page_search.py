"""The page's search, filters and address, in Chromium."""

from pages import ERROR, OVERLAP, OWLS, english, ids, numbered, search, side, words
from playwright.sync_api import expect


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


def test_words_match_whole_and_in_their_plain_forms(page, show):
    texts = {
        "war": "The War's end",
        "howard": "Howard left the warehouse",
        "postwar": "postwar Ｃafé prices don’t “rise” ２０%",
    }
    mixed = {"id": "mixed", "source": side("zh", "他们说war，很ﬁne", (0,))}
    show(*(english(id, text) for id, text in texts.items()), mixed, OWLS)
    for query, found, marked in [
        ("war", "war mixed", ["War", "war"]),
        ("ＷＡＲ", "war mixed", ["War", "war"]),
        ("war*", "war howard mixed", ["War", "warehouse", "war"]),
        ("*war", "war postwar mixed", ["War", "postwar", "war"]),
        ("wa", "", []),
        ("cafe don't 20%", "postwar", ["Ｃafé", "don’t", "２０%"]),
        ("war’s", "war", ["War's"]),
        ("“left  the”", "howard", ["left the"]),
        ('"the left"', "", []),
        ("们说 war, fine", "mixed", ["们说", "war，", "ﬁne"]),
        ("田", "owls", ["田"]),
        ("xx", "", []),
        ("01", "", []),
        ("* ( [", "", []),
    ]:
        assert search(page, query) == [f"#{id}" for id in found.split()], query
        assert page.locator("main mark").all_text_contents() == marked, query
    search(page, "wa")
    assert "wa*" in page.locator("main").get_attribute("data-empty")


def test_a_hit_says_why_it_matched(page, show):
    sold = {"id": "7", "source": side("en", "We came and sold it", (1,), (3, ("A1", 4, 5)))}
    sold["source"]["frames"][1]["roleset"] = "sell.01"
    show(sold, ERROR)
    for query, why, marked in [
        ("sell", "“sell” in sell.01, the roleset of “sold”", ["sold"]),
        (
            "sell.01 it",
            "“sell.01” in sell.01, the roleset of “sold”; “it” in the en text",
            ["sold", "it"],
        ),
        ("#7", "“#7” as the pair's id", []),
        ("long", "“long” in the error", ["long"]),
    ]:
        search(page, query)
        expect(page.locator(".why")).to_have_text(f"Found {why}")
        assert page.locator("main mark").all_text_contents() == marked
    search(page, "sell")
    assert words(page) == ["sold", "it"]
    assert search(page, "sell.02") == []


def test_the_address_names_the_pair_and_its_predicate(page, show):
    odd = {**OWLS, "id": "a+b & 猫=1"}
    start = show(*numbered(100), odd, odd)
    current = page.locator(".pair:focus-within")

    def visit(address):
        page.goto("about:blank")
        page.goto(address)

    visit(f"{start}#70")
    expect(current.locator(".id")).to_have_text("#70")
    expect(current).to_be_in_viewport(ratio=1)
    page.get_by_label("Pair 71").get_by_role("button", name="sleep").click()
    assert page.url == f"{start}#pair=71&predicate=2"
    assert current.locator(".id").get_attribute("href") == "#pair=71&predicate=2"
    visit(page.url)
    expect(current.locator(".id")).to_have_text("#71")
    expect(current).to_be_in_viewport(ratio=1)
    assert "睡觉" in words(current)

    page.goto(f"{start}#page=5")
    page.locator(".id").last.click()
    visit(page.url)
    expect(page.locator(".pair").last).to_have_attribute("aria-current", "true")
    visit(f"{start}#search=nothing&pair=30")
    expect(current.locator(".id")).to_have_text("#30")
    page.goto(f"{start}#999")
    expect(page.get_by_role("alert")).to_have_text("No pair has the id 999.")


def test_back_undoes_a_search(page, show):
    page.clock.set_fixed_time(0)
    show(*numbered(60), english("war", "war"))
    page.keyboard.type("njj")
    page.keyboard.type("/war")
    assert ids(page) == ["#war"]
    page.get_by_role("checkbox", name="changed").check()
    assert ids(page) == []
    page.go_back()
    expect(page.get_by_role("status")).to_have_text("1 of 61 pairs")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("")
    expect(page.locator(".pair:focus-within .id")).to_have_text("#28")
    page.go_forward()
    expect(page.get_by_role("searchbox")).to_have_value("war")
