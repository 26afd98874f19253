// Every form is sent from here, so the page and what was typed stay as they are, whatever happens.
async function send(form, action) {
  const output = byId(form.dataset.output) ?? form.querySelector("output");
  const say = (text, failed) => Object.assign(output, { textContent: text, className: failed ? "refused" : "" });
  const body = new FormData(form);
  const code = form.id === "edit" ? byId("source").value : null;
  if (code !== null) body.set("file", new Blob([code]), "bot.py");
  if (body.get("file")?.size > form.dataset.most) return say(form.dataset.tooLarge, true);
  say("Sending…");
  try {
    const reply = await fetch(action, { method: "POST", body, headers: { "X-Arena": "page" } });
    const answer = await reply.json();
    if (answer.go) return location.replace(answer.go);
    if (reply.ok && code === byId("source")?.value) sessionStorage.removeItem(draftKey());
    say(answer.error ?? answer.say ?? "", !reply.ok);
    await refreshLiveParts();
    (byId("receipts") && reply.ok ? byId("receipts") : output).scrollIntoView({ block: "nearest" });
  } catch {
    say("The server did not answer. Nothing here is lost; try again.", true);
  }
}

addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.target, event.submitter?.getAttribute("formaction") ?? event.target.getAttribute("action"));
});

// A private link has its token after the #. It is taken out of the address, and so out of the history.
function enterByLink() {
  if (location.pathname !== "/enter" || !location.hash) return;
  byId("enter").token.value = location.hash.slice(1);
  history.replaceState(null, "", "/enter");
  send(byId("enter"), "/enter");
}
addEventListener("hashchange", enterByLink);
enterByLink();

// Code that the server has not got outlasts a reload, for as long as the tab is open.
function draftKey() {
  return `draft of ${byId("edit").dataset.owner}`;
}
if (byId("source")) {
  const [editor, key] = [byId("source"), draftKey()];
  editor.value = sessionStorage.getItem(key) ?? editor.value;
  editor.addEventListener("input", () => sessionStorage.setItem(key, editor.value));
}
