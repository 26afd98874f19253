const onSite = (path) => new URL(path, import.meta.url);
const entrantId = document.querySelector("meta[name=entrant]")?.content;
// The page says whose it is, in case the browser has since been signed in as someone else.
const HEADERS = { "X-Arena": "page", ...(entrantId && { "X-Arena-Entrant": entrantId }) };
const sending = new WeakSet();
const mine = JSON.parse(byId("my-data")?.textContent ?? "null"); // on the page with the editor
const links = new Map(); // that the host has made on this page, by their hashes
const NO_ANSWER = "The server did not answer. Nothing here is lost; try again.";

const timeInWords = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "long" });

function sayer(form) {
  const output = byId(form.dataset.output) ?? form.querySelector("output");
  return (text, failed) => Object.assign(output, { textContent: text, className: failed ? "refused" : "" });
}

// The server decides what needs asking. `seen` is the newest work that an upload may replace.
async function post(action, body, seen) {
  const address = seen ? `${action}?${new URLSearchParams(seen)}` : action;
  const answer = await (await fetch(address, { method: "POST", body, headers: HEADERS, signal: AbortSignal.timeout(300_000) })).json();
  if (!answer.confirm) return { ...answer, seen: seen && answer.id ? { ...seen, seen: answer.id } : null };
  if (!confirm(answer.error)) return { say: "Nothing was changed." };
  if (!answer.newest) body.set("confirmed", "yes");
  return post(action, body, answer.newest ?? seen);
}

// Only those that the list of entrants still has, as one may have been renewed from anywhere.
function showLinks() {
  const working = new Set(all("[data-link]").map((row) => row.dataset.link));
  const text = [...links].flatMap(([hash, line]) => (working.has(hash) ? line : [])).join("\n");
  if (byId("links") && byId("links").textContent !== text) Object.assign(byId("links"), { hidden: !text, textContent: text });
}

// A file from their own disk knows of nothing since this browser last sent something, whatever the page shows.
function seenBy(form) {
  if (form.id === "edit") return mine.seenByEditor;
  if (form.id === "upload") return JSON.parse(localStorage[`${mine.owner} last sent`] ?? '{"replaces": 0}');
  return "replaces" in form.dataset && mine.seenByPage;
}

// Every form is sent from here, so the page and what was typed stay as they are, whatever happens.
async function send(form, action) {
  const say = sayer(form);
  const isEditor = form.id === "edit";
  const code = isEditor && source.value;
  const body = isEditor ? editorsFile() : new FormData(form);
  if (body.get("file")?.size > form.dataset.most) return say(form.dataset.tooLarge, true);
  if (sending.has(form)) return;
  sending.add(form);
  say("Sending…");
  try {
    const answer = await post(action, body, seenBy(form)).finally(() => sending.delete(form));
    if (answer.go) return (sending.add(form), location.replace(onSite(answer.go)));
    if (answer.seen) localStorage[`${mine.owner} last sent`] = JSON.stringify((mine.seenByPage = answer.seen));
    if (answer.seen && isEditor) (noteSent(code, answer.seen), otherTabs.postMessage({ code, seen: answer.seen }));
    if (answer.clear) form.reset();
    if (answer.id) forgetOldErrors();
    const output = say(answer.error ?? answer.say ?? "", answer.error);
    const made = Object.entries(answer.links ?? {});
    made.forEach(([hash, line]) => links.set(hash, line));
    await refreshLiveParts().catch(() => {});
    (answer.id ? byId("receipts") : made.length ? byId("links") : output).scrollIntoView({ block: "nearest" });
  } catch {
    say(NO_ANSWER, true);
  }
}

addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, event.submitter?.getAttribute("formaction") ?? event.target.getAttribute("action"));
});

// A private link has its token after the #. It is taken out of the address, and so out of the history.
function enterByLink() {
  if (!location.pathname.endsWith("/enter") || !location.hash) return;
  byId("enter").token.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  send(byId("enter"), onSite("enter"));
}
addEventListener("hashchange", enterByLink);
enterByLink();
