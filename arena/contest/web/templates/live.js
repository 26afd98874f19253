const POLL_MS = 2000;
const get = (path) => fetch(onSite(path), { headers: HEADERS, signal: AbortSignal.timeout(10_000) });

// Puts in new markup, and leaves the reader where they were: the keyboard, its caret, and what they had scrolled.
function replaceKeepingPlace(change) {
  const had = document.activeElement;
  const caret = [had.selectionStart, had.selectionEnd];
  const selector = had.id ? `#${CSS.escape(had.id)}` : had.hash && `a[href="${CSS.escape(had.hash)}"]`;
  const scrollers = () => all(".scroll, .rivals").map((node) => [node.closest("[id]")?.id, node]);
  const scrolled = new Map(scrollers().map(([id, node]) => [id, { left: node.scrollLeft, top: node.scrollTop }]));
  change();
  scrollers().forEach(([id, node]) => scrolled.has(id) && node.scrollTo(scrolled.get(id)));
  if (!selector || had.isConnected) return;
  const again = all(selector).find((node) => node.offsetParent);
  again?.focus({ preventScroll: true });
  if (Number.isInteger(caret[0])) again?.setSelectionRange(...caret);
}

function showTimes() {
  all("time").forEach((time) => (time.textContent = timeInWords(time.dateTime)));
}

const lastFetched = new Map();

async function refreshLiveParts() {
  for (const part of all("[data-live]")) {
    const reply = await get(part.dataset.live);
    if (reply.status === 401) return location.reload();
    const markup = await reply.text();
    if (!reply.ok || lastFetched.get(part) === markup) continue;
    lastFetched.set(part, markup);
    const opened = all("details[open][id]", part).map((node) => node.id);
    replaceKeepingPlace(() => {
      part.innerHTML = markup;
      opened.forEach((id) => byId(id)?.setAttribute("open", ""));
      showTimes();
    });
    markReceipt();
  }
  showLinks();
}

function spelled(seconds) {
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  const days = Math.floor(seconds / 86400);
  return `${days ? `${days} d ` : ""}${two((seconds / 3600) % 24)}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

function ago(seconds) {
  const [unit, size] = [["day", 86400], ["hour", 3600], ["minute", 60]].find(([, length]) => seconds >= length) ?? ["second", 1];
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / size), unit);
}

function keepBoardLive(status) {
  // A replay that is being stepped through stays, though its round has gone.
  let watched = false;
  ["click", "input"].forEach((kind) => addEventListener(kind, ({ target }) => (watched ||= Boolean(target.closest("#replays")))));
  let [shown, ahead, reachable] = [status.key, Date.parse(status.now) - Date.now(), true]; // the server's clock rules
  const sealsIn = ({ seal, next_seal, final }) => `${seal} ${next_seal} ${final}`;
  let sealed = sealsIn(status);

  function showStatus() {
    const since = (time) => (Date.now() + ahead - Date.parse(time)) / 1000;
    const over = status.final ? "Final results" : "Uploads are closed";
    const doing = { practice: "A round is being played.", final: "The final is being played.", playoff: "The play-off is being played." };
    const playing = [status.frozen && "The board is frozen.", status.notice, doing[status.playing]].filter(Boolean).join(" ");
    const set = (id, text) => byId(id).textContent === text || (byId(id).textContent = text);
    set("countdown", !status.deadline ? "" : since(status.deadline) < 0 ? `${spelled(-since(status.deadline))} left` : over);
    const isClosed = status.deadline && since(status.deadline) >= 0;
    all("[data-when]").forEach((node) => (node.hidden = node.dataset.when !== (isClosed ? "closed" : "open")));
    set("playing", reachable ? playing : "The server is not answering, so this may be out of date.");
    set("freshness", status.finished ? `${status.final ? "The final" : `Round ${status.round}`} ended ${ago(Math.max(since(status.finished), 1))}.` : "");
  }

  async function poll() {
    status = await (await get("api/status")).json();
    ahead = Date.parse(status.now) - Date.now();
    if (byId("sealing") && sealsIn(status) !== sealed) {
      const reply = await get("seal");
      if (reply.ok) [byId("sealing").innerHTML, sealed] = [await reply.text(), sealsIn(status)];
    }
    if (status.key === shown) return;
    const { key, parts } = await (await get("api/board")).json();
    replaceKeepingPlace(() => {
      const replays = watched && byId("replays");
      all("[data-part]").forEach((part) => (part.innerHTML = parts[part.dataset.part]));
      if (replays) byId("replays")?.replaceWith(replays);
      if (byId("page-data")) showResults(!replays?.isConnected);
      showRoom();
    });
    shown = key;
  }

  showStatus();
  setInterval(showStatus, 500);
  repeat(poll, (worked) => (reachable = worked));
}

function repeat(action, done = () => {}) {
  const attempt = () => action().then(() => done(true), () => done(false));
  setTimeout(() => attempt().then(() => repeat(action, done)), POLL_MS);
}

showTimes();
if (byId("page-data")) showResults();
else if (byId("replay-data")) showReplays();
if (byId("status-data")) keepBoardLive(JSON.parse(byId("status-data").textContent));
if (all("[data-live]").length) repeat(refreshLiveParts);
