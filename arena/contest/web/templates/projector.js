const PAGE_MS = 7000;
const HAND_MS = 3500;

// Shows as many whole places as fit, from the one at `start`. Gives where the next page starts.
function showPlaces(start) {
  const list = document.querySelector(".leaders");
  if (!list) return 0;
  const rows = [...list.children];
  start = start < rows.length ? start : 0;
  rows.forEach((row, place) => (row.hidden = place < start));
  const bottom = list.getBoundingClientRect().bottom + 1;
  const next = rows.findIndex((row, place) => place > start && row.getBoundingClientRect().bottom > bottom);
  if (next > 0) rows.slice(next).forEach((row) => (row.hidden = true));
  return Math.max(next, 0);
}

function showHandToWatch(step) {
  if (!byId("watch-data")) return;
  const hands = JSON.parse(byId("watch-data").textContent).flatMap((match) => match.hands.map((hand, at) => [match, hand, at]));
  const [match, hand, at] = hands[step % hands.length];
  const row = (seat, place) =>
    element("li", { class: place === hand.banker ? "banker" : "" }, element("bdi", {}, match.names[place]), ...seat.cards.map(drawCard), element("b", {}, signed(seat.gain, 0)), element("b", {}, number(seat.score)));
  byId("watching").firstChild.textContent = `${match.title}: hand ${at + 1} of ${match.hands.length}`;
  byId("watching").lastChild.replaceChildren(...hand.seats.map(row));
}

const room = { next: 0, step: 0 };
function showRoom() {
  room.next = showPlaces(0);
  showHandToWatch(room.step);
}

if (document.querySelector(".room")) {
  showRoom();
  new ResizeObserver(showRoom).observe(document.querySelector(".room"));
  setInterval(() => (room.next = showPlaces(room.next)), PAGE_MS);
  setInterval(() => showHandToWatch(++room.step), HAND_MS);
}
