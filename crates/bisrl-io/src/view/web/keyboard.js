// Moves through the pairs by keyboard.

function focusOn(card, block = "nearest") {
  (card?.querySelector('[aria-pressed="true"]') ?? card)?.focus({ preventScroll: true });
  card?.scrollIntoView({ block });
}

// The top and bottom of the part of the window that the header and footer leave free.
function freeArea() {
  const [header, footer] = ["header", "footer"].map((tag) => document.querySelector(tag).getBoundingClientRect());
  return [Math.max(0, header.bottom), footer.top];
}

// Keeps what is scrolled to clear of the header and footer, whose heights change as they wrap.
function padScrolling() {
  const [header, footer] = ["header", "footer"].map((tag) => document.querySelector(tag));
  const top = getComputedStyle(header).position === "sticky" ? header.offsetHeight : 0;
  document.documentElement.style.scrollPadding = `${top + 8}px 0 ${footer.offsetHeight + 8}px`;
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
  const [top] = freeArea();
  if (at < 0) focusOn(cards.find((card) => card.getBoundingClientRect().top >= top) ?? cards.at(-1));
  else if (cards[at + step]) focusOn(cards[at + step]);
  else if (turn(step) && step < 0) focusOn(list.lastChild);
}

// Scrolls through the rest of the pair in focus, and only then moves on.
function read(step) {
  const box = document.activeElement.closest(".pair").getBoundingClientRect();
  const [top, bottom] = freeArea();
  const unread = step > 0 ? box.bottom - bottom : top - box.top;
  const before = scrollY;
  if (unread > 1) scrollBy(0, step * Math.min(unread + 8, 0.8 * (bottom - top)));
  if (scrollY === before) move(step);
}

const KEYS = {
  j: () => move(1), k: () => move(-1), n: () => turn(1), p: () => turn(-1), "?": () => openKey(),
  "/": () => { search.focus(); search.select(); },
};
const KEYS_IN_PAIR = { ArrowDown: () => read(1), ArrowUp: () => read(-1) };

document.onkeydown = (event) => {
  const { key, target } = event;
  if (hasModifier(event) || event.isComposing || byId("key").open) return;
  const action = target.matches("select, input:not([type=checkbox])")
    ? target === search && key === "Enter" && (() => focusOn(list.firstChild))
    : KEYS[key] ?? (list.contains(target) && KEYS_IN_PAIR[key]);
  if (!action) return;
  event.preventDefault();
  action();
};
window.onresize = padScrolling;
