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

{
  const tables = () => [...document.querySelectorAll("table.plain, .prose table")];
  const fitted = new WeakSet();
  const fitNew = () => tables().filter((table) => !fitted.has(table)).forEach((table) => (fitted.add(table), fitTable(table)));
  new MutationObserver(fitNew).observe(document.body, { childList: true, subtree: true });
  addEventListener("resize", () => tables().forEach(fitTable));
  fitNew();
}
