// Joins corresponding spans: by lines where each can be followed, and otherwise by a list.

// The least distance between two lines, in pixels.
const CLEARANCE = 8;
// In a narrower stage, no line may run past another row of its sentence.
const ROOMY = 600;

// Where a line leaves its span for the `edge` of the sentence: as near the middle as keeps it off
// the other lines, and off the labels on its way. `null` if there is no such place.
function lane(end, edge, obstacles, taken) {
  const [words, tag] = [...end.node.children].map((node) => node.getBoundingClientRect());
  const down = edge > words.top;
  const start = (x) => (tag.left < x && x < tag.right ? tag : words)[down ? "bottom" : "top"];
  const passed = obstacles.filter((box) => (down ? box.top >= tag.bottom - 1 : box.bottom <= tag.top + 1));
  const middle = (tag.left + tag.right) / 2;
  for (let step = 0; step <= Math.max(words.width, tag.width) / 2 - 4; step += 2) {
    for (const x of [middle - step, middle + step]) {
      const blocked = passed.some((box) => box.left - 4 < x && x < box.right + 4);
      if (blocked || taken.some((other) => Math.abs(other - x) < CLEARANCE)) continue;
      taken.push(x);
      return { x, y: start(x) };
    }
  }
  return null;
}

// Runs each line straight out of its sentence, and bends it in the gap between the two.
function layOut(stage, lines) {
  stage.classList.remove("crowded");
  if (!lines.length || !stage.isConnected) return;
  const origin = stage.getBoundingClientRect();
  const sides = [...stage.querySelectorAll(".side")];
  const edges = [sides[0].getBoundingClientRect().bottom, sides[1].getBoundingClientRect().top];
  const lanes = sides.map((side, at) => {
    const obstacles = [...side.querySelectorAll(".tag")].map((node) => node.getBoundingClientRect());
    const taken = [];
    const distance = ({ ends }) => Math.abs(ends[at].node.getBoundingClientRect()[at ? "top" : "bottom"] - edges[at]);
    const reach = origin.width < ROOMY ? CLEARANCE : Infinity;
    // The spans nearest the gap keep their middles.
    const nearestFirst = lines.toSorted((a, b) => distance(a) - distance(b));
    return new Map(nearestFirst.map((line) =>
      [line, distance(line) > reach ? null : lane(line.ends[at], edges[at], obstacles, taken)]));
  });
  if (lanes.some((side) => [...side.values()].includes(null))) return stage.classList.add("crowded");
  const [top, bottom] = edges.map((y) => y - origin.top);
  const middle = (top + bottom) / 2;
  const dot = (x, y) => `M${x - 1.5} ${y}a1.5 1.5 0 0 0 3 0a1.5 1.5 0 0 0 -3 0`;
  for (const line of lines) {
    const [[x1, y1], [x2, y2]] = lanes.map((side) => side.get(line)).map(({ x, y }) => [x - origin.left, y - origin.top]);
    const curve = `M${x1} ${y1}V${top}C${x1} ${middle} ${x2} ${middle} ${x2} ${bottom}V${y2}`;
    line.node.setAttribute("d", dot(x1, y1) + curve + dot(x2, y2));
  }
  stage.style.cssText = `--top: ${top - 6}px; --bottom: ${bottom + 6}px`;
}

function drawLine(line) {
  line.node = element("path", { "data-role": baseRole(line.ends[0].role) });
  line.node.classList.toggle("inconsistent", Boolean(line.inconsistent));
  return line.node;
}

function drawRow(line) {
  const cells = line.ends.map(({ role, text, lang }) =>
    element("span", { "data-role": baseRole(role) }, element("b", {}, role), " ", element("bdi", { lang }, text)));
  const number = element("span", line.number ? { class: "number" } : {}, line.number ?? "");
  const sign = MARKS.find(({ field }) => line[field])?.sign ?? "–";
  line.row = element("li", {}, number, cells[0], element("span", {}, sign), cells[1]);
  return line.row;
}

function drawLines(lines) {
  return [
    element("svg", { "aria-hidden": true }, ...lines.map(drawLine)),
    element("ol", { class: "links", "aria-label": "What corresponds" }, ...lines.map(drawRow)),
  ];
}

// The nodes that stand for a line.
const nodesOf = (line) => (line ? [line.node, line.row, ...line.ends.map(({ node }) => node)] : []);
