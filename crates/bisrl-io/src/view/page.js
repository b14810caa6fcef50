
// The page around the pairs: filters, pages, keys and the theme. The address holds the filters and
// the page, so that a view can be reloaded or bookmarked.

const PAGE_SIZE = 25;
const MARKS = ["alone", "projected", "changed", "inconsistent"];
const [form, list, search, count, pageBox, pages, previous, next, theme] =
  ["filters", "pairs", "search", "count", "page", "pages", "previous", "next", "theme"]
    .map((id) => document.getElementById(id));

// Of each record, only what the filters need is kept. The rest is read again when it is shown.
const entries = [...document.querySelectorAll('script[type="application/json"]')].flatMap((script) => {
  let record;
  try {
    record = JSON.parse(script.text);
  } catch {
    return []; // The file ends in the middle of this record.
  }
  const error = record.error !== undefined;
  const sides = sidesOf(record);
  const text = error ? [record.error] : sides.flatMap((side) => [side.text, ...side.frames.map((f) => f.roleset)]);
  const spans = (error ? [] : choicesOf(record)).flatMap((choice) => choice.spans.flat()).filter(isArgument)
    .map(({ role, alone, projected, changed, inconsistent }) => ({ role, alone, projected, changed, inconsistent }));
  return { script, id: record.id, error, text: text.join("\n"), spans };
});

let shown = entries;
let view = {};
let page = 1;

function isArgument(span) {
  return span.roleset === undefined;
}

// Every term must occur; quotes keep a phrase together. One argument must have the role and all the marks.
function filter() {
  const { role, error } = form.elements;
  const terms = [...search.value.matchAll(/"([^"]+)"|\S+/g)].map((match) => match[1] ?? match[0]);
  const patterns = terms.map((term) => new RegExp(term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu"));
  const marks = MARKS.filter((mark) => form.elements[mark].checked);
  const [name, onlyErrors] = [role.value, error.checked];
  const narrowed = name !== "" || marks.length > 0;
  const wanted = (span) =>
    narrowed && isArgument(span) && (!name || span.role === name) && marks.every((mark) => span[mark]);
  view = { patterns, wanted };
  shown = entries.filter((entry) =>
    (!onlyErrors || entry.error) && (!narrowed || entry.spans.some(wanted)) &&
    terms.every((term, at) => term === `#${entry.id}` || entry.text.search(patterns[at]) >= 0));
}

const lastPage = () => Math.max(1, Math.ceil(shown.length / PAGE_SIZE));

function show(number) {
  page = Math.min(Math.max(Math.trunc(number) || 1, 1), lastPage());
  const onPage = shown.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  list.replaceChildren(...onPage.map(({ script }) => drawPair(JSON.parse(script.text), view)));
  list.dataset.empty = entries.length ? "No pair matches." : "There are no pairs.";
  const [some, all] = [shown, entries].map(({ length }) => length.toLocaleString("en"));
  count.textContent = `${some === all ? "" : `${some} of `}${all} ${entries.length === 1 ? "pair" : "pairs"}`;
  pageBox.value = page;
  pageBox.max = pages.textContent = lastPage();
  pageBox.parentNode.hidden = lastPage() === 1;
  [previous.disabled, next.disabled] = [page === 1, page === lastPage()];
  scrollTo(0, 0);
}

function go(number) {
  show(number);
  const state = [...new FormData(form), ["page", page > 1 ? page : ""]].filter(([, value]) => value);
  // A page inside a notebook's frame has no address of its own.
  if (location.protocol !== "about:") history.replaceState(null, "", `#${new URLSearchParams(state)}`);
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const field of form.querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = state.has(field.name);
    else field.value = state.get(field.name) ?? "";
  }
  filter();
  show(Number(state.get("page")));
}

function focusOn(card) {
  (card?.querySelector('[aria-pressed="true"]') ?? card)?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

function turn(step) {
  if (page + step < 1 || page + step > lastPage()) return false;
  go(page + step);
  focusOn(list.firstChild);
  return true;
}

// Moves to a neighbouring pair, across pages too. With none in focus, it starts at the first in view.
function move(step) {
  const cards = [...list.children];
  const at = cards.findIndex((card) => card.contains(document.activeElement));
  const top = Math.max(0, form.getBoundingClientRect().bottom);
  if (at < 0) focusOn(cards.find((card) => card.getBoundingClientRect().top >= top) ?? cards.at(-1));
  else if (cards[at + step]) focusOn(cards[at + step]);
  else if (turn(step) && step < 0) focusOn(list.lastChild);
}

function setTheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  theme.setAttribute("aria-pressed", dark);
}

const KEYS = {
  j: () => move(1), k: () => move(-1), n: () => turn(1), p: () => turn(-1), "/": () => { search.focus(); search.select(); },
};
const KEYS_IN_PAIR = { ArrowDown: KEYS.j, ArrowUp: KEYS.k };

document.onkeydown = (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const action = target.matches("select, input:not([type=checkbox])")
    ? target === search && key === "Enter" && (() => focusOn(list.firstChild))
    : KEYS[key] ?? (list.contains(target) && KEYS_IN_PAIR[key]);
  if (!action) return;
  event.preventDefault();
  action();
};
form.onsubmit = (event) => event.preventDefault();
form.oninput = () => { filter(); go(1); };
previous.onclick = () => go(page - 1);
next.onclick = () => go(page + 1);
pageBox.onchange = () => go(pageBox.valueAsNumber);
window.onhashchange = restore;

const systemDark = matchMedia("(prefers-color-scheme: dark)");
systemDark.onchange = () => setTheme(systemDark.matches);
theme.onclick = () => setTheme(theme.getAttribute("aria-pressed") !== "true");
setTheme(systemDark.matches);

const roles = new Set(entries.flatMap(({ spans }) => spans.map(({ role }) => role)));
form.elements.role.append(...[...roles].sort().map((role) => new Option(role, role)));
form.elements.error.parentNode.hidden = !entries.some(({ error }) => error);
restore();
