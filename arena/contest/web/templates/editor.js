// Code that the server has not got is kept in this browser as a draft, until it is sent or thrown away.
const editor = byId("source");
const owner = byId("edit")?.dataset.owner;
let draftKey = `${owner} draft ${Date.now()}`;
let sent = editor?.value;

function drafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${owner} draft `));
  return keys.map((key) => ({ key, ...JSON.parse(localStorage[key]) })).sort((one, other) => other.time - one.time);
}

function showLines() {
  byId("lines").textContent = editor.value.split("\n").map((_, line) => line + 1).join("\n");
  byId("lines").scrollTop = editor.scrollTop;
}

function keepDraft() {
  showLines();
  if (editor.value === sent) return localStorage.removeItem(draftKey);
  localStorage[draftKey] = JSON.stringify({ text: editor.value, file: byId("edit").elements.name.value, seen: byId("edit").seen.value, time: Date.now() });
  byId("holds").textContent = "changes that you have not sent, which this browser keeps";
}

function noteSent(code, upload) {
  sent = code;
  byId("edit").seen.value = upload;
  byId("holds").textContent = "what you last sent";
  drafts().forEach(({ key, text }) => text === code && localStorage.removeItem(key));
  keepDraft();
  listDrafts();
}

// It goes on as a new draft, so that two tabs never write over each other's.
function openDraft({ key, text, file, seen }) {
  byId("edit").elements.name.value = file;
  draftKey = `${owner} draft ${Date.now()} ${Math.random()}`;
  editor.value = text;
  byId("edit").seen.value = seen;
  keepDraft();
  localStorage.removeItem(key);
  listDrafts();
}

function listDrafts() {
  const button = (label, action) => Object.assign(element("button", { type: "button" }, label), { onclick: action });
  const discard = (draft) => confirm("Throw this draft away for good?") && (localStorage.removeItem(draft.key), listDrafts());
  const row = (draft) =>
    element("li", {}, `You have a draft from ${new Date(draft.time).toLocaleString("en-GB")} that was never sent. `, button("Open it", () => openDraft(draft)), " ", button("Throw it away", () => discard(draft)));
  byId("drafts").replaceChildren(...drafts().filter(({ key, text }) => key !== draftKey && text !== editor.value).map(row));
}

function indentOnKeys() {
  let leaving = false;
  const insert = (text) => document.execCommand("insertText", false, text); // which Ctrl-Z can undo
  editor.addEventListener("keydown", (event) => {
    const { value, selectionStart: start, selectionEnd: end } = editor;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    if (event.key === "Tab" && !leaving) {
      event.preventDefault();
      if (start === end && !event.shiftKey) return insert("    ");
      const lineEnd = `${value}\n`.indexOf("\n", Math.max(end - 1, start));
      const moved = value.slice(lineStart, lineEnd).replace(event.shiftKey ? /^ {1,4}/gm : /^/gm, event.shiftKey ? "" : "    ");
      editor.setSelectionRange(lineStart, lineEnd);
      insert(moved);
      editor.setSelectionRange(start === end ? lineStart + moved.length : lineStart, lineStart + moved.length);
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      insert(`\n${value.slice(lineStart, start).match(/^[ \t]*/)[0]}`);
    }
    leaving = event.key === "Escape" || (leaving && event.key === "Shift");
  });
}

if (editor) {
  // A draft from before their latest upload is offered, and not opened.
  const [newest] = drafts();
  if (newest?.seen === byId("edit").seen.value && !("chosen" in byId("edit").dataset)) openDraft(newest);
  listDrafts();
  showLines();
  indentOnKeys();
  editor.addEventListener("input", keepDraft);
  editor.addEventListener("scroll", showLines);
}

if (byId("keep-link")) {
  const banner = byId("keep-link");
  banner.hidden = `${owner} has link` in localStorage;
  all("a, button", banner).forEach((node) => node.addEventListener("click", () => (banner.hidden = localStorage[`${owner} has link`] = true)));
}
