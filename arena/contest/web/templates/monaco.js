const MONACO_LANGUAGES = { "bot.py": "python", "bot.js": "javascript" };

async function loadMonaco() {
  const folder = onSite(mine.monaco).href;
  const load = (node) => new Promise((onload, onerror) => document.head.append(Object.assign(node, { onload, onerror })));
  // Monaco would start without its styles, and then cover the buttons.
  const styles = element("link", { rel: "stylesheet", href: `${folder}/editor/editor.main.css` });
  await Promise.all([load(styles), load(element("script", { src: `${folder}/loader.js` }))]);
  window.require.config({ paths: { vs: folder } });
  await new Promise((loaded, failed) => window.require(["vs/editor/editor.main"], loaded, failed));
}

function suggestions(model, position) {
  const word = model.getWordUntilPosition(position);
  const before = model.getLineContent(position.lineNumber).slice(0, word.startColumn - 1);
  const [, name, index] = before.match(/(\w+)(\[(?:[^[\]]|\[[^[\]]*\])*\])?\??\.$/) ?? [];
  const owner = index ? `${name}[]` : name;
  const range = new monaco.Range(position.lineNumber, word.startColumn, position.lineNumber, word.endColumn);
  const suggestion = ([label, meaning]) => ({
    label: { label, description: meaning },
    insertText: label,
    documentation: meaning,
    kind: monaco.languages.CompletionItemKind.Field,
    range,
  });
  return Object.hasOwn(mine.completions, owner) ? Object.entries(mine.completions[owner]).map(suggestion) : [];
}

// Enter after a whole `return` in Python, so that the next method does not land inside this one.
function endsABlock(model, { changes, isUndoing, isRedoing }) {
  const [{ text, range }] = changes;
  const isEnter = changes.length === 1 && /^\r?\n[ \t]+$/.test(text) && !isUndoing && !isRedoing;
  if (!isEnter || model.getLanguageId() !== "python") return false;
  const line = model.getLineContent(range.startLineNumber);
  const isWhole = line.split(/[([{]/).length === line.split(/[)\]}]/).length && !line.endsWith("\\");
  return /^\s+return\b/.test(line) && isWhole && !model.getLineContent(range.startLineNumber + 1).trim();
}

// Gives what the page needs of it. Each change is copied to the plain box.
async function startMonaco(changed) {
  await loadMonaco();
  monaco.typescript.javascriptDefaults.setModeConfiguration({ diagnostics: true }); // it knows no view, so it only checks the syntax
  monaco.languages.registerCompletionItemProvider(Object.values(MONACO_LANGUAGES), {
    triggerCharacters: ["."],
    provideCompletionItems: (model, position) => ({ suggestions: suggestions(model, position) }),
  });
  const editor = monaco.editor.create(byId("monaco"), {
    acceptSuggestionOnEnter: "smart",
    ariaLabel: "Your bot's code",
    automaticLayout: true,
    fixedOverflowWidgets: true,
    folding: false,
    fontSize: 13.5,
    lineNumbersMinChars: 3,
    minimap: { enabled: false },
    scrollBeyondLastLine: false,
    scrollbar: { alwaysConsumeMouseWheel: false },
    stickyScroll: { enabled: false },
    theme: matchMedia("(prefers-color-scheme: dark)").matches ? "vs-dark" : "vs",
    unicodeHighlight: { ambiguousCharacters: true, nonBasicASCII: false },
    wordWrap: "on",
    wrappingIndent: "indent",
  });
  const model = editor.getModel();
  let isShowing = false;
  editor.addCommand(monaco.KeyCode.Escape, () => byId("try").focus(), "!suggestWidgetVisible && !findWidgetVisible");
  model.onDidChangeContent((event) => {
    if (isShowing) return;
    if (endsABlock(model, event)) queueMicrotask(() => editor.trigger("", "outdent"));
    source.value = model.getValue();
    changed();
  });
  return {
    show(text, file) {
      isShowing = true;
      monaco.editor.setModelLanguage(model, MONACO_LANGUAGES[file]);
      if (text !== model.getValue(monaco.editor.EndOfLinePreference.LF)) model.setValue(text);
      model.detectIndentation(true, 4);
      isShowing = false;
    },
    focus(offset) {
      editor.setPosition(model.getPositionAt(offset));
      editor.focus();
    },
    mark(line, message) {
      const isThere = line && line <= model.getLineCount();
      const place = isThere && new monaco.Range(line, model.getLineFirstNonWhitespaceColumn(line) || 1, line, model.getLineMaxColumn(line));
      monaco.editor.setModelMarkers(model, "arena", isThere ? [{ ...place, message, severity: monaco.MarkerSeverity.Error }] : []);
      if (isThere) editor.revealLineInCenterIfOutsideViewport(line);
    },
  };
}
