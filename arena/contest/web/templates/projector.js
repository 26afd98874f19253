const PAGE_MS = 7000;
const HAND_MS = 3500;
const room = { start: 0, next: 0, step: 0, hadPodium: false };

// Shows as many whole places as fit, from the one at `start`.
function showPlaces(start) {
  const list = document.querySelector(".leaders");
  if (!list) return;
  const rows = [...list.children];
  start = start < rows.length ? start : 0;
  rows.forEach((row, place) => (row.hidden = place < start));
  all("bdi", list).forEach(fitName);
  const bottom = list.getBoundingClientRect().bottom + 1;
  const next = rows.findIndex((row, place) => place > start && row.getBoundingClientRect().bottom > bottom);
  if (next > 0) rows.slice(next).forEach((row) => (row.hidden = true));
  Object.assign(room, { start, next: Math.max(next, 0) });
}

function turnAnnouncement() {
  const box = document.querySelector(".announcement");
  if (box) box.scrollLeft = box.scrollLeft + box.clientWidth + 1 < box.scrollWidth ? box.scrollLeft + box.clientWidth : 0;
  numberAnnouncement();
}

function numberAnnouncement() {
  const box = document.querySelector(".announcement");
  const [page, pages] = [box?.scrollLeft + box?.clientWidth, box?.scrollWidth].map((width) => Math.round(width / box?.clientWidth));
  document.querySelector("[data-live=announcements]").dataset.more = pages > 1 ? `${page} of ${pages}` : "";
}

function showHandToWatch(step) {
  if (!byId("watch-data")) return;
  const hands = JSON.parse(byId("watch-data").textContent).flatMap((match) => match.hands.map((hand, at) => [match, hand, at]));
  const [match, hand, at] = hands[step % hands.length];
  const row = (seat, place) =>
    element("li", { class: place === hand.banker ? "banker" : "" }, element("bdi", {}, match.names[place]), seat.caught_on.length > 0 && element("span", { class: "caught" }, "caught"), ...seat.cards.map(drawCard), element("b", {}, signed(seat.gain, 0)), element("b", {}, number(seat.score)));
  byId("watching").firstChild.textContent = `${match.title}: hand ${at + 1} of ${match.hands.length}`;
  byId("watching").lastChild.replaceChildren(...hand.seats.map(row));
}

// A new round stays on the same page, or quick rounds would keep the later places from ever being shown.
function showRoom() {
  const hasPodium = Boolean(document.querySelector(".podium"));
  showPlaces(hasPodium && !room.hadPodium ? 0 : room.start);
  room.hadPodium = hasPodium;
  if (document.querySelector(".room")) numberAnnouncement();
  showHandToWatch(room.step);
}

if (document.querySelector(".room")) {
  showRoom();
  new ResizeObserver(showRoom).observe(document.querySelector(".room"));
  setInterval(() => showPlaces(room.next), PAGE_MS);
  setInterval(turnAnnouncement, PAGE_MS);
  setInterval(() => showHandToWatch(++room.step), HAND_MS);
}
