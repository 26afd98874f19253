// Loads a bot's files as Node would. modules.py has made each into a function.
(host) => {
  "use strict";
  const files = new Map(); // by path. A load of the bot makes a copy of each that it uses
  const OFTEN_TRIED = /^(node:)?(crypto|util)$/; // by libraries that do without them, such as lodash
  const others = new Set(); // the paths of its files that are not code
  const NONE = Object.freeze([]);
  const queue = new Set(); // of modules that wait for their imports, each after those
  let lastPaused; // a module that waits cannot be started at once until this is done
  let mainPath;
  const evaluate = eval; // by another name, it runs code in the global scope

  // A file within one load of the bot. An object bot is loaded for every match, so this makes little until it is asked.
  // The file's code sees it as `__arena`.
  class Copy {
    constructor(source, load) {
      this.source = source;
      this.others = load;
    }
    get path() {
      return this.source.path;
    }
    get imports() {
      return (this.imported ??= Object.create(null));
    }
    get meta() {
      const { filename, dirname } = this.source;
      return (this.ownMeta ??= { url: `file://${filename}`, filename, dirname });
    }
    get bundled() {
      return (this.ownBundle ??= { all: {}, unused: {} });
    }
    offer(readers) {
      this.own = readers;
    }
    load(wanted) {
      return host.watched(imported(this, String(wanted)));
    }
    plain(value) {
      return value;
    }
    watched(promise) {
      return host.watched(promise);
    }
  }

  function at(error, file, line) {
    return Object.assign(error, { stack: `    at <input>:${file.source.firstLine + line - 1}\n` });
  }

  // Node may have found what is not found here. Then it must be a fault, though the bot would catch it.
  function resolve(from, wanted) {
    const missing = (words) => Object.assign(new Error(words), { code: "MODULE_NOT_FOUND" });
    const written = wanted.replace(/^file:\/\//, "");
    if (!/^(\.\.?(\/|$)|\/)/.test(written)) {
      const error = missing(`there is no module "${wanted}": Node's modules and npm's are not here. Import only your own files, as in "./helper.js" or "./table.json"`);
      throw OFTEN_TRIED.test(wanted) ? error : host.evenIfCaught(error);
    }
    const isAbsolute = written.startsWith("/"); // as from __dirname
    const parts = isAbsolute ? [] : from.path.split("/").slice(0, -1);
    for (const part of written.split("/").filter((part) => part && part !== ".")) {
      if (part !== "..") parts.push(part);
      else if (!parts.pop()) throw host.evenIfCaught(missing(`"${wanted}" is outside the folder of the bot's main file, which is all that plays; move it there`));
    }
    const path = parts.join("/");
    const inside = (name) => [...parts, name.replace(/^\.\//, "")].join("/");
    const listed = files.has(inside("package.json")) && parsed(files.get(inside("package.json"))).main;
    const endings = (start) => [start, `${start}.js`, `${start}.json`];
    const isFolder = /(^|\/)\.{0,2}$/.test(wanted);
    const found = [...(isFolder ? [] : endings(path)), ...(listed ? endings(inside(listed)) : []), inside("index.js"), inside("index.json")].find((each) => files.has(each));
    if (others.has(path) && !isFolder) throw host.evenIfCaught(missing(`"${wanted}" cannot be loaded, as it is not a .js or .json file`));
    if (found) return within(from.others, found);
    if (parts.some((part) => part.startsWith(".") || part === "node_modules")) {
      throw host.evenIfCaught(missing(`"${wanted}" is not kept, as dot files and node_modules never are`));
    }
    const error = missing(`"${wanted}" is not one of the bot's files`);
    throw isAbsolute ? host.evenIfCaught(error) : error;
  }

  function within(load, path) {
    return (load[path] ??= new Copy(files.get(path), load));
  }

  function parsed({ path, text }) {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new SyntaxError(`${path} is not JSON: ${error.message}`);
    }
  }

  function compiled(file) {
    const { source } = file;
    if (source.error) throw at(new SyntaxError(source.error), file, source.errorLine);
    if (source.path.endsWith(".json")) return { run: (_, __, module) => void (module.exports = parsed(source)) };
    // The engine gives all code one name, so each file is put at lines of its own.
    return evaluate("\n".repeat(source.firstLine - 1) + source.text);
  }

  // Compiles it and all that it imports, and declares their names. No statement of theirs runs yet.
  function prepare(file) {
    if (file.code) return file;
    const { source } = file;
    const code = (file.code = source.compiled ??= compiled(file));
    const require = (wanted) => required(prepare(resolve(file, wanted)));
    require.resolve = (wanted) => resolve(file, wanted).source.filename;
    file.module = { exports: {}, parent: {}, require };
    file.links = NONE;
    file.given = [file.module.exports, require, file.module, source.filename, source.dirname, file];
    if (code.run) return file;
    file.body = code.start(...file.given);
    const paused = file.body.next();
    if (code.waits) lastPaused = paused;
    if (!code.links.length) return file;
    try {
      file.links = code.links.map((link) => ({ imports: [], passes: [], passes_all: [], ...link, file: target(file, link) }));
      file.links.forEach((link) => prepare(link.file));
    } catch (error) {
      file.code = null;
      throw error;
    }
    for (const link of file.links) {
      for (const [ours, theirs] of link.imports) bind(file, ours, () => reader(file, link, theirs)());
    }
    return file;
  }

  function target(file, link) {
    try {
      return resolve(file, link.from);
    } catch (error) {
      throw at(error, file, link.line);
    }
  }

  function bind(file, name, get) {
    const set = () => {
      throw new TypeError(`${name} is imported, so only its own file can set it`);
    };
    Object.defineProperty(file.imports, name, { get, set, configurable: true });
  }

  function reader(file, link, name) {
    const read = exported(link.file, name);
    if (!read) throw at(new SyntaxError(`"${link.from}" does not export ${name}`), file, link.line);
    return read;
  }

  // A function that reads the export, or nothing. The name null stands for the whole module.
  function exported(file, name, seen = []) {
    if (name === null) return () => namespace(file);
    if (file.code.run) return ownReaders(file)[name];
    if (seen.some(([other, its]) => other === file && its === name)) return undefined;
    seen = [...seen, [file, name]];
    if (file.own[name]) return file.own[name];
    for (const link of file.links) {
      const passed = link.passes.find(([ours]) => ours === name);
      if (passed) return exported(link.file, passed[1], seen);
    }
    const others = name === "default" ? [] : file.links.filter((link) => link.passes_all.length);
    const found = new Set(others.map((link) => exported(link.file, name, seen)).filter(Boolean));
    return found.size === 1 ? [...found][0] : undefined;
  }

  function namesIn(file, seen = new Set()) {
    if (seen.has(file)) return [];
    seen.add(file);
    const passed = (link) => (link.passes_all.length ? namesIn(link.file, seen) : link.passes.map(([name]) => name));
    return [...Object.keys(ownReaders(file)), ...file.links.flatMap(passed)];
  }

  function namespace(file) {
    if (file.namespace) return file.namespace;
    const whole = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } });
    for (const name of new Set(namesIn(file).sort())) {
      const get = exported(file, name);
      if (get) Object.defineProperty(whole, name, { get, enumerable: true });
    }
    return (file.namespace = Object.preventExtensions(whole));
  }

  function runScript(file) {
    file.declared = file.code.run.apply(file.module.exports, file.given);
    const { exports } = file.module;
    // An import gets each value as it was when the script ended.
    file.ended = Object(exports) === exports && !Array.isArray(exports) ? { ...exports, default: exports } : { default: exports };
  }

  // By name, a function that reads each of its own exports.
  function ownReaders(file) {
    if (file.ended && !file.own) {
      file.own = Object.create(null);
      for (const [name, value] of Object.entries(file.ended)) file.own[name] = () => value;
    }
    return file.own ?? Object.create(null);
  }

  // Runs it, after all that it imports. If any of those waits, it joins the queue, and other files go on.
  function run(file) {
    if (file.failure) throw file.failure.error;
    if (file.started) return;
    file.started = true;
    try {
      if (file.code.run) return runScript(file);
      for (const link of file.links) run(link.file);
      file.waitsFor = file.links.length ? file.links.map((link) => link.file).filter((other) => other.waiting) : NONE;
      if (!file.waitsFor.length) return runModule(file);
      file.waiting = [];
      queue.add(file);
    } catch (error) {
      file.failure = { error };
      throw error;
    }
  }

  function runModule(file) {
    for (const link of file.links) {
      for (const [, theirs] of link.passes) reader(file, link, theirs);
      for (const [ours, theirs] of link.imports) bind(file, ours, reader(file, link, theirs));
    }
    const result = file.body.next();
    if (!file.code.waits) return end(file, result.value);
    file.waiting ??= [];
    result.then(({ value }) => end(file, value), (error) => end(file, {}, { error })).then(runQueue);
  }

  // `waiting` has what to call when it ends.
  function end(file, declared, failure) {
    file.declared = declared;
    file.failure = failure;
    file.waiting?.forEach((tell) => tell());
    file.waiting = null;
  }

  function runQueue() {
    for (const file of queue) {
      if (file.waitsFor.some((other) => other.waiting)) continue;
      queue.delete(file);
      try {
        file.waitsFor.forEach(run); // for its error, if it has one
        runModule(file);
      } catch (error) {
        end(file, {}, { error });
      }
    }
  }

  function required(file) {
    run(file);
    if (file.waiting) throw new Error(`${file.path} needs await, so use import and not require`);
    return file.code.run ? file.module.exports : namespace(file);
  }

  async function finished(file) {
    if (lastPaused) await lastPaused;
    run(file);
    if (file.waiting) await new Promise((tell) => file.waiting.push(tell));
    if (file.failure) throw file.failure.error;
    return file;
  }

  async function imported(from, wanted) {
    const file = resolve(from, wanted);
    await null; // the file that asked goes on first
    return namespace(await finished(prepare(file)));
  }

  host.addFile = (path, text, firstLine, error, errorLine) => {
    const filename = `/${path}`;
    const dirname = filename.replace(/\/[^/]*$/, "") || "/";
    files.set(path, { path, filename, dirname, text, firstLine, error, errorLine });
  };
  // Gives the error the line that sets the name without declaring it, if just one seems to.
  host.whereSet = (name, error) => {
    const setting = new RegExp(`(?<!(let|const|var)\\s+)(?<![\\w$.])(global(This)?\\.)?${name.replace(/\W/g, "\\$&")}\\s*((\\?\\?|\\|\\|)?=(?![=>])|\\b(in|of)\\b)`);
    const scripts = [...files.values()].filter((source) => source.firstLine);
    const lines = scripts.flatMap((source) => source.text.split("\n").flatMap((text, at) => (setting.test(text) ? [source.firstLine + at] : [])));
    return Object.assign(error, { stack: lines.length === 1 ? `    at <input>:${lines[0]}\n` : "" });
  };
  host.addOther = (path) => void others.add(path);

  const mainAfresh = () => prepare(within(Object.create(null), mainPath));
  host.loadMain = async (path) => {
    mainPath = path;
    return finished(mainAfresh());
  };
  host.runAgain = () => {
    const file = mainAfresh();
    run(file);
    if (file.waiting) throw new Error("a bot that is an object cannot use top-level await; write a class");
    return file;
  };
  host.contents = (file) => {
    const exports = file.code.run ? [file.module.exports] : [namespace(file), file.module.exports];
    return { exports, declared: file.declared ?? {}, bundled: file.bundled, tuned: file.tuned ?? {} };
  };
}
