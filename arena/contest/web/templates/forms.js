const onSite = (path) => new URL(path, import.meta.url);
const entrantId = document.querySelector("meta[name=entrant]")?.content;
// The page says whose it is, in case the browser has since been signed in as someone else.
const HEADERS = { "X-Arena": "page", ...(entrantId && { "X-Arena-Entrant": entrantId }) };
const sending = new WeakSet();

// Every form is sent from here, so the page and what was typed stay as they are, whatever happens.
async function send(form, action) {
  const output = byId(form.dataset.output) ?? form.querySelector("output");
  const say = (text, failed) => Object.assign(output, { textContent: text, className: failed ? "refused" : "" });
  const body = new FormData(form);
  const code = form.id === "edit" ? byId("source").value : null;
  if (code !== null) body.set("file", new Blob([code]), body.get("name"));
  if (body.get("file")?.size > form.dataset.most) return say(form.dataset.tooLarge, true);
  if (sending.has(form)) return;
  sending.add(form);
  say("Sending…");
  try {
    const post = async () => (await fetch(action, { method: "POST", body, headers: HEADERS, signal: AbortSignal.timeout(300_000) })).json();
    let answer = await post();
    if (answer.confirm) {
      if (!confirm(answer.error)) return say("Nothing was changed.");
      body.set("confirmed", "yes");
      answer = await post();
    }
    if (answer.go) return location.replace(onSite(answer.go));
    if (answer.id && code !== null) noteSent(code, answer.id);
    if (answer.links?.length) Object.assign(byId("links"), { hidden: false }).append(`${answer.links.join("\n")}\n`);
    if (answer.clear) form.reset();
    say(answer.error ?? answer.say ?? "", answer.error);
    await refreshLiveParts().catch(() => {});
    (answer.links?.length ? byId("links") : answer.id ? byId("receipts") : output).scrollIntoView({ block: "nearest" });
  } catch {
    say("The server did not answer. Nothing here is lost; try again.", true);
  } finally {
    sending.delete(form);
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
