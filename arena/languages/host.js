// Runs beside a JavaScript bot. It builds views from rows of numbers, and turns answers into numbers.
(function (seed, kinds) {
  "use strict";
  const SLICE_MS = 20; // after which it returns, so that its progress shows
  const FAULT = 0xfff0;
  const KEPT_OUTPUT = 4000;
  const { freeze } = Object;
  const now = Date.now;
  const modules = new Map();
  let printed = "";

  // mulberry32
  Math.random = () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), 1 | seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };

  function shown(value) {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return "[an object]";
    }
  }
  const print = (text) => void (printed = (printed + text).slice(-KEPT_OUTPUT));
  const log = (...values) => print(`${values.map(shown).join(" ")}\n`);
  const exit = () => {
    throw Object.assign(new Error("a bot cannot call process.exit; return an answer"), { name: "Exit" });
  };
  const unavailable = (name) => () => {
    throw new Error(`${name} is not here: a bot answers at once, and has no timers or network`);
  };
  Object.assign(globalThis, {
    console: { log, info: log, warn: log, error: log, debug: log, dir: log, table: log, assert: (holds, ...values) => holds || log("Assertion failed:", ...values) },
    process: { env: {}, argv: [], exit, stdout: { write: print }, stderr: { write: print } },
    global: globalThis,
    ...Object.fromEntries(["setTimeout", "setInterval", "fetch"].map((name) => [name, unavailable(name)])),
  });

  function load(path) {
    const module = modules.get(path);
    if (!module.exports) {
      if (module.error) throw Object.assign(new SyntaxError(), { told: module.error });
      module.exports = {};
      const require = (wanted, names) => imported(load(resolve(path, wanted)), wanted, names);
      require.offer = (getters, changing) => {
        Object.defineProperties(module.exports, Object.getOwnPropertyDescriptors(getters));
        module.changing = changing;
      };
      module.Bot = module.run(require, module, module.exports);
    }
    return module;
  }

  function imported({ exports, changing = [] }, path, names = []) {
    for (const name of names) {
      if (!(name in exports)) throw new SyntaxError(`"${path}" does not export ${name}`);
      if (changing.includes(name)) {
        throw new SyntaxError(`"${path}" changes ${name} later, which this import would miss; write import * as other from "${path}", and read other.${name}`);
      }
    }
    return exports;
  }

  function parsed(path, text) {
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new SyntaxError(`${path} is not JSON: ${error.message}`);
    }
  }

  function resolve(from, wanted) {
    if (!wanted.startsWith(".")) {
      throw new Error(`there is no module "${wanted}": Node's modules and npm's are not here. Import only your own files, as in "./helper.js" or "./table.json"`);
    }
    const parts = from.split("/").slice(0, -1);
    for (const part of wanted.split("/")) part === ".." ? parts.pop() : part !== "." && parts.push(part);
    const found = ["", ".js", ".json", "/index.js"].map((ending) => parts.join("/") + ending).find((path) => modules.has(path));
    if (!found) throw new Error(`"${wanted}" is not one of the bot's files`);
    return found;
  }

  function told(error) {
    if (error === null) return ["InternalError", "InternalError: out of memory"];
    if (!(error instanceof Error)) return ["Error", `It threw ${shown(error)}`];
    return [String(error.name) || "Error", error.told ?? `${error.name}: ${error.message}\n${error.stack}`];
  }

  // A hand's number has its cards in the low 18 bits, and then its points, deng and kind.
  const hands = new Map([[-1, null]]);
  function newHand(number) {
    const code = number & 0x3ffff;
    const places = [code % 52, Math.floor(code / 52) % 52, Math.floor(code / 2704) - 1].filter((place) => place >= 0);
    const cards = freeze(places.map((place) => freeze({ rank: (place >> 2) + 1, suit: "cdhs"[place & 3] })));
    const hand = freeze({ cards, points: (number >> 18) & 15, deng: (number >> 22) & 7, kind: kinds[number >> 25] });
    hands.set(number, hand);
    return hand;
  }
  const numbers = (text) => new Int32Array(Uint8Array.fromBase64(text).buffer);

  function sit(Bot, matches, settings, viewSources, pastSource) {
    const { rules, rank_by, bet_sizes, options } = JSON.parse(settings);
    const bots = [new Bot()];
    const histories = Array.from({ length: matches }, () => freeze([]));
    const affordable = [];
    const helpers = {
      rules: freeze(rules),
      rank_by,
      histories,
      freeze,
      hand: (number) => hands.get(number) ?? (number < 0 ? null : newHand(number)),
      bets: (count) => (affordable[count] ??= freeze(bet_sizes.slice(0, count))),
    };
    const compile = (source) => new Function(...Object.keys(helpers), `return (n, at) => (${source})`)(...Object.values(helpers));
    const viewOf = Object.fromEntries(Object.entries(JSON.parse(viewSources)).map(([name, source]) => [name, compile(source)]));
    const pastOf = compile(pastSource);
    const indexes = {};
    for (const [name, values] of Object.entries(options)) {
      indexes[name] = new Map(values.map((value, index) => [Number(value), index]));
      for (const flag of [false, true]) indexes[name].set(flag, indexes[name].get(Number(flag)));
    }
    const state = { n: null, width: 0, answers: null, row: 0, faults: [] };

    const steps = {
      methods: () => JSON.stringify(Object.keys(options).concat("bet").filter((name) => typeof bots[0][name] === "function")),
      remember(text, width) {
        const n = numbers(text);
        for (let at = 0; at < n.length; at += width) histories[n[at]] = freeze([...histories[n[at]], freeze(pastOf(n, at))]);
      },
      begin(text, width) {
        const n = numbers(text);
        Object.assign(state, { n, width, answers: new Uint16Array(n.length / width), row: 0 });
      },
      play(name) {
        const { n, width, answers, faults } = state;
        const makeView = viewOf[name];
        const indexOf = indexes[name];
        const count = answers.length;
        const until = now() + SLICE_MS;
        for (let row = state.row, at = row * width; row < count; at += width) {
          try {
            const answer = (bots[n[at]] ??= new Bot())[name](makeView(n, at));
            const index = indexOf.get(answer);
            answers[row] = index ?? FAULT;
            if (index === undefined) faults.push([row, null, written(answer)]);
          } catch (error) {
            faults.push([row, ...told(error)]);
            if (/out of memory/.test(faults.at(-1)[2])) return void (state.row = row + 1);
          }
          state.row = ++row;
          if (now() > until) return;
        }
      },
      news(from) {
        const answered = new Uint8Array(state.answers.buffer, 2 * from, 2 * (state.row - from)).toBase64();
        return JSON.stringify([answered, state.faults.splice(0)]);
      },
    };
    return (step, first, second) => steps[step](first, second);
  }

  function written(answer) {
    if (answer === undefined) return "undefined (is a return missing?)";
    if (answer instanceof Promise) return "a promise (remove async)";
    return (typeof answer === "string" ? JSON.stringify(answer) : (shown(answer) ?? "")).slice(0, 60);
  }

  const calls = {
    add: (path, run, error) => void modules.set(path, { run, error }),
    addData: (path, text) => void modules.set(path, { run: (_, module) => void (module.exports = parsed(path, text)) }),
    printed: () => [printed, (printed = "")][0],
    sit(...given) {
      try {
        const { Bot, exports } = load("bot.js");
        const found = [exports.default, exports, exports.Bot, Bot, globalThis.Bot].find((value) => typeof value === "function" && value.prototype);
        return found ? sit(found, ...given) : null;
      } catch (error) {
        return JSON.stringify(told(error));
      }
    },
  };
  return (name, ...given) => calls[name](...given);
})
