// Without accents, so that "Jose" finds "José". Thai's marks are part of its spelling, and stay.
const folded = (text) => text.trim().normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function nextOrder(heading) {
  const before = heading.getAttribute("aria-sort");
  return before ? (before === "ascending" ? "descending" : "ascending") : (heading.firstChild.dataset.first ?? "descending");
}

function sortBy(heading, order = nextOrder(heading)) {
  const body = heading.closest("table").tBodies[0];
  chosen.sorts[all(".board").indexOf(heading.closest(".board"))] = [heading.textContent, order]; // as columns come and go
  all("th", heading.parentNode).forEach((node) => node.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order);

  const sign = order === "ascending" ? 1 : -1;
  const compare = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex].dataset.value);
    if (a === undefined) return sign * one.dataset.bot.localeCompare(other.dataset.bot, undefined, { numeric: true });
    return (a === "") - (b === "") || sign * (a - b); // blanks go last either way
  };
  body.append(...[...body.rows].sort(compare));
}

function search() {
  const wanted = folded(byId("search").value);
  const named = all("[data-bot]");
  named.forEach((node) => (node.hidden = !folded(node.dataset.bot).includes(wanted)));
  byId("nobody").hidden = !wanted || named.some((node) => !node.hidden);
  if (byId("excluded")) byId("excluded").hidden = all("li", byId("excluded")).every((node) => node.hidden);
}

// What the reader has chosen, which outlasts a live board's being replaced.
const chosen = { board: 0, search: "", rival: "", sorts: [], data: null };

function showBoard(board, reveal) {
  chosen.board = board = board < chosen.data.boards.length ? board : 0;
  all("#sizes button").forEach((node, place) => node.setAttribute("aria-pressed", place === board));
  all(".board").forEach((node, place) => (node.hidden = place !== board));
  drawHeatMap(chosen.data, board);
  drawView(chosen.data, board, reveal);
}

function showResults(withReplays = true) {
  const first = !chosen.data;
  chosen.data = JSON.parse(byId("page-data").textContent);
  all(".board thead button").forEach((button) => button.addEventListener("click", () => sortBy(button.parentNode)));
  all("#sizes button").forEach((button, board) => button.addEventListener("click", () => showBoard(board)));
  chosen.sorts.forEach(([column, order], board) => {
    const headings = all(".board")[board]?.querySelector("thead tr")?.cells ?? [];
    const heading = [...headings].find((cell) => cell.textContent === column);
    if (heading) sortBy(heading, order);
  });
  const box = byId("search");
  box.value ||= chosen.search;
  box.addEventListener("input", () => ((chosen.search = box.value), search()));
  box.addEventListener("keydown", ({ key }) => key === "Enter" && all("[data-bot]:not([hidden]) a")[0]?.click());
  search();
  showBoard(chosen.board, first);
  if (withReplays && byId("replay-data")) showReplays();
  if (!first) return;
  addEventListener("hashchange", () => {
    chosen.rival = "";
    drawView(chosen.data, chosen.board, true);
    byId(location.hash.slice(1))?.scrollIntoView();
  });
  // A link to the view that is open changes no address.
  addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && byId(location.hash.slice(1))?.scrollIntoView());
}
