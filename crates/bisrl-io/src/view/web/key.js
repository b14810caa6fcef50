// The key, and the theme.

const byId = (id) => document.getElementById(id);

// Completes the key with the marks, the kinds of finding and the roles that the file has.
function fillKey(roles, checked) {
  byId("key-marks").append(...definitions(MARKS.map(({ sign, name, description }) => [`${sign} ${name}`, description])));
  byId("key-kinds").append(...definitions([["score", ABOUT_SCORE], ...KINDS]));
  byId("key-kinds").parentNode.hidden = !checked;
  const names = new Set(["V", ...[...roles].map((role) => (GUIDES.has(role) ? role : baseRole(role))).sort(), "C-", "R-"]);
  for (const name of names) {
    const { description = "A role of this model's own.", examples = [] } = GUIDES.get(name) ?? {};
    const shown = examples.map((example) =>
      element("span", { class: "example" }, ...example.split(/[[\]]/).map((words, at) => (at % 2 ? element("b", {}, words) : words))));
    byId("key-roles").append(element("dt", { "data-role": baseRole(name) }, name), element("dd", {}, description, ...shown));
  }
}

const openKey = () => byId("key").showModal();
document.querySelectorAll(".open-key").forEach((button) => { button.onclick = openKey; });
byId("key").onclick = ({ target, currentTarget }) => { if (target === currentTarget) target.close(); };

// Gets or sets the theme that the reader chose. A sandboxed frame has no storage, and forgets it.
function storedTheme(theme) {
  try {
    if (theme) localStorage.setItem("bisrl-theme", theme);
    return localStorage.getItem("bisrl-theme");
  } catch {
    return theme;
  }
}

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function setTheme(chosen) {
  const theme = storedTheme(chosen) ?? (systemDark.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = theme;
  byId("theme").setAttribute("aria-pressed", theme === "dark");
}

systemDark.onchange = () => setTheme();
byId("theme").onclick = () => setTheme(byId("theme").getAttribute("aria-pressed") === "true" ? "light" : "dark");
setTheme();
