// The plain box always has the code, even while Monaco is shown in its place.
const source = byId("source");

// The same text lies unseen behind the box. It gives the box its height, and each wrapped line its number.
function showLines(marked) {
  const line = (text, at) => element("span", at + 1 === marked ? { class: "marked" } : {}, text || " ");
  const lines = document.createDocumentFragment();
  source.value.split("\n").forEach((text, at) => lines.append(line(text, at)));
  byId("lines").replaceChildren(lines);
}

function indentOnKeys() {
  let leaving = false;
  const insert = (text) => document.execCommand("insertText", false, text); // which Ctrl-Z can undo
  source.addEventListener("keydown", (event) => {
    const { value, selectionStart: start, selectionEnd: end } = source;
    const lineStart = value.slice(0, start).lastIndexOf("\n") + 1;
    if (event.key === "Tab" && !leaving) {
      event.preventDefault();
      if (start === end && !event.shiftKey) return insert("    ");
      const lineEnd = `${value}\n`.indexOf("\n", Math.max(end - 1, start));
      const moved = value.slice(lineStart, lineEnd).replace(event.shiftKey ? /^ {1,4}/gm : /^/gm, event.shiftKey ? "" : "    ");
      source.setSelectionRange(lineStart, lineEnd);
      insert(moved);
      source.setSelectionRange(start === end ? lineStart + moved.length : lineStart, lineStart + moved.length);
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      insert(`\n${value.slice(lineStart, start).match(/^[ \t]*/)[0]}`);
    }
    leaving = event.key === "Escape" || (leaving && event.key === "Shift");
  });
}
