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

function drawCard(card) {
  const [rank, suit] = [card.slice(0, -1), card.slice(-1)];
  return element("span", { class: "♥♦".includes(suit) ? "face red" : "face" }, element("b", {}, rank), suit);
}

function drawSeat(match, hand, place) {
  const seat = hand.seats[place];
  const banking = place === hand.banker;
  const caught = hand.seats.filter((other) => other.caught_on.length);
  const wasCatching = banking && caught.length > 0;
  const [across, down] = PLACES[hand.seats.length][place];
  const stake = element("span", { class: "stake" }, banking ? "bank" : seat.bet ? `bet ${number(seat.bet)}` : "");
  return element(
    "div",
    { class: `seat${banking ? " banker" : ""}${seat.cards.length ? "" : " out"}`, style: `--across:${across};--down:${down}` },
    element("bdi", { class: "name", title: match.names[place] }, shortened(match.names)[place]),
    element("div", { class: wasCatching ? "cards catching" : "cards" }, ...seat.cards.map(drawCard)),
    element("div", {}, seat.worth),
    seat.caught_on.length > 0 && element("div", { class: "caught" }, `caught on ${seat.caught_on.join("")}`),
    wasCatching && element("div", { class: "caught" }, "catches first"),
    element("div", { class: "purse" }, stake, element("b", {}, seat.gain ? signed(seat.gain, 0) : "")),
    element("div", {}, `${number(seat.chips)} chips`),
    seat.score !== seat.chips && element("div", {}, `+ ${number(seat.score - seat.chips)} balance`),
    element("div", {}, `${seat.odds} to win`),
  );
}

function drawChart(chart, match, shown, series, [least, most], label) {
  const x = (hand) => (100 * hand) / match.hands.length;
  const lines = series.map((values, place) =>
    shape("polyline", {
      class: `series s${place}${place === match.star ? " star" : ""}`,
      points: values.map((value, hand) => `${x(hand)},${100 - (100 * (value - least)) / (most - least || 1)}`).join(" "),
    }),
  );
  const level = (value, y) => [shape("line", { class: "grid", x2: "100%", y1: y, y2: y }), shape("text", { class: "tick", x: -8, y }, label(value))];
  chart.replaceChildren(
    ...level(least, "100%"),
    ...level(most, "0%"),
    shape("line", { class: "even", x1: `${x(shown + 1)}%`, x2: `${x(shown + 1)}%`, y2: "100%" }),
    shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, ...lines),
  );
}

function drawHand(match, shown) {
  const hand = match.hands[shown];
  const series = (name, start) => match.hands[0].seats.map((first, place) => [start(first), ...match.hands.map((played) => played.seats[place][name])]);
  const scores = series("score", (first) => first.score - first.gain);
  byId("hand-label").textContent = `Hand ${shown + 1} of ${match.hands.length}`;
  byId("felt").replaceChildren(...hand.seats.map((_, place) => drawSeat(match, hand, place)));
  byId("events").replaceChildren(...hand.lines.map((line) => element("li", {}, line)));
  all("[data-hand]").forEach((node) => (node.hidden = Number(node.dataset.hand) !== shown + 1));
  if (!byId("scores")) return;
  drawChart(byId("scores"), match, shown, scores, [Math.min(...scores.flat()), Math.max(...scores.flat())], number);
  drawChart(byId("chances"), match, shown, series("chance", () => 1 / hand.seats.length), [0, 1], (value) => `${100 * value}%`);
}

function showReplays() {
  const matches = JSON.parse(byId("replay-data").textContent);
  const [tabs, slider] = [all("#matches button"), byId("hand")];
  let match;

  function showHand(wanted) {
    slider.value = wanted; // which keeps it in range
    drawHand(match, slider.valueAsNumber);
  }

  function showMatch(chosen) {
    match = matches[chosen];
    tabs.forEach((tab, place) => tab.setAttribute("aria-pressed", place === chosen));
    byId("blurb").textContent = match.blurb;
    const sample = (place) => shape("svg", { "aria-hidden": true }, shape("line", { class: `series s${place}`, x2: "100%", y1: "50%", y2: "50%" }));
    byId("seats-legend")?.replaceChildren(...match.names.map((name, place) => element("li", {}, sample(place), element("bdi", {}, name))));
    slider.max = match.hands.length - 1;
    showHand(match.start);
  }

  tabs.forEach((tab, place) => tab.addEventListener("click", () => showMatch(place)));
  slider.addEventListener("input", () => showHand(slider.valueAsNumber));
  byId("previous").addEventListener("click", () => showHand(slider.valueAsNumber - 1));
  byId("next").addEventListener("click", () => showHand(slider.valueAsNumber + 1));
  showMatch(0);
}
