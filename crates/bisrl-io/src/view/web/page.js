// The page around the pairs: filters, pages and the address. The address holds the filters, and the
// page or the pair and its predicate, so that a view can be reloaded, bookmarked or sent on.

const PAGE_SIZE = 25;
// Keystrokes with no longer pause between them, in milliseconds, are one search to the Back button.
const PAUSE = 1000;
const [form, list, search, count, notice, pageBox, pages, previous, next] =
  ["filters", "pairs", "search", "count", "notice", "page", "pages", "previous", "next"].map(byId);

// Of each record, only what the filters need is kept. The rest is read again when it is shown.
const uses = new Map();
const entries = [...document.querySelectorAll('script[type="application/json"]')].flatMap((script) => {
  let record;
  try {
    record = JSON.parse(script.text);
  } catch {
    return []; // The file ends in the middle of this record.
  }
  const { id, score, findings = [] } = record;
  const error = record.error !== undefined;
  const spans = (error ? [] : choicesOf(record)).flatMap((choice) => choice.spans.flat()).filter(isArgument)
    .map(({ role, alone, projected, changed, unlike, inconsistent }) => ({ role, alone, projected, changed, unlike, inconsistent }));
  // Ids may repeat, and `nth` tells such pairs apart.
  const nth = uses.set(id, (uses.get(id) ?? 0) + 1).get(id);
  return { script, id, nth, error, score, kinds: findings.map(({ kind }) => kind), index: indexOf(record), spans };
});
const checked = entries.some(({ score }) => score != null);
const worstFirst = entries.toSorted((a, b) => (a.score ?? 2) - (b.score ?? 2));

let shown = entries;
let view = {};
let page = 1;
let typedAt = -Infinity;

// Every term must occur. One argument must have the role and all the marks.
function filter() {
  const { role, error, kind, order } = Object.fromEntries(new FormData(form));
  const terms = termsOf(search.value);
  const marks = MARKS.map(({ field }) => field).filter((field) => form.elements[field].checked);
  const narrowed = Boolean(role) || marks.length > 0;
  const wanted = (span) =>
    narrowed && isArgument(span) && (!role || span.role === role) && marks.every((mark) => span[mark]);
  view = { terms, wanted, kind };
  shown = (order ? entries : worstFirst).filter((entry) =>
    (!error || entry.error) && (!narrowed || entry.spans.some(wanted)) &&
    (!kind || entry.kinds.some((found) => [found, "any"].includes(kind))) &&
    terms.every((term) => matches(term, entry.index)));
}

const lastPage = () => Math.max(1, Math.ceil(shown.length / PAGE_SIZE));

function address(fields) {
  return `#${new URLSearchParams(fields.filter(([, value]) => value))}`;
}

const placeOf = ({ entry, chosen = -1 }) => [["pair", entry.id], ["nth", entry.nth > 1 && entry.nth], ["predicate", chosen + 1]];

// Puts the filters and a place in the address: as a new step for the Back button, or in place of the last.
function remember(place, isStep) {
  const hash = address([...new FormData(form), ...place]);
  if (hash === (location.hash || "#")) return;
  try {
    history[isStep ? "pushState" : "replaceState"](null, "", hash);
  } catch {
    // A page inside a notebook's frame has no address of its own.
  }
}

function drawCard(entry, predicate) {
  const record = JSON.parse(entry.script.text);
  const visit = () => {
    link.href = address(placeOf(card));
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    card.setAttribute("aria-current", true);
    typedAt = -Infinity;
    remember(placeOf(card));
  };
  const card = drawPair(record, { ...view, hits: hitsOf(view.terms, record), predicate, onChoose: visit });
  const link = Object.assign(card, { entry }).querySelector(".id");
  Object.assign(link, { href: address(placeOf(card)), title: "A link to this pair and predicate" });
  link.onclick = (event) => {
    if (hasModifier(event) || event.shiftKey) return;
    event.preventDefault();
    focusOn(card);
  };
  card.addEventListener("focusin", visit);
  return card;
}

function emptyMessage() {
  if (!entries.length) return "There are no pairs.";
  const term = view.terms.findLast(({ typed, words }) => typed === words && /^\p{L}+$/u.test(words) && ENDS_WORD.test(words));
  return `No pair matches.${term ? ` Words match whole: ${term.words}* finds those that start so.` : ""}`;
}

