// Finds the terms of a search in a record.

// A letter or digit of a script that has spaces between its words.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"];
const LETTER = `[[\\p{L}\\p{N}\\p{M}]--[${UNSPACED.map((script) => `\\p{sc=${script}}`).join("")}]]`;
const [STARTS_WORD, ENDS_WORD] = [`^${LETTER}`, `${LETTER}$`].map((source) => new RegExp(source, "v"));

// Text as it is compared: in lower case, with plain forms for full-width and typographic
// characters, and without accents or invisible characters.
const fold = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\p{DI}]/gu, "")
  .replace(/[‘’‚‛ʼ]/g, "'").replace(/[“”„‟«»「」『』]/g, '"').replace(/[‐-―−]/g, "-").replace(/。/g, ".").replace(/ς/g, "σ");

// `start` and `end` say whether the term may go on into a longer word there.
function patternOf(words, [start, end]) {
  const edge = (open, isWord, look) => (open ? `${LETTER}*` : isWord.test(words) ? `(?${look}${LETTER})` : "");
  const literal = words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  return new RegExp(edge(start, STARTS_WORD, "<!") + literal + edge(end, ENDS_WORD, "!"), "gv");
}

// A search's terms. Quotes keep a phrase together, and a star at either end stands for any letters.
function termsOf(query) {
  return [...fold(query).matchAll(/"\s*([^"\s][^"]*)"?|\S+/g)].map((match) => {
    const typed = (match[1] ?? match[0]).trim();
    const words = typed.replace(/^\*+|\*+$/g, "");
    const open = words ? [typed.startsWith("*"), typed.endsWith("*")] : [];
    return { typed, words: words || typed, pattern: patternOf(words || typed, open) };
  });
}

// What is searched of a record, folded.
function indexOf(record) {
  const sides = sidesOf(record);
  return {
    id: fold(`#${record.id}`),
    texts: (record.error === undefined ? sides.map(({ text }) => text) : [record.error]).map(fold),
    rolesets: sides.map(({ frames }) => frames.map(({ roleset }) => fold(roleset))),
  };
}

const inText = ({ pattern }, text) => text.search(pattern) >= 0;

// A term finds a roleset by its lemma, or by its name from the start. A sense alone finds nothing.
const inRoleset = (term, roleset) =>
  term.words.includes(".") ? roleset.search(term.pattern) === 0 : inText(term, lemmaOf(roleset).replaceAll("_", " "));

function matches(term, { id, texts, rolesets }) {
  return term.typed === id || texts.some((text) => inText(term, text)) ||
    rolesets.some((side) => side.some((roleset) => inRoleset(term, roleset)));
}

// The ranges of code points in `text` whose folded form a term matches.
function rangesIn(text, { pattern }) {
  const pieces = [...text].map(fold);
  const origins = pieces.flatMap((piece, at) => Array(piece.length).fill(at));
  return [...pieces.join("").matchAll(pattern)].map(({ index, 0: found }) => {
    let end = origins[index + found.length - 1] + 1;
    while (pieces[end] === "") end++;
    return [origins[index], end];
  });
}

// Where and why each term matches a record.
function hitsOf(terms, record) {
  const [sides, { id, rolesets }] = [sidesOf(record), indexOf(record)];
  return terms.flatMap((term) => {
    const hit = (side, ranges, reason) => (ranges.length ? [{ term: `“${term.typed}”`, side, ranges, reason }] : []);
    if (term.typed === id) return [{ term: `“${term.typed}”`, ranges: [], reason: "as the pair's id" }];
    if (record.error !== undefined) return hit(0, rangesIn(record.error, term), "in the error");
    return sides.flatMap((side, at) => {
      const ranges = rangesIn(side.text, term);
      const byRoleset = side.frames.filter((_, n) => inRoleset(term, rolesets[at][n])).flatMap(({ predicate, roleset }) => {
        const [from, to] = side.offsets[predicate];
        if (ranges.some(([start, end]) => start < to && from < end)) return [];
        return hit(at, [[from, to]], `in ${roleset}, the roleset of “${side.tokens[predicate]}”`);
      });
      const name = sides[1 - at]?.lang === side.lang ? SIDES[at] : side.lang;
      return [...hit(at, ranges, `in the ${name} text`), ...byRoleset];
    });
  });
}
