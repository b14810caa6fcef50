// Draws one record. Users' text only ever becomes text nodes and attribute values.

const MEANINGS = new Map(Object.entries({
  A0: "agent", A1: "patient or theme", "AM-ADV": "adverbial", "AM-CAU": "cause",
  "AM-DIR": "direction", "AM-DIS": "discourse", "AM-EXT": "extent", "AM-LOC": "place",
  "AM-MNR": "manner", "AM-MOD": "modal", "AM-NEG": "negation", "AM-PRP": "purpose", "AM-TMP": "time",
}));

function element(tag, attributes, ...children) {
  const node = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const sidesOf = (record) => [record.source, record.target].filter(Boolean);
const baseRole = (role) => role.replace(/^[CR]-/, "");

// What the reader can choose: each link, and each frame that has none. A choice has a frame or
// nothing for each side, its spans, and the lines between them. A frame's first span is its predicate.
function choicesOf(record) {
  const sides = sidesOf(record);
  const links = record.links ?? [];
  const compared = sides.length === 2 && (record.alignment !== undefined || links.length > 0);
  const unlinked = ["source", "target"].slice(0, sides.length).flatMap((name) => {
    const linked = new Set(links.map((link) => link[name]));
    return [...record[name].frames.keys()].filter((at) => !linked.has(at)).map((at) => ({ [name]: at }));
  });
  const place = (link) => link.source ?? Number.MAX_SAFE_INTEGER;
  return [...links, ...unlinked].sort((a, b) => place(a) - place(b)).map((link) => {
    const frames = [record.source.frames[link.source], record.target?.frames[link.target]];
    const spans = frames.map((frame) => (frame ? spansOf(frame, compared) : []));
    const lines = link.arguments ? [{ ends: [spans[0][0], spans[1][0]] }] : [];
    for (const { source, target, consistent } of link.arguments ?? []) {
      const ends = [spans[0][source + 1], spans[1][target + 1]];
      lines.push({ ends, number: lines.length, inconsistent: !consistent });
    }
    for (const { ends, number, inconsistent } of lines) {
      for (const end of ends) Object.assign(end, { alone: false, number, inconsistent });
    }
    return { frames, spans, lines };
  });
}

function spansOf({ predicate, roleset, arguments: given }, compared) {
  return [
    { role: "V", start: predicate, end: predicate + 1, roleset, alone: compared },
    ...given.map((argument) => ({ ...argument, alone: compared && baseRole(argument.role) !== "V" })),
  ];
}

// Each mark of a span: its sign, and what that means.
function marksOf(span) {
  const before = span.changed_from ?? "no role";
  return [
    span.alone && ["∅", "no counterpart"],
    span.projected && ["+", "recovered by BDP"],
    span.changed && [span.changed_from ? `Δ was ${before}` : "Δ new", `the other language changed it from ${before}`],
    span.inconsistent && ["≠", "the two roles disagree"],
  ].filter(Boolean);
}

function drawSpan(span, words, wanted) {
  const marks = marksOf(span);
  const name = span.roleset && !span.roleset.endsWith(".XX") ? span.roleset : span.role;
  const about = [
    span.roleset ? "predicate" : span.role,
    MEANINGS.get(baseRole(span.role)),
    span.probability != null && `probability ${span.probability.toFixed(2)}`,
    span.number && `link ${span.number}`,
    ...marks.map(([, meaning]) => meaning),
  ].filter(Boolean).join(", ");
  const tag = element("span", { class: "tag", role: "img", "aria-label": about }, name);
  if (span.number) tag.append(element("span", { class: "number" }, span.number));
  tag.append(...marks.map(([sign]) => element("span", { class: "sign" }, sign)));
  const attributes = { class: "span", "data-role": baseRole(span.role), title: about };
  span.node = element("span", attributes, element("span", { class: "words" }, ...words), tag);
  span.node.classList.toggle("alone", span.alone);
  span.node.classList.toggle("wanted", wanted);
  return span.node;
}

// A function that cuts a side's text by code points, and marks the matches of the patterns.
function cutter(text, patterns) {
  const starts = [0];
  for (const character of text) starts.push(starts.at(-1) + character.length);
  const found = new Uint8Array(text.length);
  for (const match of patterns.flatMap((pattern) => [...text.matchAll(pattern)])) {
    found.fill(1, match.index, match.index + match[0].length);
  }
  return (start, end) => {
    const nodes = [];
    for (let at = starts[start], last = starts[end] ?? text.length; at < last; ) {
      const from = at;
      while (at < last && found[at] === found[from]) at++;
      nodes.push(found[from] ? element("mark", {}, text.slice(from, at)) : text.slice(from, at));
    }
    return nodes;
  };
}

// Fills a run of text: `draw` makes each of the `parts` that lies in it, and `plain` the rest.
function fill(from, to, parts, draw, plain) {
  const nodes = [];
  for (const part of parts) {
    if (part.from < from || part.to > to) continue;
    nodes.push(...plain(from, part.from), draw(part));
    from = part.to;
  }
  return [...nodes, ...plain(from, to)];
}

// A sentence with its spans. A span that overlaps another stands after the sentence.
function drawSide(side, spans, chooseFrame, { patterns, wanted }) {
  const cut = cutter(side.text, patterns);
  const placed = (item, start, end) => ({ item, from: side.offsets[start][0], to: side.offsets[end - 1][1] });
  const inOrder = (parts) => parts.sort((a, b) => a.from - b.from || a.to - b.to);
  const predicates = inOrder(side.frames.map((frame) => placed(frame, frame.predicate, frame.predicate + 1)));
  const drawPredicate = ({ item, from, to }) => {
    if (item.predicate === spans[0]?.start) return element("span", {}, ...cut(from, to));
    const node = element("span", { class: "predicate", title: item.roleset }, ...cut(from, to));
    node.onclick = () => chooseFrame(item);
    return node;
  };
  const words = (from, to) => fill(from, to, predicates, drawPredicate, cut);
  const draw = ({ item, from, to }) => drawSpan(item, words(from, to), wanted(item));
  const [inside, after] = [[], []];
  for (const part of spans.map((span) => placed(span, span.start, span.end))) {
    (inside.some(({ from, to }) => from < part.to && part.from < to) ? after : inside).push(part);
  }
  const nodes = fill(0, Infinity, inOrder(inside), draw, words);
  if (after.length) nodes.push(element("span", { class: "note" }, "   overlapping:"), ...after.map(draw));
  if (!side.text.trim()) nodes.push(element("span", { class: "note" }, "empty"));
  return element("div", { class: "side", lang: side.lang }, ...nodes);
}

// Runs each line straight out of its sentence, and bends it in the gap between the two.
function layOut(stage, lines) {
  if (!lines.length || !stage.isConnected) return;
  const origin = stage.getBoundingClientRect();
  const [upper, lower] = [...stage.querySelectorAll(".side")].map((side) => side.getBoundingClientRect());
  const [top, bottom] = [upper.bottom - origin.top, lower.top - origin.top];
  const middle = (top + bottom) / 2;
  const shapes = lines.map(({ ends }) => {
    const [from, to] = ends.map((end) => end.node.getBoundingClientRect());
    const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - origin.left);
    const [y1, y2] = [from.bottom - origin.top, to.top - origin.top];
    return `M${x1} ${y1}V${top}C${x1} ${middle} ${x2} ${middle} ${x2} ${bottom}V${y2}`;
  });
  lines.forEach((line, at) => line.node.setAttribute("d", shapes[at]));
  stage.style.cssText = `--top: ${top}px; --bottom: ${bottom}px`;
}