// Draws a page. The `named` entry, if it is there, opens at this `predicate`.
function show(number, named, predicate) {
  page = Math.min(Math.max(Math.trunc(number) || 1, 1), lastPage());
  const onPage = shown.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  list.replaceChildren(...onPage.map((entry) => drawCard(entry, entry === named ? predicate : undefined)));
  for (const card of list.children) card.layOut?.();
  list.dataset.empty = emptyMessage();
  notice.replaceChildren();
  const [some, all] = [shown, entries].map(({ length }) => length.toLocaleString("en"));
  count.textContent = `${some === all ? "" : `${some} of `}${all} ${entries.length === 1 ? "pair" : "pairs"}`;
  pageBox.value = page;
  pageBox.max = pages.textContent = lastPage();
  pageBox.parentNode.hidden = lastPage() === 1;
  [previous.disabled, next.disabled] = [page === 1, page === lastPage()];
  padScrolling();
  scrollTo(0, 0);
}

function go(number, isStep = false) {
  show(number);
  remember([["page", page > 1 && page]], isStep);
}

function setFilters(state) {
  for (const field of form.querySelectorAll("[name]")) {
    if (field.type === "checkbox") {
      field.checked = state.has(field.name);
      field.parentNode.hidden &&= !field.checked;
    } else {
      field.value = state.get(field.name) ?? "";
      if (field.selectedIndex < 0) field.selectedIndex = 0;
    }
  }
  filter();
}

// Shows what the address names. `#70` is short for `#pair=70`.
function restore() {
  const hash = location.hash.slice(1);
  const state = new URLSearchParams(hash.includes("=") ? hash : `pair=${hash.replace(/[+&]/g, encodeURIComponent)}`);
  const [id, nth] = [state.get("pair"), Number(state.get("nth") ?? 1)];
  const named = entries.find((entry) => entry.id === id && entry.nth === nth);
  typedAt = -Infinity;
  setFilters(state);
  if (named && !shown.includes(named)) setFilters(new URLSearchParams());
  const at = shown.indexOf(named);
  show(named ? at / PAGE_SIZE + 1 : Number(state.get("page")), named, Number(state.get("predicate")) - 1);
  if (named) focusOn(list.children[at % PAGE_SIZE], "start");
  else if (id) notice.append(element("bdi", {}, `No pair has the id ${id}.`));
}

form.onsubmit = (event) => event.preventDefault();
form.oninput = ({ target, isComposing }) => {
  const goesOn = target === search && (Date.now() - typedAt < PAUSE || isComposing && typedAt >= 0);
  filter();
  go(1, !goesOn);
  typedAt = target === search ? Date.now() : -Infinity;
};
previous.onclick = () => go(page - 1);
next.onclick = () => go(page + 1);
pageBox.onchange = () => go(pageBox.valueAsNumber);
window.onpopstate = restore;

// Offers the roles, marks and kinds of finding that the file has.
function fillFilters() {
  const spans = entries.flatMap((entry) => entry.spans);
  const roles = new Set(spans.map(({ role }) => role));
  const option = (value, text) => element("option", { value }, text);
  form.elements.role.append(...[...roles].sort().map((role) =>
    option(role, GUIDES.has(role) ? `${role}: ${GUIDES.get(role).meaning}` : role)));
  byId("marks").prepend(...MARKS.map(({ field, sign, name }) =>
    element("label", spans.some((span) => span[field]) && !checked ? {} : { hidden: "" },
      element("input", { type: "checkbox", name: field }), " ", element("b", {}, sign), ` ${name}`)));
  form.elements.error.parentNode.hidden = !entries.some(({ error }) => error);
  for (const kind of ["any", ...KINDS.keys()]) {
    const { length } = entries.filter(({ kinds }) => (kind === "any" ? kinds.length : kinds.includes(kind)));
    if (length) form.elements.kind.append(option(kind, `${kind === "any" ? "Any finding" : kind} (${length.toLocaleString("en")})`));
  }
  form.elements.kind.hidden = form.elements.order.hidden = !checked;
  fillKey(roles, checked);
}

fillFilters();
restore();
