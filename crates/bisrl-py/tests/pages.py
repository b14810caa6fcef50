"""Records to show in a page, and ways to read what it shows."""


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
        (5, ("A0", 0, 1, {"meaning": "catcher, hunter"}), ("A1", 6, 13)),
    ),
    "links": [link(0, 1, (0, 0, True), (2, 1, True)), link(1, 0, (0, 0, False), (1, 1, True))],
}
OWLS["target"]["frames"][1]["roleset"] = "catch.01"
MARKUP = "</script><script>alert(1)</script> <!--<script> <img/src/onerror=alert(2)> &amp;\"'"
HOSTILE = {"id": MARKUP, "source": side("en", MARKUP, (1, ("<b>role", 2, 4)))}
OVERLAP = {"id": "overlap", "source": side("en", "a b c d", (3, ("A0", 0, 2), ("A1", 1, 3)))}
ERROR = {"id": "bad", "error": "<b>too long"}


def english(id, text):
    return {"id": id, "source": side("en", text)}


def numbered(count):
    return [{**OWLS, "id": str(number)} for number in range(1, count + 1)]


def words(page):
    return page.locator(".span .words").all_text_contents()


def ids(page):
    return page.locator(".pair .id").all_text_contents()


def joined(page):
    """For each line, the words of the spans whose facing edges it touches."""
    return page.locator("svg:visible path").evaluate_all("""paths => paths.map(path => {
        const stage = path.closest(".stage");
        return [[0, "bottom"], [path.getTotalLength(), "top"]].map(([length, edge]) => {
            const {x, y} = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
            const spans = [...stage.querySelectorAll(".span")];
            return spans.find(span => [...span.children].some(part => {
                const box = part.getBoundingClientRect();
                return box.left < x && x < box.right && Math.abs(box[edge] - y) < 3;
            }))?.firstChild.textContent;
        });
    })""")


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    return ids(page)


def resize(page, width, height=700):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
