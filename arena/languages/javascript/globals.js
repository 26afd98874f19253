// What a bot written for Node or a browser expects to find, and the engine lacks.
(host) => {
  "use strict";
  const KEPT_OUTPUT = 4000;
  let printed = "";

  host.seedRandom = (seed) => {
    // mulberry32
    host.random = Math.random = () => {
      seed = (seed + 0x6d2b79f5) | 0;
      let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
      mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
      return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
    };
  };

  const readable = (_, value) => (value instanceof Map || value instanceof Set ? [...value] : typeof value === "bigint" ? `${value}n` : value);
  function shown(value) {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value, readable) : String(value);
    } catch {
      return "[an object]";
    }
  }

  function formatted([first, ...rest]) {
    if (typeof first !== "string" || !rest.length) return [first, ...rest].map(shown).join(" ");
    const ways = { d: Number, i: parseInt, f: parseFloat, c: () => "" };
    const filled = first.replace(/%([sdifjoOc%])/g, (mark, letter) => {
      if (letter === "%") return letter;
      return rest.length ? (ways[letter] ?? shown)(rest.shift()) : mark;
    });
    return [filled, ...rest.map(shown)].join(" ");
  }

  const write = (text) => ((printed = (printed + text).slice(-KEPT_OUTPUT)), true);
  const log = (...values) => void write(`${values.length ? formatted(values) : ""}\n`);
  const each = (names, make) => Object.fromEntries(names.split(" ").map((name) => [name, make(name)]));
  const counts = new Map();
  const timers = new Map();
  const timeLog = (label = "default", ...more) => log(`${label}: ${Date.now() - timers.get(label)}ms`, ...more);
  const console = {
    ...each("log info warn error debug dir dirxml table trace group groupCollapsed", () => log),
    ...each("groupEnd clear profile profileEnd timeStamp", () => () => {}),
    assert: (holds, ...values) => void (holds || log("Assertion failed:", ...values)),
    count: (label = "default") => log(`${label}: ${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)}`),
    countReset: (label = "default") => void counts.delete(label),
    time: (label = "default") => void timers.set(label, Date.now()),
    timeLog,
    timeEnd: timeLog,
  };

  function copy(value, copies = new Map()) {
    if (typeof value === "function" || typeof value === "symbol") {
      throw Object.assign(new Error(`${String(value)} could not be cloned`), { name: "DataCloneError" });
    }
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    const inner = (part) => copy(part, copies);
    const keep = (made) => (copies.set(value, made), made);
    if (value instanceof Date || value instanceof RegExp) return keep(new value.constructor(value));
    if (value instanceof ArrayBuffer) return keep(value.slice(0));
    if (ArrayBuffer.isView(value)) {
      return keep(new value.constructor(inner(value.buffer), value.byteOffset, value.length ?? value.byteLength));
    }
    if (value instanceof Error) return keep(new (globalThis[value.name] ?? Error)(value.message));
    if ([Number, String, Boolean].some((box) => value instanceof box)) return keep(Object(value.valueOf()));
    const made = keep(value instanceof Map ? new Map() : value instanceof Set ? new Set() : Array.isArray(value) ? new Array(value.length) : {});
    if (made instanceof Map) value.forEach((part, key) => made.set(inner(key), inner(part)));
    if (made instanceof Set) value.forEach((part) => made.add(inner(part)));
    for (const key of Object.keys(value)) made[key] = inner(value[key]);
    return made;
  }

  const exit = () => {
    throw Object.assign(new Error("a bot cannot call process.exit; return an answer"), { name: "Exit" });
  };
  const nextTick = (work, ...given) => queueMicrotask(() => work(...given));
  const unavailable = (name) =>
    function () {
      throw host.evenIfCaught(new Error(`${name} is not here: a bot has no timers or network, and imports its files as in "./table.json"`));
    };
  Object.assign(globalThis, {
    console,
    structuredClone: (value) => copy(value),
    // A bot that tests for Node must take the branch that its author tried.
    process: { versions: { node: "22.0.0" }, env: {}, argv: [], exit, nextTick, stdout: { write }, stderr: { write } },
    global: globalThis,
    ...each("setTimeout setInterval setImmediate fetch URL", unavailable),
  });
  for (const name of [..."123456789&"].map((sign) => `$${sign}`).concat("lastMatch", "leftContext", "rightContext")) {
    const get = () => {
      throw host.evenIfCaught(new Error(`RegExp.${name} is not here; use what match or exec returns`));
    };
    Object.defineProperty(RegExp, name, { get });
  }
  Object.assign(host, { shown, printed: () => [printed, (printed = "")][0].toWellFormed() });
}
