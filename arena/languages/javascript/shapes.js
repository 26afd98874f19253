// Finds the bot among all that its main file exports or defines, and gives a function that makes one for a match.
// What is exported comes first. Where two things could equally be it, it refuses to choose.
(host) => {
  "use strict";
  const REQUIRED = ["bet", "draw"];
  const usualGlobals = new Set([...Object.keys(globalThis), "payoff"]);
  const isObject = (value) => typeof value === "object" && value !== null;
  const isFunction = (value) => typeof value === "function";
  const decides = (value) => isObject(value) && REQUIRED.some((name) => isFunction(value[name]));
  const decidesBoth = (value) => isObject(value) && REQUIRED.every((name) => isFunction(value[name]));
  const isBot = (value) => decides(isFunction(value) ? value.prototype : value);
  const mayBeBot = (value) => isFunction(value) || decides(value);

  // A bound class has no prototype, and does take it.
  function takesNew(value) {
    try {
      return Boolean(Reflect.construct(Object, [], value));
    } catch {
      return false;
    }
  }

  const isModule = (value) => value[Symbol.toStringTag] === "Module";
  const looseFunctions = new WeakSet();
  function functionsIn(named) {
    if (!decides(named)) return false;
    const functions = { ...named };
    looseFunctions.add(functions);
    return functions;
  }

  function theOnly(pairs, advice) {
    const names = new Map(pairs.map(([name, value]) => [value, name]));
    if (names.size > 1) throw new Error(`the bot could be any of ${[...names.values()].join(", ")}; ${advice}`);
    return [...names.keys()][0];
  }

  // A whole module may have been given a name, as by a bundler's --global-name.
  const unwrapped = ([name, value]) => [name, (isObject(value) && [value.default, value.Bot].find(mayBeBot)) || value];
  const botsIn = (named) => Object.entries(Object(named)).map(unwrapped).filter(([, value]) => isBot(value));

  function exportedBot(exports, unexported) {
    const advice = "export the right one as the default";
    const chosen = [exports?.default, isFunction(exports) && exports].find(mayBeBot);
    if (chosen) return chosen;
    const found = botsIn(exports);
    if (mayBeBot(exports?.Bot)) {
      const isInstance = ([, value]) => exports.Bot.prototype?.isPrototypeOf(value);
      return theOnly([["Bot", exports.Bot], ...found.filter(isInstance)], advice);
    }
    if (unexported?.prototype?.isPrototypeOf(exports)) return exports;
    if ((unexported ? decidesBoth : decides)(exports)) {
      return isModule(exports) ? theOnly([["its functions", exports], ...found], advice) : exports;
    }
    return found.length ? theOnly(unexported ? [...found, ["Bot", unexported]] : found, advice) : undefined;
  }

  // A bundler drops the exports, and all else that is unused. So all that is in `unused` was exported, but
  // so may anything else have been. `result` is the value of its last statement: a CommonJS entry's exports.
  function bundledBot({ result, unused, all }) {
    if (mayBeBot(result)) return result;
    if (mayBeBot(result?.default)) return result.default;
    const found = Object.entries(unused).filter(([, value]) => mayBeBot(value));
    const byDefault = found.filter(([name]) => name.endsWith("_default")); // as esbuild names one
    if (byDefault.length === 1) return byDefault[0][1];
    // A function of another name may have been exported as `catch`.
    if (decides(unused) && found.every(([name]) => host.decisions.includes(name))) return functionsIn(unused);
    const whole = Object.entries(all).filter(([, value]) => decidesBoth(isFunction(value) ? value.prototype : value));
    const rivals = found.length ? whole : [];
    return theOnly([...(mayBeBot(unused.Bot) ? [["Bot", unused.Bot]] : found), ...rivals], "bundle it with --format=esm");
  }

  function botOf({ exports, declared, bundled }) {
    const unexported = [declared.Bot, globalThis.Bot].find(mayBeBot);
    // `catch` cannot be declared by that name, so a script may set it in one of these.
    const others = host.decisions.flatMap((name) => [globalThis, ...exports].filter((each) => isFunction(each?.[name])).map((each) => [name, each[name]]));
    const functions = functionsIn({ ...Object.fromEntries(others), ...declared });
    return (
      exports.map((each) => exportedBot(each, unexported)).find(Boolean) ||
      unexported ||
      theOnly([...botsIn(declared), ...(functions ? [["its functions", functions]] : [])], "export only the right one") ||
      bundledBot(bundled)
    );
  }

  // An object remembers everything for its own match, but all matches have the same globals.
  host.leakedGlobals = () => {
    const leaked = Object.keys(globalThis).filter((name) => name !== "Bot" && !usualGlobals.has(name));
    const errors = leaked.map((name) => host.whereSet(name, new Error(`${name} is a global, which all matches would share; declare it with let, or write a class`)));
    if (Math.random === host.random) return errors;
    return [...errors, host.whereSet("Math.random", new Error("all matches would share this Math.random; give it a name of its own, or write a class"))];
  };

  function runAgain() {
    try {
      return host.runAgain();
    } catch (error) {
      if (error instanceof TypeError) error.message += "; an object's files are run again for each match, so they cannot add to a built-in like that. Write a class";
      throw error;
    }
  }

  // One that the bot's functions may call, and that must then be each match's own.
  function hasAnObject(file, { declared, bundled }) {
    const imported = Object.values(file.others).filter((other) => other !== file && other.module).flatMap((other) => host.contents(other).exports);
    const inside = [declared, bundled.all, ...imported].flatMap((named) => Object.values(Object(named)));
    return [...imported, ...inside].some((value) => decides(value) && !isModule(value));
  }

  // As in `export const create = () => new Player(4)`, where Player would otherwise play with no settings.
  function factoriesOf(bot, { exports }) {
    const making = new RegExp(`\\bnew\\s+${bot.name.replaceAll("$", "\\$")}\\s*\\(\\s*[^\\s)]`);
    const exported = exports.flatMap((each) => Object.entries(Object(each)));
    return exported.filter(([, value]) => value !== bot && isFunction(value) && making.test(Function.prototype.toString.call(value)));
  }

  host.findBot = (file) => {
    const main = host.contents(file);
    host.exportedDecisions = host.decisions.filter((name) => main.exports.some((each) => isFunction(each?.[name])));
    if (mayBeBot(file.module.export)) throw host.whereSet("module.export", new Error("module.export does nothing; write module.exports"));
    const bot = botOf(main);
    if (!bot) return null;
    if (isFunction(bot) && bot.prototype && !main.exports.some((each) => each === bot || each?.default === bot)) {
      const tuned = Object.entries(main.tuned).filter(([, value]) => value instanceof bot);
      theOnly([[`new ${bot.name}()`, bot], ...tuned, ...factoriesOf(bot, main)], "export the right one as the default");
    }
    const isAllStatic = isFunction(bot) && isFunction(bot.draw) && !decides(bot.prototype);
    if (isFunction(bot) && !isAllStatic) return takesNew(bot) ? () => new bot() : () => bot();
    const isOwnModule = main.exports.length > 1 && bot === main.exports[0];
    if ((isOwnModule || looseFunctions.has(bot)) && !hasAnObject(file, main)) return () => bot;
    // No copy of an object is quite the same as the original, so the files are run again to make another.
    const usualPlaces = [(file) => file.module.exports, (file) => file.own?.default?.(), (file) => file.declared?.Bot];
    const find = usualPlaces.find((place) => place(file) === bot) ?? ((file) => botOf(host.contents(file))); // which is slower
    return Object.assign(() => find(runAgain()), { runsFiles: true });
  };
}
