// Builds elements. Users' text only ever becomes text nodes and attribute values.

// Shows as U+FFFD the controls that would reorder the text after them. The length stays the same.
const harmless = (text) => text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

function element(tag, attributes, ...children) {
  const node = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.map((child) => (typeof child === "string" ? harmless(child) : child)));
  return node;
}

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
