// Explains the part of a pair that is pointed at, tapped or in focus, and lights what goes with it.

const TIPS = new WeakMap();

// `rows` gives terms with their explanations, and `related` the nodes to light.
function explain(node, rows, related = () => []) {
  TIPS.set(node, { rows, related });
  return node;
}

const definitions = (rows) => rows.flatMap(([term, text]) => [element("dt", {}, term), element("dd", {}, text)]);

// Sets the tip on the side of `anchor` that is away from the other sentence, if the window has room.
function placeTip(tip, anchor) {
  const [box, own] = [anchor, tip].map((node) => node.getBoundingClientRect());
  const { clientWidth, clientHeight } = document.documentElement;
  const [above, below] = [box.top - own.height - 6, box.bottom + 6];
  const upper = anchor.closest(".side:first-child");
  const top = above >= 0 && (upper || below + own.height > clientHeight) ? above : below;
  const left = Math.max(6, Math.min(box.left, clientWidth - own.width - 6));
  tip.style.inset = `${top + scrollY}px auto auto ${left + scrollX}px`;
}

function showTipsIn(card) {
  const tip = card.appendChild(element("dl", { class: "tip", role: "tooltip", popover: "manual" }));
  let [pointed, focused, lit] = [null, null, []];
  const explained = (node) => (!node || TIPS.has(node) ? node : explained(node.parentNode));
  function update() {
    const anchor = [pointed, focused].find((node) => node?.isConnected);
    const { rows, related } = TIPS.get(anchor) ?? {};
    lit.forEach((node) => node.classList.remove("lit"));
    lit = anchor ? [anchor, ...related()] : [];
    lit.forEach((node) => node.classList.add("lit"));
    if (!card.isConnected) return;
    tip.replaceChildren(...definitions(rows?.() ?? []));
    tip.togglePopover(Boolean(anchor));
    if (anchor) placeTip(tip, anchor);
  }
  // The browser scrolls to what gets the focus only after it has said so.
  const on = (type, change) => card.addEventListener(type, (event) => {
    change(event);
    requestAnimationFrame(update);
  });
  on("pointerover", ({ target, pointerType }) => { pointed = pointerType === "touch" ? null : explained(target); });
  on("pointerleave", () => { pointed = null; });
  on("focusin", ({ target }) => { [pointed, focused] = [null, explained(target)]; });
  on("focusout", () => { focused = null; });
  on("click", ({ target }) => { focused = explained(target); });
  on("keydown", ({ key }) => { if (key === "Escape") pointed = focused = null; });
}
