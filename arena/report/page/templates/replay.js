const byId = (id) => document.getElementById(id);
const matches = JSON.parse(byId("replay-data").textContent);
const tabs = [...byId("matches").children];
const slider = byId("hand");
const number = (value) => value.toLocaleString("en");
let match;

// By table size, where each seat lies across and down the felt, clockwise.
const PLACES = {
  2: [[0.5, 1], [0.5, 0]],
  3: [[0.5, 1], [0, 0.2], [1, 0.2]],
  4: [[0.5, 1], [0, 0.5], [0.5, 0], [1, 0.5]],
  5: [[0.5, 1], [0, 0.7], [0.22, 0], [0.78, 0], [1, 0.7]],
  6: [[0.5, 1], [0, 0.8], [0, 0.2], [0.5, 0], [1, 0.2], [1, 0.8]],
  7: [[0.5, 1], [0.1, 1], [0, 0.5], [0.27, 0], [0.73, 0], [1, 0.5], [0.9, 1]],
  8: [[0.5, 1], [0.1, 1], [0, 0.5], [0.1, 0], [0.5, 0], [0.9, 0], [1, 0.5], [0.9, 1]],
};

// Text is only ever added as text, because names are strangers'.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS(byId("chips").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function drawCard(card) {
  const [rank, suit] = [card.slice(0, -1), card.slice(-1)];
  return element("span", "♥♦".includes(suit) ? "face red" : "face", element("b", "", rank), suit);
}

function drawSeat(seat, place, hand) {
  const banking = place === hand.banker;
  const gain = seat.gain ? `${seat.gain > 0 ? "+" : "−"}${number(Math.abs(seat.gain))}` : "";
  const made = element(
    "div",
    `seat${banking ? " banker" : ""}${seat.cards.length ? "" : " out"}`,
    element("bdi", "name", match.names[place]),
    element("div", "cards", ...seat.cards.map(drawCard)),
    element("div", "", seat.worth),
    element("div", "purse", element("span", "stake", banking ? "bank" : seat.bet ? `bet ${number(seat.bet)}` : ""), element("b", "", gain)),
    element("div", "", `${number(seat.chips)} chips`),
  );
  const [across, down] = PLACES[hand.seats.length][place];
  made.style.setProperty("--across", across);
  made.style.setProperty("--down", down);
  return made;
}

function drawChart(shown) {
  const series = match.names.map((_, place) => {
    const first = match.hands[0].seats[place];
    return [first.chips - first.gain, ...match.hands.map((hand) => hand.seats[place].chips)];
  });
  const most = Math.max(...series.flat());
  const x = (hand) => (100 * hand) / match.hands.length;
  const lines = series.map((chips, place) =>
    shape("polyline", {
      class: `series s${place}${place === match.star ? " star" : ""}`,
      points: chips.map((value, hand) => `${x(hand)},${100 - (100 * value) / most}`).join(" "),
    }),
  );
  byId("chips").replaceChildren(
    ...[0, most].flatMap((value) => {
      const y = value ? "0%" : "100%";
      return [shape("line", { class: "grid", x2: "100%", y1: y, y2: y }), shape("text", { class: "tick", x: -8, y }, number(value))];
    }),
    shape("line", { class: "even", x1: `${x(shown + 1)}%`, x2: `${x(shown + 1)}%`, y2: "100%" }),
    shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...lines),
  );
}

function showHand(wanted) {
  slider.value = wanted; // which keeps it in range
  const shown = slider.valueAsNumber;
  const hand = match.hands[shown];
  byId("hand-label").textContent = `Hand ${shown + 1} of ${match.hands.length}`;
  byId("felt").replaceChildren(...hand.seats.map((seat, place) => drawSeat(seat, place, hand)));
  byId("events").replaceChildren(...hand.lines.map((line) => element("li", "", line)));
  drawChart(shown);
}

function showMatch(chosen) {
  match = matches[chosen];
  tabs.forEach((tab, place) => tab.setAttribute("aria-pressed", place === chosen));
  byId("blurb").textContent = match.blurb;
  byId("chips-legend").replaceChildren(
    ...match.names.map((name, place) => {
      const sample = shape("line", { class: `series s${place}`, x2: "100%", y1: "50%", y2: "50%" });
      return element("li", "", shape("svg", { "aria-hidden": true }, sample), element("bdi", "", name));
    }),
  );
  slider.max = match.hands.length - 1;
  showHand(0);
}

tabs.forEach((tab, place) => tab.addEventListener("click", () => showMatch(place)));
slider.addEventListener("input", () => showHand(slider.valueAsNumber));
byId("previous").addEventListener("click", () => showHand(slider.valueAsNumber - 1));
byId("next").addEventListener("click", () => showHand(slider.valueAsNumber + 1));
showMatch(0);
