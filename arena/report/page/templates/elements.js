const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const number = (value) => value.toLocaleString("en");
const signed = (value, decimals) =>
  value.toLocaleString("en", { signDisplay: "exceptZero", minimumFractionDigits: decimals, maximumFractionDigits: decimals });

// Text is only ever added as text, because names are strangers'.
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((content) => content || content === 0));
  return made;
}
const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Each row starts with its heading, and goes on with cells or with what they should hold.
function table(kind, headings, rows) {
  const cell = (content) => (content?.tagName === "TD" ? content : element("td", {}, content));
  const row = ([heading, ...cells]) => element("tr", {}, element("th", { scope: "row" }, heading), ...cells.map(cell));
  const top = element("tr", {}, ...headings.map((content) => element(content ? "th" : "td", content ? { scope: "col" } : {}, content)));
  return element("table", { class: kind }, element("thead", {}, top), element("tbody", {}, ...rows.map(row)));
}

// Names that start alike, such as student numbers, keep the part where they differ.
function shortened(names, most = 12) {
  const split = names.map((name) => name.match(/\P{M}\p{M}*/gu) ?? [name]);
  return split.map((letters, place) => {
    if (letters.length <= most) return names[place];
    const shared = (other) => letters.findIndex((letter, at) => letter !== other[at]);
    const differs = Math.max(0, ...split.map((other, at) => (at === place ? 0 : shared(other) < 0 ? letters.length : shared(other))));
    const start = Math.min(differs - 3, letters.length - most + 4);
    const kept = differs < most - 1 ? letters.slice(0, most - 1) : [...letters.slice(0, 3), "…", ...letters.slice(start, start + most - 4)];
    return kept.join("") + (differs < most - 1 || start + most - 4 < letters.length ? "…" : "");
  });
}
