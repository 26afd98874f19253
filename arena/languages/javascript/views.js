// Makes views from columns of numbers. A view has every field, and unpacks each when it is first read.
(host) => {
  "use strict";
  const { freeze, hasOwn } = Object;
  const ARRAYS = { int8: Int8Array, int16: Int16Array, int32: Int32Array };
  // What libraries ask of any object, to see what kind it is.
  const PROBES = new Set(["toJSON", "then", "length", "nodeType", "inspect", "__esModule"]);
  const RANKS = "A23456789TJQK";
  const SUITS = "cdhs";

  function distance(first, second) {
    let row = Array.from({ length: second.length + 1 }, (_, place) => place);
    for (const letter of first) {
      const next = [row[0] + 1];
      for (let place = 0; place < second.length; place++) {
        next.push(Math.min(next[place] + 1, row[place + 1] + 1, row[place] + (letter !== second[place])));
      }
      row = next;
    }
    return row.at(-1);
  }

  // A prototype that is reached only by a field that is not there.
  function guard(title, fields, mayLack = []) {
    const plain = (name) => name.toLowerCase().replaceAll("_", "").slice(0, 40);
    const messages = new Map();
    function message(name) {
      const [[apart, nearest]] = fields.map((field) => [distance(plain(name), plain(field)), field]).sort(([a], [b]) => a - b);
      const advice = apart <= Math.min(2, name.length / 2) ? `did you mean ${nearest}?` : `it has ${fields.join(", ")}`;
      return `${title} has no field ${name}; ${advice}`;
    }
    function asPrimitive(hint) {
      if (hint === "number") throw new TypeError(`${title} is not a number; it has ${fields.join(", ")}`);
      return "[object Object]";
    }
    return new Proxy({}, {
      get(blank, name, object) {
        if (name === Symbol.toPrimitive) return asPrimitive;
        const isHarmless = typeof name === "symbol" || name in blank || (PROBES.has(name) && !(name === "length" && fields.includes("cards")));
        if (isHarmless || fields.includes(name) || mayLack.includes(name)) return Reflect.get(blank, name, object);
        if (!messages.has(name)) messages.set(name, message(name));
        throw host.evenIfCaught(new TypeError(messages.get(name)));
      },
    });
  }

  const cardGuard = guard("a card", ["rank", "suit"]);
  function Hand(cards, worth) {
    this.cards = freeze(cards);
    this.points = worth[0];
    this.deng = worth[1];
    this.kind = worth[2];
  }
  Hand.prototype = guard("a hand", ["cards", "points", "deng", "kind"]);
  const deck = Array.from({ length: 52 }, (_, place) => freeze({ __proto__: cardGuard, rank: (place >> 2) + 1, suit: SUITS[place & 3] }));

  // `byRanks` has the place in `worths` for each combination of ranks, in one suit and not.
  function judge({ byRanks, worths, pays }) {
    const places = Uint8Array.fromBase64(byRanks);
    function worthOf(first, second, third) {
      const suited = first.suit === second.suit && (!third || third.suit === first.suit);
      return worths[places[(((third?.rank ?? 0) * 13 + second.rank - 1) * 13 + first.rank - 1) * 2 + suited]];
    }
    const hands = Array(52 * 52).fill(null); // of two cards, by code
    const threes = new Map();
    function newHand(code) {
      const first = deck[code % 52];
      const second = deck[((code / 52) | 0) % 52];
      const third = code < 52 * 52 ? null : deck[((code / (52 * 52)) | 0) - 1];
      const hand = freeze(new Hand(third ? [first, second, third] : [first, second], worthOf(first, second, third)));
      return third ? threes.set(code, hand).get(code) : (hands[code] = hand);
    }
    function classOf(hand) {
      const read = (word) => ({ rank: RANKS.indexOf(word.toUpperCase().replace("10", "T")[0]) + 1, suit: word.at(-1) });
      const cards = typeof hand === "string" ? hand.trim().split(/\s+/).map(read) : Array.isArray(hand) ? hand : hand?.cards;
      const isCard = (card) => Number.isInteger(card?.rank) && card.rank >= 1 && card.rank <= 13 && [...SUITS].includes(card.suit);
      if (![2, 3].includes(cards?.length) || !cards.every(isCard)) {
        throw new TypeError(`payoff takes hands of two or three cards, and not ${host.shown(hand)}`);
      }
      return worthOf(...cards)[3];
    }
    return {
      hand: (code) => (code < 0 ? null : (hands[code] ?? threes.get(code) ?? newHand(code))),
      payoff: (player, banker) => pays[classOf(player)][classOf(banker)],
    };
  }

  // By name, a function that reads that field of a row. An array is put in `kept`, so as to be the same each time.
  // `texts` has each field's column in base 64. Readers reach each other by `this`: with no circle of references,
  // the engine frees the columns at once, and need not search all its memory.
  function readers(fields, texts, { seats, hand, bets }) {
    const found = Object.create(null);
    fields.forEach(({ name, kind, bySeat, type }, place) => {
      found[name] = function (row, kept) {
        const numbers = new ARRAYS[type](Uint8Array.fromBase64(texts[place]).buffer);
        return (this[name] = readerMaker(name, kind, bySeat && seats)(numbers, hand, bets))(row, kept);
      };
    });
    return found;
  }

  // Written out for each size of table, as that is several times faster than a loop.
  const readerMakers = new Map();
  function readerMaker(name, kind, seats) {
    const one = (place) => {
      const number = `numbers[${place}]`;
      return { number, flag: `${number} > 0`, hand: `hand(${number})`, bets: `bets(${number})`, seat: `${number} < 0 ? null : ${number}` }[kind];
    };
    const all = seats ? `kept.${name} ??= (row *= ${seats}, [${Array.from({ length: seats }, (_, seat) => one(`row + ${seat}`))}])` : one("row");
    if (!readerMakers.has(all)) readerMakers.set(all, new Function("numbers", "hand", "bets", `return (row, kept) => ${all}`));
    return readerMakers.get(all);
  }

  host.useRules = (judged) => {
    const made = judge(judged);
    if (!hasOwn(globalThis, "payoff") || globalThis.payoff === host.payoff) globalThis.payoff = made.payoff;
    Object.assign(host, made);
  };

  // For one set of matches.
  host.viewMaker = ({ seats, matches, rankBy, settings, allSettings, betSizes, viewFields, pastFields }) => {
    const affordable = [];
    const unpacking = { seats, hand: host.hand, bets: (count) => (affordable[count] ??= freeze(betSizes.slice(0, count))) };
    const rules = freeze({ __proto__: guard("view.rules", Object.keys(settings), allSettings), ...settings });
    const names = ["rules", "rank_by", "history", ...viewFields.slice(2).map(({ name }) => name)];
    const viewGuard = guard("the view", names);
    function Past() {}
    Past.prototype = guard("a past hand", pastFields.map(({ name }) => name));
    const turns = [];
    const histories = Array(matches).fill(freeze([]));
    const turnsRead = new Int32Array(matches);

    function history(match, length) {
      if (histories[match].length < length) {
        const hands = [...histories[match]];
        while (hands.length < length) {
          const turn = turns[turnsRead[match]++];
          if (turn.banker(match) < 0) continue;
          const hand = new Past();
          for (const { name } of pastFields) hand[name] = freeze(turn[name](match, {}));
          hands.push(freeze(hand));
        }
        histories[match] = freeze(hands);
      }
      return histories[match].length === length ? histories[match] : freeze(histories[match].slice(0, length));
    }

    function questions(texts) {
      const columns = readers(viewFields, texts, unpacking);
      Object.assign(columns, {
        rules: () => rules,
        rank_by: () => rankBy,
        history(row) {
          return history(this.$match(row), this.$settled(row));
        },
      });
      // Anything but reading one field makes it a plain object that has them all, in order.
      function whole(view) {
        const row = view.$row;
        if (row === undefined) return view;
        delete view.$row;
        for (const name of names) {
          const value = columns[name](row, view);
          delete view[name];
          view[name] = value;
        }
        return view;
      }
      const handler = {
        get(view, name, receiver) {
          if (columns[name] && view.$row >= 0) return columns[name](view.$row, view);
          return Reflect.get(hasOwn(view, name) ? view : viewGuard, name, receiver);
        },
      };
      for (const trap of ["has", "ownKeys", "getOwnPropertyDescriptor", "defineProperty", "deleteProperty", "preventExtensions"]) {
        handler[trap] = (view, ...rest) => Reflect[trap](whole(view), ...rest);
      }
      return { matchOf: new Int32Array(Uint8Array.fromBase64(texts[0]).buffer), handler };
    }

    return { questions, addTurn: (texts) => void turns.push(readers(pastFields, texts, unpacking)) };
  };
}
