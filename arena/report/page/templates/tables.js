// A table that is too wide for its place becomes a list, so that no word is broken and no column is out of sight.
function fitTable(table) {
  const headings = [...(table.tHead?.rows[0].cells ?? [])].map((cell) => cell.textContent);
  for (const row of table.tBodies[0]?.rows ?? []) {
    [...row.cells].forEach((cell, column) => (cell.dataset.label = headings[column] ?? ""));
  }
  const place = table.parentElement;
  const { paddingLeft, paddingRight } = getComputedStyle(place);
  table.classList.remove("stacked");
  table.classList.toggle("stacked", table.offsetWidth > place.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) + 1);
}

// A name with a word that is wider than its line is set smaller.
function fitName(name) {
  if (!/\S{15}/.test(name.textContent)) return;
  name.style.cssText = "display: block; flex: none; width: min-content; max-width: none; overflow-wrap: normal";
  const needed = name.offsetWidth;
  name.style.cssText = "display: block";
  const room = name.offsetWidth;
  name.style.cssText = needed > room ? `font-size: max(0.7rem, ${Math.floor((98 * room) / needed)}%)` : "";
}

for (const [selector, fit] of [["table.plain, .prose table", fitTable], [":is(h1, h2, h3, .stacked th, .podium) bdi", fitName]]) {
  const found = () => [...document.querySelectorAll(selector)];
  const fitted = new WeakSet();
  const fitNew = () => found().filter((node) => !fitted.has(node)).forEach((node) => (fitted.add(node), fit(node)));
  new MutationObserver(fitNew).observe(document.body, { childList: true, subtree: true });
  addEventListener("resize", () => found().forEach(fit));
  fitNew();
}
