// Says in words what a role, a mark or a link means. `ROLES` comes from the library's own table.

const GUIDES = new Map(ROLES.map((guide) => [guide.role, guide]));

// Each mark: the span's field, its sign, its name, and what it means.
const MARKS = [
  ["alone", "∅", "no counterpart", "Nothing in the other sentence was linked to it. Sound translations have many of these."],
  ["projected", "+", "recovered", "This sentence alone did not offer the span. It was projected from the other one."],
  ["changed", "Δ", "changed by the other language", "This sentence alone would have given the span another role, or none."],
  ["unlike", "≈", "unlike roles that go together", "The two sides name the same part differently. That alone is no error."],
  ["inconsistent", "≠", "roles disagree", "The words correspond, but their roles do not go together: a label or the translation may be wrong."],
].map(([field, sign, name, description]) => ({ field, sign, name, description }));

const KINDS = new Map(Object.entries({
  swap: "The target reverses who does what to whom.",
  negation: "The target drops or adds a negation.",
  number: "The target has another number, amount or date.",
  name: "The target has another person, place or organisation.",
  omission: "The target lacks an argument or clause of the source.",
  addition: "The target has an argument or clause that the source lacks.",
  mistranslation: "The target has a predicate or argument of another meaning.",
  unrelated: "The target is no translation of the source: another sentence, empty, or in the source's language.",
}));

// Why two arguments with different roles correspond all the same.
function whyUnlike({ ends }) {
  const roles = ends.map(({ role }) => baseRole(role));
  const both = roles.join(" and ");
  if (!roles.every((role) => /^A\d$/.test(role))) {
    const meanings = roles.map((role) => `${role} (${GUIDES.get(role)?.meaning ?? "a role of this model"})`);
    return `${meanings.join(" and ")} go together here, since the two sides sort such phrases differently. That alone is no error.`;
  }
  const lemmas = ends.map(({ frame }) => lemmaOf(frame.roleset));
  return lemmas.includes("be") && lemmas.some((lemma) => /^[是为為]$/.test(lemma))
    ? `${both} go together here: the subject and complement of “be” are A1 and A2, and those of 是 are A0 and A1. That alone is no error.`
    : `${both} go together here, since each predicate numbers its roles in its own way. That alone is no error.`;
}

// The marks that a span has, each with its sign and its meaning for this span.
function marksOf(span) {
  return MARKS.filter(({ field }) => span[field]).map(({ field, sign, name, description }) => {
    if (field === "unlike") return [sign, whyUnlike(span.line)];
    if (field !== "changed") return [sign, `${name[0].toUpperCase()}${name.slice(1)}. ${description}`];
    const before = span.changed_from;
    return [before ? `Δ was ${before}` : "Δ new", `The other language changed it from ${before ?? "no role"}.`];
  });
}

function aboutPredicate({ roleset, frame }) {
  const sense = hasSense(roleset)
    ? `the sense ${roleset.slice(lemmaOf(roleset).length + 1)} of “${lemmaOf(roleset)}” in PropBank`
    : "whose sense is not labelled";
  return [hasSense(roleset) ? roleset : "V", `The predicate, ${sense}.${frame.negated ? " It is negated." : ""}`];
}

function aboutRole({ role, meaning, frame }) {
  const base = baseRole(role);
  const guide = GUIDES.get(role) ?? GUIDES.get(base);
  const usual = guide && `${guide.meaning}. ${guide.description}`;
  const own = meaning && meaning !== guide?.meaning && `${meaning}, in ${frame.roleset}.`;
  const prefix = base !== role && !GUIDES.has(role) && role.slice(0, 2);
  return [
    [prefix ? base : role, own || usual || "A role of this model's own."],
    ...(prefix ? [[prefix, GUIDES.get(prefix).description]] : []),
  ];
}

function aboutLine({ ends, number, overlap, similarity }, span) {
  const { text, role } = ends.find((end) => end !== span);
  const shares = [["word overlap", overlap], ["similarity of meaning", similarity]]
    .filter(([, share]) => share != null).map(([name, share]) => `, ${name} ${share.toFixed(2)}`);
  const characters = [...text];
  const quoted = characters.length > 60 ? `${characters.slice(0, 59).join("")}…` : text;
  return [number ? `Link ${number}` : "Link", `Corresponds to “${quoted}” (${role})${shares.join("")}.`];
}

// All that there is to say of a span, as terms with their explanations.
function aboutSpan(span) {
  return [
    ...(isArgument(span) ? aboutRole(span) : [aboutPredicate(span)]),
    ...(span.line ? [aboutLine(span.line, span)] : []),
    ...marksOf(span),
    ...(span.probability == null ? [] : [[span.probability.toFixed(2), "The role's probability, from this sentence alone."]]),
  ];
}

const percent = (share) => `${Math.round(100 * share)}%`;
const ABOUT_SCORE = "How faithful the translation seems, from 0 to 1. Higher is better.";

function aboutFinding({ kind, probability }) {
  return [[kind, KINDS.get(kind)], [percent(probability), "How likely it is that this error is real."]];
}
