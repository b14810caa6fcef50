// Draws what `bisrl check` found in a pair.

function drawScore({ score, findings }) {
  const node = element("span", { class: "score", tabindex: 0 }, `score ${score.toFixed(2)}`);
  node.classList.toggle("doubtful", findings.length > 0);
  return explain(node, () => [["score", ABOUT_SCORE]]);
}

// The list of a record's findings, and for each side the marks on their words.
function drawFindings(record, wantedKind) {
  const marks = SIDES.map(() => []);
  const items = (record.findings ?? []).map((finding) => {
    const { kind, probability, message } = finding;
    const item = element("li", { tabindex: 0 },
      element("b", {}, kind), " ", element("span", { class: "note" }, percent(probability)), " ", element("bdi", {}, message));
    item.classList.toggle("wanted", kind === wantedKind);
    const nodes = [item];
    const related = () => nodes.filter((node) => node.isConnected);
    const wrap = (words) => {
      nodes.push(explain(element("span", { class: "doubt" }, words), () => [[kind, message]], related));
      return nodes.at(-1);
    };
    SIDES.forEach((name, at) => finding[name] && marks[at].push({ ...rangeOf(record[name], finding[name]), wrap }));
    return explain(item, () => aboutFinding(finding), related);
  });
  return { marks, list: items.length ? element("ul", { class: "findings", "aria-label": "Findings" }, ...items) : "" };
}
