const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const boards = all(".board");

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const before = heading.getAttribute("aria-sort");
  const first = heading.firstChild.dataset.first ?? "descending";
  const order = before ? (before === "ascending" ? "descending" : "ascending") : first;
  all("th", heading.parentNode).forEach((each) => each.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", order);

  const sign = order === "ascending" ? 1 : -1;
  const compare = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[heading.cellIndex].dataset.value);
    if (a === undefined) return sign * one.dataset.bot.localeCompare(other.dataset.bot, undefined, { numeric: true });
    return (a === "") - (b === "") || sign * (a - b); // blanks go last either way
  };
  body.append(...[...body.rows].sort(compare));
}

all(".board thead button").forEach((button) => button.addEventListener("click", () => sortBy(button.parentNode)));

document.getElementById("search").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().normalize().toLowerCase();
  all("[data-bot]").forEach((each) => (each.hidden = !each.dataset.bot.toLowerCase().includes(wanted)));
  document.getElementById("nobody").hidden = all("tbody tr", boards[0]).some((row) => !row.hidden);
});

const sizes = all("#sizes button");
sizes.forEach((button, chosen) =>
  button.addEventListener("click", () => {
    sizes.forEach((each, place) => each.setAttribute("aria-pressed", place === chosen));
    boards.forEach((board, place) => (board.hidden = place !== chosen));
  }),
);

all(".board a").forEach((link) =>
  link.addEventListener("click", () => (document.querySelector(link.hash).open = true)),
);
