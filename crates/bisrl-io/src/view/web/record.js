// Reads a record into what is drawn of it.

const SIDES = ["source", "target"];
const sidesOf = (record) => SIDES.map((name) => record[name]).filter(Boolean);
const baseRole = (role) => role.replace(/^[CR]-/, "");
const isArgument = (span) => span.roleset === undefined;
const lemmaOf = (roleset) => roleset.replace(/\.[^.]*$/, "");
const hasSense = (roleset) => roleset.includes(".") && !roleset.endsWith(".XX");

// What the reader can choose: each link, and each frame that has none. A choice has a frame or
// nothing for each side, its spans, and the lines between them. A frame's first span is its predicate.
function choicesOf(record) {
  const sides = sidesOf(record);
  const links = record.links ?? [];
  const compared = sides.length === 2 && (record.alignment !== undefined || links.length > 0);
  const unlinked = SIDES.slice(0, sides.length).flatMap((name) => {
    const linked = new Set(links.map((link) => link[name]));
    return [...record[name].frames.keys()].filter((at) => !linked.has(at)).map((at) => ({ [name]: at }));
  });
  const place = (link) => link.source ?? Number.MAX_SAFE_INTEGER;
  return [...links, ...unlinked].sort((a, b) => place(a) - place(b)).map((link) => {
    const frames = SIDES.map((name) => record[name]?.frames[link[name]]);
    const spans = frames.map((frame, side) => (frame ? spansOf(frame, sides[side], compared) : []));
    const lines = link.arguments ? [{ ends: [spans[0][0], spans[1][0]], similarity: link.similarity }] : [];
    for (const { source, target, consistent, overlap, similarity } of link.arguments ?? []) {
      const ends = [spans[0][source + 1], spans[1][target + 1]];
      const unlike = consistent && baseRole(ends[0].role) !== baseRole(ends[1].role);
      lines.push({ ends, number: lines.length, inconsistent: !consistent, unlike, overlap, similarity });
    }
    for (const line of lines) {
      const { inconsistent, unlike } = line;
      for (const end of line.ends) Object.assign(end, { alone: false, line, inconsistent, unlike });
    }
    return { frames, spans, lines };
  });
}

function spansOf(frame, { lang, tokens }, compared) {
  const { predicate, roleset } = frame;
  return [
    { role: "V", start: predicate, end: predicate + 1, text: tokens[predicate], roleset, frame, lang, alone: compared },
    ...frame.arguments.map((given) => ({ ...given, frame, lang, alone: compared && baseRole(given.role) !== "V" })),
  ];
}
