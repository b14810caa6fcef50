// Draws each waiting pair in a shadow tree, which hides its text form and keeps styles apart.
for (const host of document.querySelectorAll("[data-bisrl]")) {
  if (host.shadowRoot) continue;
  const card = drawPair(JSON.parse(host.dataset.bisrl));
  host.attachShadow({ mode: "open" }).append(element("style", {}, STYLE), card);
}
