const TRY_POLL_MS = 150;
const PLAIN_BOX = "arena plain box"; // in localStorage, for whoever prefers it
const LAST_LANGUAGE = "arena language"; // in localStorage, for pages with no editor
let rich; // Monaco, once it has loaded
let markedReceipt;
let beingTried; // code

function showCode(text, file) {
  source.value = text;
  byId("language").value = file;
  rich?.show(source.value, file);
  markError();
  localStorage[LAST_LANGUAGE] = file;
  linkToRules();
}

function linkToRules() {
  all("a[data-rules]").forEach((link) => (link.search = localStorage[LAST_LANGUAGE] === "bot.js" ? "?language=js" : ""));
}

// With no line, it takes the mark away.
function markError(line, message) {
  if (!byId("plain-box").hidden) showLines(line);
  rich?.mark(line, message);
}

// The newest receipt's error, if the editor still has the code that it is about.
function markReceipt() {
  const receipt = source && document.querySelector(".receipt[data-line]");
  if (!receipt || Number(receipt.dataset.upload) !== mine.seenByEditor.seen || source.value !== onServer) return;
  if (markedReceipt !== receipt.dataset.upload) markError(Number(receipt.dataset.line), receipt.querySelector("p").textContent);
  markedReceipt = receipt.dataset.upload;
}

// Once something has been sent, they are no longer about the bot.
function forgetOldErrors() {
  all("output.refused").forEach((output) => output.replaceChildren());
  if (byId("tried").querySelector(".refused")) byId("tried").replaceChildren();
}

// For code that does not load.
function languageHint(code) {
  const isPython = byId("language").value === "bot.py";
  const looksLikeTheOther = isPython ? /^\s*(class \w+ *\{|function |export |const )/m : /^\s*(def \w+\(|class \w+:)/m;
  return looksLikeTheOther.test(code) ? ` If it is ${isPython ? "JavaScript" : "Python"}, choose that in the menu above the editor.` : "";
}

function codeChanged() {
  markError();
  keepDraft();
  listDrafts();
}

// The untouched starter is swapped for that language's. Any other code stays.
function changeLanguage() {
  const file = byId("language").value;
  const isStarter = Object.values(mine.starters).includes(source.value);
  if (isStarter && source.value === onServer) onServer = mine.starters[file];
  showCode(isStarter ? mine.starters[file] : source.value, file);
  keepDraft();
  if (isStarter) byId("holds").textContent = "the starter";
}

function editorsFile() {
  const body = new FormData();
  body.set("file", new Blob([source.value]), byId("language").value);
  body.set("editor", "yes");
  return body;
}

async function chooseEditor() {
  const isPhone = matchMedia("(pointer: coarse), (max-width: 46rem)").matches;
  const wantsMonaco = () => !isPhone && !(PLAIN_BOX in localStorage);
  if (wantsMonaco()) rich ??= await startMonaco(codeChanged).catch(() => undefined); // the plain box then stays
  const isRich = Boolean(rich) && wantsMonaco();
  const wasTyping = document.activeElement === source;
  byId("plain-box").hidden = isRich;
  byId("monaco").hidden = !isRich;
  byId("switch-editor").hidden = isPhone || (wantsMonaco() && !rich);
  byId("switch-editor").textContent = isRich ? "Use the plain box" : "Use the full editor";
  showCode(source.value, byId("language").value);
  if (isRich && wasTyping) rich.focus(source.selectionStart);
  markedReceipt = undefined;
  markReceipt();
}

async function tryIt() {
  const say = sayer(byId("edit"));
  const code = source.value;
  if (code === beingTried) return;
  beingTried = code;
  say("Playing…");
  try {
    let answer = await post(onSite("api/tries"), editorsFile());
    const { id } = answer;
    while (answer.id || answer.waiting) {
      if (answer.ahead) say(`Waiting behind ${answer.ahead} ${answer.ahead === 1 ? "other" : "others"}…`);
      await new Promise((done) => setTimeout(done, TRY_POLL_MS * Math.min(1 + (answer.ahead ?? 0), 10)));
      answer = await (await get(`api/tries/${id}`)).json();
      if (code !== beingTried) return; // newer code has taken its place
    }
    if (answer.error) return say(answer.error, true);
    byId("tried").innerHTML = answer.page;
    if (byId("replay-data")) showReplays();
    if (source.value === code) markError(answer.line, answer.problem);
    const hint = answer.problem?.includes("SyntaxError") ? languageHint(code) : "";
    say(answer.problem ? answer.problem + hint : "It played with no faults. The match is below.", answer.problem);
    if (!answer.problem) byId("tried").scrollIntoView({ behavior: "smooth" });
  } catch {
    say(NO_ANSWER, true);
  } finally {
    if (code === beingTried) beingTried = undefined;
  }
}

linkToRules();
if (source) {
  // A reload then shows their newest work, and never again what this address chose.
  history.replaceState(null, "", onSite(`me${location.hash}`));
  startDrafts();
  indentOnKeys();
  showCode(source.value, byId("language").value);
  source.addEventListener("input", codeChanged);
  byId("language").addEventListener("change", changeLanguage);
  byId("try").addEventListener("click", tryIt);
  byId("switch-editor").addEventListener("click", () => {
    if (byId("monaco").hidden) localStorage.removeItem(PLAIN_BOX);
    else localStorage[PLAIN_BOX] = "yes";
    chooseEditor();
  });
  chooseEditor();
}

if (byId("keep-link")) {
  const banner = byId("keep-link");
  banner.hidden = `${mine.owner} has link` in localStorage;
  all("a, button", banner).forEach((node) => node.addEventListener("click", () => (banner.hidden = localStorage[`${mine.owner} has link`] = true)));
}
