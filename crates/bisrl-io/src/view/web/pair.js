// Draws one record as a card.

function drawButton({ frames, spans }, sides) {
  const names = frames.flatMap((frame, side) =>
    frame ? element("bdi", { lang: sides[side].lang }, sides[side].tokens[frame.predicate]) : []);
  const button = element("button", { type: "button" }, names[0]);
  if (names[1]) button.append(" – ", names[1]);
  if (spans.flat()[0].alone) button.append(" ∅");
  return button;
}

// A record as an element, whose `chosen` is the place of the predicate shown, or -1 for none, and
// whose `layOut` draws the lines. Of the options, `hits` say where a search matched, `wanted`
// which spans to stress, `kind` which findings, and `predicate` which predicate to show first.
function drawPair(record, { hits = [], wanted = () => false, kind, predicate, onChoose } = {}) {
  const bar = element("div", { class: "choices" }, element("a", { class: "id" }, `#${record.id}`));
  const card = element("article", { class: "pair", "aria-label": `Pair ${record.id}`, tabindex: -1 }, bar);
  const found = (side) => highlights(hits.filter((hit) => hit.side === side).flatMap((hit) => hit.ranges));
  const reasons = hits.flatMap(({ term, reason }, at) => [at ? "; " : "Found ", element("bdi", {}, term), ` ${reason}`]);
  const why = hits.length ? element("p", { class: "why" }, ...reasons) : "";
  if (record.error !== undefined) {
    const message = cutter(record.error, found(0))(0, Infinity);
    card.append(element("p", { class: "error" }, element("b", {}, "Not labelled: "), ...message), why);
    return card;
  }
  const [sides, choices, checked] = [sidesOf(record), choicesOf(record), record.score != null];
  const [stage, findings] = [element("div", { class: "stage" }), drawFindings(record, kind)];
  card.append(stage, findings.list, why);
  const isWanted = ({ spans }) => spans.flat().some(wanted);
  const buttons = choices.map((choice, at) => {
    const button = drawButton(choice, sides);
    button.classList.toggle("wanted", isWanted(choice));
    // A checked pair starts as plain sentences, and a second click goes back to them.
    button.onclick = () => choose(checked && at === card.chosen ? -1 : at);
    return button;
  });
  if (checked) bar.append(drawScore(record));
  bar.append(...(buttons.length ? buttons : [element("span", { class: "note" }, "no predicates")]));

  function draw(at) {
    const { spans, lines } = choices[at] ?? { spans: [[], []], lines: [] };
    const chooseFrame = (frame) => choose(choices.findIndex(({ frames }) => frames.includes(frame)));
    const options = (side) => ({ marks: [...found(side), ...findings.marks[side]], wanted, chooseFrame });
    stage.replaceChildren(...sides.map((side, n) => drawSide(side, spans[n], options(n))), ...drawLines(lines));
    stage.classList.toggle("linked", lines.length > 0);
    buttons.forEach((button, n) => {
      button.setAttribute("aria-pressed", n === at);
      button.tabIndex = n === Math.max(at, 0) ? 0 : -1;
    });
    Object.assign(card, { chosen: at, layOut: () => layOut(stage, lines) });
  }
  function choose(at) {
    draw(at);
    card.layOut();
    buttons[at]?.focus({ preventScroll: true });
    onChoose?.();
  }
  // A hit in the predicate comes before one in its arguments.
  const isHit = (count) => ({ spans }) => hits.some(({ side, ranges }) => spans[side]?.slice(0, count).some((span) => {
    const { from, to } = rangeOf(sides[side], span);
    return ranges.some(([start, end]) => start < to && from < end);
  }));
  const tests = [(_, at) => at === predicate, isWanted];
  if (!checked) tests.push(isHit(1), isHit(Infinity), ({ lines }) => lines.length, () => true);
  draw(tests.map((test) => choices.findIndex(test)).find((at) => at >= 0) ?? -1);

  // The bar is as wide as the stage, and laying out the lines does not change its size.
  new ResizeObserver(() => card.layOut()).observe(bar);
  showTipsIn(card);
  card.onkeydown = (event) => {
    const step = { ArrowLeft: -1, h: -1, ArrowRight: 1, l: 1 }[event.key];
    if (!step || !choices.length || hasModifier(event)) return;
    event.preventDefault();
    event.stopPropagation();
    choose((Math.max(card.chosen + step, -1) + choices.length) % choices.length);
  };
  return card;
}