function drawLine(line) {
  line.node = element("path", { "data-role": baseRole(line.ends[0].role) });
  line.node.classList.toggle("inconsistent", Boolean(line.inconsistent));
  const nodes = [line, ...line.ends].map((part) => part.node);
  for (const node of nodes) {
    node.onpointerenter = node.onpointerleave = ({ type }) =>
      nodes.forEach((part) => part.classList.toggle("lit", type === "pointerenter"));
  }
  return line.node;
}

// A record as an element. `patterns` are the words to mark, and `wanted` says which spans to stress.
function drawPair(record, { patterns = [], wanted = () => false } = {}) {
  const bar = element("div", { class: "choices" }, element("span", { class: "id" }, `#${record.id}`));
  const card = element("article", { class: "pair", "aria-label": `Pair ${record.id}`, tabindex: -1 }, bar);
  if (record.error !== undefined) {
    card.append(element("p", { class: "error" }, element("b", {}, "Not labelled: "), record.error));
    return card;
  }
  const [sides, choices] = [sidesOf(record), choicesOf(record)];
  const stage = card.appendChild(element("div", { class: "stage" }));
  stage.classList.toggle("linked", record.links?.length > 0);
  const isWanted = ({ spans }) => spans.flat().some(wanted);
  const buttons = choices.map((choice, at) => {
    const names = choice.frames.flatMap((frame, side) =>
      frame ? element("bdi", { lang: sides[side].lang }, sides[side].tokens[frame.predicate]) : []);
    const button = element("button", { type: "button" }, names[0]);
    if (names[1]) button.append(" – ", names[1]);
    if (choice.spans.flat()[0].alone) button.append(" ∅");
    button.classList.toggle("wanted", isWanted(choice));
    button.onclick = () => choose(at);
    return button;
  });
  bar.append(...(buttons.length ? buttons : [element("span", { class: "note" }, "no predicates")]));

  let chosen;
  function choose(at) {
    chosen = at;
    const { spans, lines } = choices[at] ?? { spans: [[], []], lines: [] };
    const chooseFrame = (frame) => {
      choose(choices.findIndex(({ frames }) => frames.includes(frame)));
      buttons[chosen].focus({ preventScroll: true });
    };
    stage.replaceChildren(...sides.map((side, n) => drawSide(side, spans[n], chooseFrame, { patterns, wanted })));
    stage.append(element("svg", { "aria-hidden": true }, ...lines.map(drawLine)));
    buttons.forEach((button, n) => {
      button.setAttribute("aria-pressed", n === at);
      button.tabIndex = n === at ? 0 : -1;
    });
    layOut(stage, lines);
  }
  const isNamed = ({ frames }) => frames.some((frame, side) => frame && patterns.some((pattern) =>
    `${sides[side].tokens[frame.predicate]} ${frame.roleset}`.search(pattern) >= 0));
  const preferred = [isWanted, isNamed, ({ lines }) => lines.length].map((test) => choices.findIndex(test));
  choose(preferred.find((at) => at >= 0) ?? 0);

  new ResizeObserver(() => layOut(stage, choices[chosen]?.lines ?? [])).observe(stage);
  card.onkeydown = (event) => {
    const step = { ArrowLeft: -1, h: -1, ArrowRight: 1, l: 1 }[event.key];
    if (!step || !choices.length || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    choose((chosen + step + choices.length) % choices.length);
    buttons[chosen].focus();
  };
  return card;
}
