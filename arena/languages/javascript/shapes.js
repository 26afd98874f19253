// Finds the bot among all that its main file exports or defines, and gives a function that makes one for a match.
(host) => {
  "use strict";
  const isObject = (value) => typeof value === "object" && value !== null;
  const decides = (value) => isObject(value) && ["bet", "draw"].some((name) => typeof value[name] === "function");
  const isBot = (value) => (typeof value === "function" ? decides(value.prototype) : decides(value));
  const canBeMade = (value) => typeof value === "function";
  const within = (value) => (isObject(value) ? [value.default, value.Bot] : []);

  // Each match gets its own copy of the object's data, made when it first reads that.
  function copier(original) {
    const shared = Object.create(Object.getPrototypeOf(original));
    const isModule = original[Symbol.toStringTag] === "Module";
    for (const [name, found] of Object.entries(Object.getOwnPropertyDescriptors(original))) {
      const value = isModule ? original[name] : found.value;
      function set(own) {
        Object.defineProperty(this, name, { value: own, writable: true, enumerable: true, configurable: true });
      }
      function get() {
        set.call(this, host.copy(value, true));
        return this[name];
      }
      const isAccessor = !isModule && !("value" in found);
      Object.defineProperty(shared, name, isAccessor ? found : isObject(value) ? { get, set } : { value, writable: true });
    }
    return () => Object.create(shared);
  }

  function maker(bot) {
    if (!canBeMade(bot)) return copier(bot);
    return bot.prototype ? () => new bot() : () => bot();
  }

  function theOnly(named, advice) {
    const found = new Map();
    for (const [name, value] of Object.entries(named)) {
      // A bundler numbers names that clash, and a class whose methods are fields shows none until it is made.
      const isNamedSo = /^Bot\d*$/.test(name) && canBeMade(value);
      const bot = isNamedSo ? value : [...within(value), value].find(isBot);
      if (bot) found.set(bot, name);
      if (/^(bet|draw)\d+$/.test(name) && canBeMade(value)) found.set(value, name);
    }
    if (typeof named.bet === "function" || typeof named.draw === "function") found.set(named, "its functions");
    if (found.size > 1) throw new Error(`the bot could be any of ${[...found.values()].join(", ")}; ${advice}`);
    return [...found.keys()][0];
  }

  host.findBot = ({ exports, declared, wrapped }) => {
    const usable = (value) => canBeMade(value) || decides(value);
    const named = (object) => ["bet", "draw"].some((name) => typeof object[name] === "function") && object;
    const exported = exports.flatMap((each) => [each?.default, canBeMade(each) ? each : null, each?.Bot]);
    const bot =
      [...exported, declared.Bot, globalThis.Bot, ...exports].find(usable) ||
      theOnly(Object.assign({}, ...exports), "export it as the default") ||
      named(declared) ||
      named({ ...globalThis }) ||
      theOnly(declared, "name it Bot") ||
      theOnly(wrapped, "bundle it with --format=esm");
    return bot ? maker(bot) : null;
  };
}
