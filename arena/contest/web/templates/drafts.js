// Code that the server has not got is kept in this browser as a draft, until it is sent or thrown away.
// Each tab writes only its own, so none can lose another's.
const newDraftKey = () => `${mine?.owner} draft ${Date.now()} ${Math.random()}`;
let draftKey = newDraftKey();
let onServer = source?.value;
const otherTabs = new BroadcastChannel(`${mine?.owner} sent`);

function drafts() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${mine.owner} draft `));
  return keys.map((key) => ({ key, ...JSON.parse(localStorage[key]) })).sort((one, other) => other.time - one.time);
}

function keepDraft(time = Date.now()) {
  if (source.value === onServer) return localStorage.removeItem(draftKey);
  const draft = { text: source.value, file: byId("language").value, ...mine.seenByEditor, latest: mine.seenByPage.seen, time };
  localStorage[draftKey] = JSON.stringify(draft);
  sessionStorage.draftKey = draftKey;
  byId("holds").textContent = "changes that you have not sent, which this browser keeps";
}

function noteSent(code, seen) {
  onServer = code;
  mine.seenByEditor = seen;
  byId("holds").textContent = "code that has been submitted";
  drafts().forEach(({ key, text }) => text === code && localStorage.removeItem(key));
  keepDraft();
  listDrafts();
}

// It becomes this tab's. If its own tab is still open, that one writes it again.
function openDraft({ key, text, file, replaces = 0, seen, time }) {
  draftKey = newDraftKey();
  mine.seenByEditor = { replaces, seen };
  showCode(text, file);
  keepDraft(time);
  localStorage.removeItem(key);
  listDrafts();
}

function described({ text, file, time }) {
  const lines = text.trimEnd().split("\n").length;
  const inEditor = new Set(source.value.split("\n"));
  const own = text.split("\n").find((line) => line.trim() && !inEditor.has(line));
  const sample = own ? `, with “${own.trim().slice(0, 50)}”` : "";
  return `${lines} ${lines === 1 ? "line" : "lines"} of ${file === "bot.js" ? "JavaScript" : "Python"}, from ${timeInWords(time)}${sample}`;
}

function listDrafts() {
  const button = (label, action) => Object.assign(element("button", { type: "button" }, label), { onclick: action });
  const discard = (draft) => confirm("Throw this draft away for good?") && (localStorage.removeItem(draft.key), listDrafts());
  const row = (draft) =>
    element("li", {}, `You have a draft that was never sent: ${described(draft)}. `, button("Open it", () => openDraft(draft)), " ", button("Throw it away", () => discard(draft)));
  const others = drafts().filter(({ key, text }) => key !== draftKey && text !== source.value);
  const distinct = others.filter(({ text }, at) => others.findIndex((other) => other.text === text) === at);
  byId("drafts").replaceChildren(...distinct.map(row));
}

function startDrafts() {
  // This tab's own comes first. A draft from before their latest upload is offered, and not opened.
  const newest = drafts().find(({ key }) => key === sessionStorage.draftKey) ?? drafts()[0];
  if (newest?.latest === mine.seenByPage.seen && !mine.isChosen) openDraft(newest);
  listDrafts();
  addEventListener("storage", () => (draftKey in localStorage || keepDraft(), listDrafts()));
  otherTabs.onmessage = ({ data: { code, seen } }) => code === source.value && noteSent(code, seen);
  addEventListener("pagehide", () => draftKey in localStorage || keepDraft());
}
