// Draws one sentence with its spans and marks. Places in its text count code points.

function drawSpan(span, words, wanted) {
  const name = span.roleset && hasSense(span.roleset) ? span.roleset : span.role;
  const about = aboutSpan(span);
  const label = about.map((row) => row.join(": ")).join(" ");
  const tag = element("span", { class: "tag", role: "img", "aria-label": label }, name);
  // A frame file may go on at length. The tip has it all.
  if (span.meaning) tag.append(element("span", { class: "meaning" }, span.meaning.split(/[,;(]| -- | \/ /)[0].trim()));
  if (span.line?.number) tag.append(element("span", { class: "number" }, span.line.number));
  tag.append(...marksOf(span).map(([sign]) => element("span", { class: "sign" }, sign)));
  const attributes = { class: "span", "data-role": baseRole(span.role), tabindex: 0 };
  span.node = element("span", attributes, element("span", { class: "words" }, ...words), tag);
  span.node.classList.toggle("alone", span.alone);
  span.node.classList.toggle("wanted", wanted);
  return explain(span.node, () => about, () => nodesOf(span.line));
}

// A function that cuts a text into nodes. Each of the `marks` wraps what lies in its range.
function cutter(text, marks) {
  const characters = [...text];
  const edges = [...new Set(marks.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  return (start, end) => {
    const cuts = [start, ...edges.filter((at) => start < at && at < end), Math.min(end, characters.length)];
    return cuts.slice(1).flatMap((to, at) => {
      const from = cuts[at];
      const over = marks.filter((mark) => mark.from <= from && to <= mark.to);
      return from < to ? over.reduce((node, { wrap }) => wrap(node), characters.slice(from, to).join("")) : [];
    });
  };
}

// Ranges of a text as marks of a search.
const highlights = (ranges) =>
  ranges.map(([from, to]) => ({ from, to, wrap: (node) => (node.localName === "mark" ? node : element("mark", {}, node)) }));

// The code points that the tokens from `start` to `end` cover.
const rangeOf = (side, { start, end }) => ({ from: side.offsets[start][0], to: side.offsets[end - 1][1] });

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
function drawSide(side, spans, { marks, wanted, chooseFrame }) {
  const cut = cutter(side.text, marks);
  const inOrder = (parts) => parts.sort((a, b) => a.from - b.from || a.to - b.to);
  const predicates = inOrder(side.frames.map((item) =>
    ({ item, ...rangeOf(side, { start: item.predicate, end: item.predicate + 1 }) })));
  const drawPredicate = ({ item, from, to }) => {
    if (item.predicate === spans[0]?.start) return element("span", {}, ...cut(from, to));
    const node = element("span", { class: "predicate" }, ...cut(from, to));
    node.onclick = () => chooseFrame(item);
    return explain(node, () => [[hasSense(item.roleset) ? item.roleset : "V", "A predicate. Click it to see its roles."]]);
  };
  const words = (from, to) => fill(from, to, predicates, drawPredicate, cut);
  const draw = ({ item, from, to }) => drawSpan(item, words(from, to), wanted(item));
  const [inside, after] = [[], []];
  for (const part of spans.map((item) => ({ item, ...rangeOf(side, item) }))) {
    (inside.some(({ from, to }) => from < part.to && part.from < to) ? after : inside).push(part);
  }
  const nodes = fill(0, Infinity, inOrder(inside), draw, words);
  if (after.length) nodes.push(element("span", { class: "note" }, "   overlapping:"), ...after.map(draw));
  if (!side.text.trim()) nodes.push(element("span", { class: "note" }, "empty"));
  return element("div", { class: "side", lang: side.lang, dir: "auto" }, ...nodes);
}
