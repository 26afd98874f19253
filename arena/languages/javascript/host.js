// Puts questions to the bot, and turns its answers into numbers. Python calls it through one global function.
(host) => {
  "use strict";
  const SLICE_MS = 20; // after which it returns, so that its progress shows
  const FAULT = 0xfff0;
  const LEFT_A_PROMISE = "a decision left a promise waiting; do that work before it returns, or in the constructor";
  const { now } = Date;
  const { Proxy } = globalThis;
  const sets = new Map(); // of matches, by Python's number for each
  let loading = { error: new Error("its top-level await never ends") };
  let leak; // of a global, which every decision from then on could read
  let promisesSeen = 0; // by the end of the last decision

  function told(error) {
    if (error === null) return ["InternalError", "InternalError: out of memory"];
    if (!(error instanceof Error)) return ["Error", `It threw ${host.shown(error)}`];
    return [String(error.name) || "Error", `${error.name}: ${error.message}\n${error.stack}`];
  }

  function written(answer) {
    if (answer === undefined) return "undefined (is a return missing?)";
    if (answer instanceof Promise) return "a promise (remove async)";
    return (typeof answer === "string" ? JSON.stringify(answer) : (host.shown(answer) ?? "")).slice(0, 60);
  }

  function indexesOf(options) {
    const indexes = new Map(options.map((value, index) => [Number(value), index]));
    for (const flag of [false, true]) indexes.set(flag, indexes.get(Number(flag)));
    return indexes;
  }

  const steps = {
    addFile: (...given) => host.addFile(...given),
    addOther: (path) => host.addOther(path),
    seedRandom: (seed) => host.seedRandom(seed),
    useRules: (text) => host.useRules(JSON.parse(text)),
    printed: () => host.printed(),
    load(path, decisions) {
      host.decisions = JSON.parse(decisions);
      host.loadMain(path).then(host.findBot).then((make) => (loading = { make }), (error) => (loading = { error }));
    },
    sit(number, text) {
      const game = JSON.parse(text);
      for (const old of sets.keys()) if (!game.inUse.includes(old)) sets.delete(old);
      try {
        if ("error" in loading) throw loading.error;
        if (!loading.make) return null;
        const first = loading.make();
        sets.set(number, { first, bots: loading.make.runsFiles ? [] : [first], options: game.options, ...host.viewMaker(game) });
        return "{}";
      } catch (error) {
        return JSON.stringify({ error: told(error) });
      }
    },
    // Once its constructor's promises have run, as they may add some.
    methods(number) {
      const { first } = sets.get(number);
      const methods = host.decisions.filter((name) => typeof first?.[name] === "function");
      const stray = host.exportedDecisions.find((name) => !methods.includes(name));
      const error = stray && new Error(`${stray} is exported beside the bot, and would never be asked; make it one of the bot's methods`);
      return JSON.stringify(error ? { error: told(error) } : { methods });
    },
    // `jobs` is how many the engine has run since the bot last answered.
    unseenError(jobs) {
      const errors = host.takeUnseenErrors();
      if (loading.make?.runsFiles) leak ??= host.leakedGlobals()[0];
      if (leak) errors.push(leak);
      if (jobs > host.ownJobs) errors.push(new Error(LEFT_A_PROMISE));
      return errors.length ? JSON.stringify({ error: told(errors[0]) }) : null;
    },
    addTurn: (number, ...columns) => sets.get(number).addTurn(columns),
    begin(number, count, ...columns) {
      const set = sets.get(number);
      Object.assign(set, set.questions(columns), { answers: new Uint16Array(count), row: 0, faults: [] });
    },
    play(number, name) {
      const set = sets.get(number);
      const { bots, matchOf, handler, answers, faults } = set;
      const { make } = loading;
      const count = answers.length;
      const indexOf = indexesOf(set.options[name]);
      const until = now() + SLICE_MS;
      host.ownJobs = 0;
      for (let row = set.row; row < count; ) {
        try {
          let bot = bots[matchOf[row]];
          if (!bot) {
            const before = host.promisesMade;
            bot = bots[matchOf[row]] = make();
            if (host.promisesMade !== before) return "promises"; // which only Python can run
          }
          const answer = bot[name](new Proxy({ $row: row }, handler));
          if (host.caught ?? leak) throw host.caught ?? leak;
          const index = indexOf.get(answer);
          answers[row] = index ?? FAULT;
          if (index === undefined) faults.push([row, null, written(answer)]);
        } catch (error) {
          host.caught = null;
          faults.push([row, ...told(error)]);
          if (/out of memory/.test(faults.at(-1)[2])) return void (set.row = row + 1);
        }
        set.row = ++row;
        // So that whatever its promises come to is put down to this decision.
        if (host.promisesMade !== promisesSeen) return void (promisesSeen = host.promisesMade);
        if (now() > until) return;
      }
    },
    news(number, from) {
      const set = sets.get(number);
      const answered = new Uint8Array(set.answers.buffer, 2 * from, 2 * (set.row - from)).toBase64();
      return JSON.stringify([answered, set.faults.splice(0)]);
    },
  };
  Object.defineProperty(globalThis, "__arenaHost", { value: (step, ...given) => steps[step](...given) });
}
