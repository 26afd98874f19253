"""Bots in many styles make the same moves in the arena as in Node."""

import json
import random
import subprocess
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import pytest
from classes import zipped
from support import slow
from tools import needed

from arena import DECK, Hand, payoff, play
from arena.authoring.starters import starter_files
from arena.game.presets import PRESETS, rules_from
from arena.languages.javascript import engines
from arena.languages.javascript.bot import _Matches, load
from arena.league.bot_paths import read_bots
from arena.strategy.fields import PAST_HAND, VIEW
from arena.strategy.instances import EngineFault
from arena.strategy.layout import Game
from arena.strategy.view import Questions

BET = "view.legal_bets[0]"
CLASS = "class Bot { bet(view) { return view.legal_bets[0]; } draw(view) { return view.hand.points <= (LIMIT); } }"
DEFAULT = "new exported.default()"
USUAL = "view.is_banker ? 5 : 4"


def module(limit, top="", below=""):
    return f"{top}\nexport default {CLASS.replace('LIMIT', limit)}\n{below}"


def hashed(text):
    """A limit that depends on every character."""
    return f"[...{text}].reduce((sum, letter) => (sum * 31 + letter.charCodeAt()) % 1009, 0) % 8"


FUNCTIONS = f"function bet(view) {{ return {BET}; }}\nEXPORT function draw(view) {{ return view.hand.points <= ({USUAL}); }}"
# By style: its files, the main one first, and how Node makes a bot of what that exports.
TUNING = "const bot = require('./base'); bot.limit = 4; module.exports = bot;"
STYLES = {
    "a computed field": {"bot.mjs": module('view["is" + "_" + "BANKER".toLowerCase()] ? 5 : 4')},
    "a view that is spread, listed and cloned": {
        "bot.mjs": module(
            hashed(
                "JSON.stringify([Object.keys(view).sort(), { ...view }.chips, structuredClone(view).shown, 'seat' in view, view.history.at(-1)])"
            )
        )
    },
    "a view that is changed and kept": {
        "bot.mjs": """export default class { kept = [];
            bet(view) { this.kept.push(view); view.chips.sort((a, b) => a - b); view.seat = 9; view.note = 1; return view.legal_bets[(view.chips[0] + view.seat + view.note) % 3]; }
            draw(view) { return this.kept.reduce((sum, old) => sum + old.history.length + old.hand_number, view.hand.points) % 2; } }"""
    },
    "a live binding": {
        "bot.mjs": module(
            "view.is_banker ? limit : next() % 5", 'import { limit, set, next } from "./config.mjs";\nset(5);'
        ),
        "config.mjs": "let limit = 0;\nfunction set(value) { limit = value; }\nconst next = () => limit + 4\nexport { limit, set, next }",
    },
    "a package of modules": {
        "bot.mjs": module("globalThis.Lib.limit + globalThis.isStrict", 'import "./lib/umd.js";'),
        "package.json": '{"type": "module"}',
        "lib/umd.js": """globalThis.isStrict = (function () { return !this })();
            if (typeof module == "object") module.exports = { limit: 3 }; else globalThis.Lib = { limit: 3 };""",
    },
    "a module that looks for CommonJS": {
        "bot.mjs": module(
            hashed("[typeof require, typeof exports, typeof __dirname, found].join()"),
            "let found = 'none'; try { found = require('./limits.json') } catch {}",
        ),
        "limits.json": "4",
    },
    "an imported function that reads this": {
        "bot.mjs": module(
            "limit() + tag`` + one", "import limit, { limit as tag } from './a.mjs'\nlet one = 0\nlimit()"
        ),
        "a.mjs": "export function limit() { return this === undefined ? 2 : 0 }\nexport default limit",
    },
    "modules that go on while another waits": {
        "bot.mjs": module(
            "+(order.join('') === 'aeAbcdFg') * 4",
            """import './c.mjs'; import './d.mjs'; import './e.mjs'; import { order } from './order.mjs';
            const later = import('./g.mjs'); order.push('F'); await later;""",
        ),
        "order.mjs": "export const order = []",
        **{
            f"{name}.mjs": f"import {{ order }} from './order.mjs'; {before} order.push('{name.upper() if name == 'a' else name}')"
            for name, before in {
                "a": "order.push('a'); await 0;",
                "b": "import './a.mjs';",
                "c": "import './b.mjs';",
                "d": "import './a.mjs';",
                "e": "",
                "g": "",
            }.items()
        },
    },
    "await before a bracket": {
        "bot.mjs": module(
            "one + two + three",
            """import { two } from './a.mjs'; import { three } from './b.mjs'
            let one = 0; try { one = await (async () => 1)(); } catch {}""",
        ),
        "a.mjs": "export const [two] = await [2]",
        "b.mjs": "export const three = await (async function () { return await (async () => 1)() })()",
    },
    "JSON": {
        "bot.mjs": module(
            "view.is_banker ? limits.banker : limits.default",
            'import limits from "./limits.json" with { type: "json" }',
        ),
        "limits.json": '{"default": 4, "banker": 5}',
    },
    "a circle through a main file of another name": {
        "mine.mjs": module(
            "limitFor(view) + early",
            'import { limitFor, early } from "./policy.mjs";\nexport const BASE = 3;',
            "export function one() { return 1; }",
        ),
        "policy.mjs": 'import { BASE, one } from "./mine.mjs";\nexport const early = one();\nexport const limitFor = (view) => BASE + view.is_banker;',
    },
    "imports that are hoisted": {
        "bot.mjs": module(
            "seen.length + order.indexOf('b')",
            "const seen = [...order];",
            'import { order } from "./a.mjs"; import "./b.mjs"',
        ),
        "a.mjs": "export const order = ['a', 'a']",
        "b.mjs": "import { order } from './a.mjs'\norder.push('b')",
    },
    "every kind of export": {
        "bot.mjs": module(
            hashed("JSON.stringify([all, Object.keys(all), hoisted(), typeof anonymous, spaced])"),
            'import * as all from "./index.mjs"; import { hoisted, default as anonymous, "a b" as spaced } from "./index.mjs"',
        ),
        "index.mjs": 'export * from "./values.mjs"; export * as inner from "./values.mjs"; export { default as hoisted, a as "a b" } from "./values.mjs"\nexport default class {}',
        "values.mjs": """export const { a, b: c, d = 4, ...rest } = { a: 1, b: 2, z: 3 }, [e] = [5];
            /* export default 1 */ const t = `
            export const x = ${/['`]/.test("import x from 'y'")}`; export { /* r, */ t as text }
            export let แต้ม = 5, unset; export function *g() {}
            export default function () { return แต้ม++ > 0 }""",
    },
    "strict mode": {
        "bot.mjs": module(
            "limit",
            "let limit = 2;\ntry { Object.freeze([1])[0] = 2; } catch { limit++; }\nif (this === undefined) limit++;\ntry { other = 1; } catch { limit++; }",
            'import { other } from "./b.mjs";',
        ),
        "b.mjs": "export let other = 0;",
    },
    "top-level await": {
        "bot.mjs": module(
            "limit + more",
            'import { more } from "./slow.mjs";\nconst { limit } = await import("./b.mjs");\nif (!import.meta.url) throw 1;',
        ),
        "slow.mjs": "export let more = 0; for await (const one of [Promise.resolve(1)]) more += one;",
        "b.mjs": "export const limit = await Promise.resolve(3);",
    },
    "CommonJS in a circle, and imported": {
        "bot.mjs": module("whole.base + limit() + whole.default", 'import whole, { limit } from "./a.cjs";'),
        "a.cjs": "exports.base = 1; exports.default = 1; const b = require('./b.cjs'); exports.limit = () => b.early + (this === exports);",
        "b.cjs": "#!/usr/bin/env node\nsloppy = require('./a.cjs').base + 1; module.exports = { early: sloppy };\nif (require.main !== module) return;\nthrow 1;",
    },
    "Node's globals": {
        "bot.mjs": module(
            "view.is_banker ? 5 : view.hand_number > 1 || view.seat ? 4 : depth(5000) - 4996",
            "console.time(); console.group('%d', 1); console.count(); console.groupEnd();\nconst depth = (n) => (n ? depth(n - 1) + 1 : 0);",
        )
    },
    "an object that keeps notes": {
        "bot.mjs": f"export default {{ seen: [], asked: 0, bet: (view) => {BET}, draw(view) {{ return (this.seen.push(view.seat) + ++this.asked + view.hand.points) % 3 > 0; }} }};",
        "how": "{ ...exported.default, seen: [] }",
    },
    "an instance": {
        "bot.mjs": f"class Mine {{ constructor(limit) {{ this.limits = [limit]; }} bet(view) {{ return {BET}; }} draw(view) {{ return view.hand.points <= this.limits[0]++; }} }}\nexport default new Mine(2);",
        "how": "new exported.default.constructor(2)",
    },
    "an object whose parts are shared and compared": {
        "bot.cjs": f"""const SAFE = {{ limit: 4 }}, seen = [];
            class Bot {{ #asked = 0; mode = SAFE; a = seen; b = seen; more = () => ++this.#asked; constructor(extra = 0) {{ this.extra = extra; }}
              bet(view) {{ this.a.push(1); return {BET}; }}
              draw(view) {{ return view.hand.points <= (this.mode === SAFE) + this.extra + (this.more() + this.b.length) % 3; }} }}
            module.exports = new Bot(2);""",
        "how": "(delete require.cache[main], require(main))",
    },
    "an object from another file, with its notes in a closure": {
        "index.cjs": "const { bet, draw } = require('./make.cjs')(require('./bot')); module.exports = { bet, draw };",
        "make.cjs": f"let calls = 0; module.exports = (start) => ({{ bet: (view) => {BET}, draw: (view) => (start.n++ + calls++ + view.hand.points) % 3 > 0 }});",
        "bot.json": '{"n": 1}',
        "how": "(Object.keys(require.cache).forEach((name) => delete require.cache[name]), require(main))",
    },
    "reserved words as names": {
        "bot.mjs": f"""import {{ catch as limit, switch as more }} from "./b.mjs";
            function bet(view) {{ return {BET}; }} function mine() {{ return 0; }} function draw(view) {{ return view.hand.points <= limit + more; }}
            export {{ bet, mine as catch, /* if */ draw }};""",
        "b.mjs": "const a = 3, b = 1, c = 'export { a as catch }'; export { a as catch, b as switch, c as \"if it\" }",
        "how": "exported",
    },
    "an object that a promise sets up": {
        "bot.cjs": f"let limit = -1; (async () => {{ limit = await 4; }})(); module.exports = {{ bet: (view) => {BET}, draw: (view) => view.hand.points <= limit }};",
        "how": "exported.default",
    },
    "a class that a promise sets up": {
        "bot.mjs": f"export default class {{ constructor() {{ this.ready = (async () => {{ this.limit = await 4; }})(); }} bet(view) {{ return {BET}; }} draw(view) {{ return view.hand.points <= this.limit; }} }}",
    },
    "async functions of each kind, whose errors are handled": {
        "bot.mjs": module(
            "limit + (note(), 0)",
            """import two from "./two.mjs"; import curried from "./curried.mjs";
            const order = [];
            async function note() {}
            async function fails(a, b = 2) { var a; order.push(a + b + arguments.length); throw new Error("handled"); }
            class Base { one() { return 1; } }
            class Loader extends Base {
              key = "k"
              async ["computed"]() { return super.one() + await this.#own(); }
              async #own() { return 0; }
              static async *each() { yield 1; }
            }
            class Own extends Promise {}
            const early = fails(1);
            await early.catch(() => order.push(0));
            try { await fails(2); } catch { order.push(1); }
            try { await Promise.all([fails(3), Own.reject(1), Promise.resolve(early)]); } catch { order.push(2); }
            await Promise.allSettled([fails(4), new Promise((_, no) => no(1))]);
            try { require("util"); } catch {}
            Promise.resolve(note()).then(() => order.push(3));
            await null; await null;
            const same = order.join() === "4,0,5,1,6,2,7,3" && early instanceof Promise;
            const limit = same * (await new Loader().computed() + await two() + await (await curried(0))(1));""",
        ),
        "two.mjs": "export default async function(){ return 2 }",
        "curried.mjs": "export default async a => async b => a + b",
    },
    "a module as the default export, which keeps notes": {
        "bot.mjs": "import * as mine from './b.mjs'; export default mine;",
        "b.mjs": f"""export function make() {{ let asked = 0; return {{ bet, draw: (view) => (++asked + view.hand.points) % 3 > 0 }}; }}
            export const bet = (view) => {BET}; export const {{ draw }} = make();""",
        "how": "exported.default.make()",
    },
    "no semicolons": {
        "bot.mjs": module(
            "limit",
            "let limit = 0\nconst load = async () => { limit = 4 }\n(async () => { await load() })()\n"
            "class Parts { f = async () => {}\n*g() {} }",
        )
    },
    "files by their whole paths": {
        "bot.mjs": module(
            "limit",
            "import { limit as some } from './lib/a.cjs';\n"
            "const limit = some + (await import(import.meta.url.replace(/[^/]*$/, 'b.mjs'))).more;",
        ),
        "lib/a.cjs": "exports.limit = require(__dirname + '/t.json') + module.require(require.resolve(`${__dirname}/../t.json`))",
        "lib/t.json": "1",
        "t.json": "2",
        "b.mjs": "export const more = 1",
    },
    "a folder beside a file of its name": {
        "bot.cjs": f"const limit = require('./t/') + require('./t'); module.exports = {CLASS.replace('LIMIT', 'limit')}",
        "t.js": "module.exports = 1",
        "t/index.js": "module.exports = 3",
    },
    "exported functions": {"bot.mjs": f"export {FUNCTIONS.replace('EXPORT', 'export')}", "how": "exported"},
    "functions in CommonJS": {
        "bot.cjs": FUNCTIONS.replace("EXPORT", "") + "\nmodule.exports = { bet, draw };",
        "how": "exported.default",
    },
    "a class exported by another name": {
        "bot.mjs": f"export {CLASS.replace('Bot', 'Mine').replace('LIMIT', USUAL)}",
        "how": "new exported.Mine()",
    },
}
TYPED = {
    "bot.ts": """import { Counter, Mood } from "./counter.js";
        export default class Bot implements Strategy {
          #counter = new Counter();
          bet(view: View): number { return view.legal_bets[this.#counter.add(view.seat) % view.legal_bets.length]; }
          draw(view: View): boolean { return view.hand.points <= (view.is_banker ? Mood.Bold : Mood.Timid) + (view.history[0]?.banker ?? 0); }
        }""",
    "counter.ts": "export enum Mood { Timid = 3, Bold = 5 }\nexport class Counter { total = 0; add(more: number) { return (this.total += more + 1); } }",
}


def plain(value):
    """A part of a view, as JSON."""
    if isinstance(value, Hand):
        cards = [{"rank": card.rank, "suit": card.suit} for card in value.cards]
        return {"cards": cards, "points": value.points, "deng": value.deng, "kind": value.kind}
    return list(map(plain, value)) if isinstance(value, tuple) else value


def as_json(view):
    history = [{name: plain(getattr(past, name)) for name in PAST_HAND} for past in view.history]
    shared = {"rules": view.rules.settings(), "rank_by": view.rank_by, "history": history}
    return shared | {name: plain(getattr(view, name)) for name in VIEW}


class Rival:
    def bet(self, view):
        return view.legal_bets[-1]

    def draw(self, view):
        return view.hand.points < 5


def loaded(path, folder):
    """As the arena would find it among those files."""
    [read] = read_bots([path], [])
    assert read.code, read.problem
    read.code.write_to(folder)
    return load(folder)


def moves_in_the_arena(bot):
    """Each question that it is asked in some matches, and each answer."""
    questions, moves = [], []
    answer = _Matches.answer

    def noting(matches, number, rows, answers, on_fault):
        answer(matches, number, rows, answers, on_fault)
        name, options = matches._game.rules.decisions[number]
        asked = Questions(name, rows, matches._game, matches._histories)
        for match, view, index in zip(asked.numbers("match"), asked.views(), answers):
            questions.append([f"{matches._number} {match}", name, as_json(view)])
            moves.append(int(options[index]))

    with patch.object(_Matches, "answer", noting):
        play({"mine": bot, "rival": Rival, "another": Rival}, matches=12)
    return questions, moves


def assert_plays_as_in_node(desk, handed_in, main, how=DEFAULT):
    questions, moves = moves_in_the_arena(loaded(handed_in, desk / "stored"))
    words = [needed("node"), Path(__file__).with_name("node_player.mjs"), main, how]
    done = subprocess.run(words, input=json.dumps(questions), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert moves == json.loads(done.stdout.splitlines()[-1])
    assert {0, 1} <= set(moves), "it should both draw and stand"


@pytest.fixture(params=["native", slow("on wasmtime")])
def engine(request, monkeypatch):
    if request.param != "native":
        monkeypatch.setattr(engines, "new_engine", engines.OnWasmtime)
    return request.param


@pytest.mark.parametrize("style", STYLES)
def test_it_plays_as_in_node(desk, engine, style):
    files = dict(STYLES[style])
    how = files.pop("how", DEFAULT)
    if engine != "native":  # whose stack is smaller
        files = {name: text.replace("depth(5000) - 4996", "depth(500) - 496") for name, text in files.items()}
    main, *_ = [desk.write(f"mine/{name}", text) for name, text in files.items()]
    assert_plays_as_in_node(desk, desk / "mine", main, how)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "tsc --strict --target es2022 --module es2022 --outDir out bot.ts pokdeng.d.ts",
        "tsc --strict --target es2022 --module commonjs --outDir out bot.ts pokdeng.d.ts",
        "esbuild bot.ts --bundle --outfile=out/bot.js",
        "esbuild bot.ts --bundle --minify --outfile=out/bot.js",
        "esbuild bot.ts --bundle --global-name=Mine --outfile=out/bot.js",
        "esbuild bot.ts --bundle --format=esm --minify --outfile=out/bot.js",
        "esbuild bot.ts --bundle --platform=node --target=es2017 --outfile=out/bot.js",
        "esbuild entry.cjs --bundle --outfile=out/bot.js",
    ],
)
def test_and_so_does_what_a_compiler_or_a_bundler_makes(desk, command):
    entry = {"entry.cjs": "module.exports = require('./bot.ts').default;"}
    for name, content in (TYPED | entry | starter_files(PRESETS["classic"](), "js")).items():
        desk.write(name, content)
    for line in (command, "esbuild bot.ts --bundle --format=esm --outfile=plain.mjs"):
        program, *words = line.split()
        done = subprocess.run([needed(program), *words], cwd=desk.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert_plays_as_in_node(desk, desk / "out", desk / "plain.mjs")


@pytest.mark.slow
def test_a_bundle_plays_what_its_entry_exported_or_is_refused_if_that_is_lost(desk):
    desk.write(
        "base.js",
        "export class Bot { constructor(limit = 0) { this.limit = limit; } bet() { return 10; } draw(view) { return view.hand.points <= this.limit; } }",
    )
    desk.write(
        "bot.js", "import { Bot } from './base.js'; export default function make() { return new Bot(5); }"
    )
    for options in (["--outfile=out/bot.js"], ["--format=esm", "--outfile=plain.mjs"]):
        subprocess.run(
            [needed("esbuild"), "bot.js", "--bundle", *options],
            cwd=desk.folder,
            check=True,
            capture_output=True,
        )
    assert_plays_as_in_node(desk, desk / "plain.mjs", desk / "plain.mjs")
    # The same text would come of exporting Bot as the default, and `make` beside it.
    assert "any of make, Bot; bundle it with --format=esm" in desk.arena("check", "out", status=1).stdout


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"my.js": FUNCTIONS, "rival.js": "export default { bet() {}, draw() {} }"}, None),
        (
            {
                "main.js": "import Base from './base.js'; export class Smart extends Base {}",
                "base.js": module("0"),
            },
            None,
        ),
        (
            {"my.js": module("0"), "try.js": "import Bot from './my.js'; new Bot().bet(); new Bot().draw()"},
            "my.js",
        ),
        (
            {"my.js": "import { draw } from './b.js'; export default { bet() {}, draw }", "b.js": FUNCTIONS},
            "my.js",
        ),
        ({"index.js": "module.exports = new (require('./base'))(4)", "base.js": module("0")}, None),
        ({"first.py": "class Bot: pass", "my_bot.js": FUNCTIONS}, None),
        ({"first.py": "class Bot: pass", "port.js": module("0")}, None),
        ({"first.py": "class Bot: pass", "ann.wasm": ""}, None),
        ({"first.py": "class Bot: pass", "strategy.js": FUNCTIONS}, None),
        ({"first.py": "class Bot: pass", "chart.js": "draw(axes)", "old/bot.js": module("0")}, "first.py"),
        ({"bot.py": "class Bot: pass", "my_bot.js": FUNCTIONS}, "bot.py"),
        ({"my_bot.js": TUNING, "base.js": FUNCTIONS}, "my_bot.js"),
        ({"my_bot.js": TUNING, "base.js": "export * from './deep.js'", "deep.js": module("0")}, "my_bot.js"),
        ({"my_bot.js": FUNCTIONS, "plot.py": "print(1)"}, "my_bot.js"),
        ({"my_bot.js": module("0"), "better.js": TUNING.replace("base", "my_bot")}, None),
        ({"tuned.js": TUNING, "base.js": FUNCTIONS}, None),
        ({"tuned.js": TUNING, "base.js": "export * from './deep.js'", "deep.js": FUNCTIONS}, None),
        ({"my.wasm": "", "my.js": "export const { bet, draw } = await load()"}, "my.wasm"),
    ],
)
def test_a_file_is_chosen_only_if_no_other_could_be_the_bot(desk, files, chosen):
    assert next(read_bots([desk.write("a.zip", zipped(files))], [])).file == chosen


def printed(desk, capsys, source, rules="classic", **others):
    for name, text in {"bot": f"{source}\nclass Bot {{ bet() {{}} draw() {{}} }}", **others}.items():
        desk.write(f"mine/{name}.js", text)
    load(desk / "mine").sit(Game(rules_from(rules), 2, "wins"), 1, lambda _: [])
    return capsys.readouterr().out.strip()


@pytest.mark.parametrize(
    ("source", "helper", "words"),
    [
        (
            "\nimport { limit } from './b.js'",
            "export const limt = 1",
            r'"./b.js" does not export limit\n.*bot.js:2',
        ),
        ("import b from './b.js'", "export const limit = 1", "does not export default"),
        ("import './c.js'", "", r'"./c.js" is not one of the bot\'s files\n.*bot.js:1'),
        ("import './b.js'", "\n\nlet a = ;", r"SyntaxError.*\n.*b.js:3"),
        ("import './b.js'", "export let a;\nlet a;", r"SyntaxError.*\n.*b.js:2"),
        ("import './b.js'", "\nexport * as catch from './b.js'", r"cannot read this line.*\n.*b.js:2"),
        ("require('./b.js')", "await 1", "needs await"),
        (
            "import { a } from './b.js'; export const c = 1",
            "import { c } from './bot.js'; export const a = c",
            r"not initialized\n.*/b.js:1",
        ),
        ("import { a } from './b.js'\na = 2", "export let a", r"a is imported.*\n.*bot.js:2"),
        ("import './b.js'", "await 0\nnull.a", r"TypeError.*\n.*/b.js:2"),
    ],
)
def test_a_module_that_node_would_refuse_is_refused_at_its_own_line(
    desk, capsys, engine, source, helper, words
):
    with pytest.raises(EngineFault, match=words):
        printed(desk, capsys, source, b=helper)


@pytest.mark.parametrize("ending", [";", ""])
def test_the_older_way_to_import_json_works(desk, capsys, ending):
    desk.write("mine/a.json", "[4]")
    assert (
        printed(desk, capsys, f'import a from "./a.json" assert {{ type: "json" }}{ending}\nconsole.log(a)')
        == "[4]"
    )


@pytest.mark.parametrize("rules", ["classic", {"preset": "thai", "aces": "high", "ties": "difference"}])
def test_payoff_is_pythons(desk, capsys, rules):
    chance = random.Random(1)
    hands = [
        " ".join(map(str, chance.sample(DECK[: chance.choice([12, 52])], chance.choice([2, 3]))))
        for _ in range(1200)
    ]
    pairs = list(pairwise(hands))
    source = f"console.log({json.dumps(pairs)}.map(([first, second]) => payoff(first, second)))"
    assert json.loads(printed(desk, capsys, source, rules)) == [payoff(*pair, rules) for pair in pairs]


@pytest.mark.parametrize(
    "source",
    [
        FUNCTIONS.replace("EXPORT", ""),
        "const Bot = { bet: (view) => 10, draw: (view) => view.hand.points <= (USUAL) };",
        "const mine = { bet: (view) => 10, draw: (view) => view.hand.points <= (USUAL) };",
        "export default () => ({ bet: (view) => 10, draw: (view) => view.hand.points <= (USUAL) });",
        "globalThis.bet = () => 10; draw = (view) => view.hand.points <= (USUAL);",
    ],
)
def test_a_plain_script_need_export_nothing(desk, source):
    bots = [desk.write("a.js", source.replace("USUAL", USUAL)), desk.write("b.js", module(USUAL))]
    first, second = (moves_in_the_arena(loaded(path, desk / path.stem))[1] for path in bots)
    assert first == second


@pytest.mark.parametrize("where", ["exports", "globalThis"])
def test_a_script_of_functions_can_catch(desk, where):
    desk.write("mine/bot.js", f"function bet() {{}} function draw() {{}} {where}.catch = () => 3;")
    assert "catch" in load(desk / "mine").sit(Game(rules_from("thai"), 2, "wins"), 1, lambda _: []).methods


@pytest.mark.parametrize("way", ["in the file", "imported", "bundled"])
def test_functions_that_call_an_object_have_one_for_each_match(desk, way):
    counting = "class Bot { n = 0; bet(view) { return 10; } draw(view) { return ++this.n % 3 > 0; } }"
    making = f"{counting.replace('Bot', 'Player')}\nconst b = new Player(4);"
    calling = "export const bet = (v) => b.bet(v), draw = (v) => b.draw(v);"
    desk.write("b/brain.js", f"{making} export {{ b }};")
    desk.write("b/bot.js", (making if way == "in the file" else "import { b } from './brain.js';") + calling)
    if way == "bundled":
        bundling = [needed("esbuild"), "b/bot.js", "--bundle", "--outfile=b/bot.js", "--allow-overwrite"]
        subprocess.run(bundling, cwd=desk.folder, check=True, capture_output=True)
    plain = loaded(desk.write("a.js", counting), desk / "a")
    assert moves_in_the_arena(load(desk / "b"))[1] == moves_in_the_arena(plain)[1]


@pytest.mark.parametrize("name", ["Player", "Bot"])
def test_a_class_is_not_played_without_the_settings_that_its_exported_factory_gives(desk, name):
    source = CLASS.replace("Bot", name).replace("LIMIT", "4") + f"export const create = () => new {name}(4);"
    assert f"any of new {name}(), create;" in desk.arena("check", desk.write("a.js", source), status=1).stdout


def test_a_bundle_is_not_said_to_need_the_files_that_it_was_made_from(desk):
    desk.write("src.js", CLASS.replace("LIMIT", "4") + "module.exports = Bot;")
    bundling = [needed("esbuild"), "src.js", "--bundle", "--format=esm", "--outfile=ann.js"]
    subprocess.run(bundling, cwd=desk.folder, check=True, capture_output=True)
    assert "src.js" not in desk.arena("submit", "ann.js").stdout


def test_a_folders_index_is_a_part_of_the_bot_that_imports_it(desk):
    files = {"index.js": f"import './lib';\n{module(USUAL)}", "lib/index.js": "export const limit = 4;"}
    [read] = read_bots([desk.write("a.zip", zipped(files))], [])
    assert read.file == "index.js"


def test_bot_js_at_the_top_is_the_bot_and_two_others_are_not_chosen_between(desk):
    files = {"baseline.js": module("0"), "bot.js": module(USUAL), "tools/rival.py": "class Bot: pass"}
    [read] = read_bots([desk.write("a.zip", zipped(files))], [])
    assert read.file == "bot.js"
    files = {
        "baseline.js": module("0"),
        "mine.js": "import './baseline.js'; export default { bet() {}, draw() {} }",
    }
    [read] = read_bots([desk.write("b.zip", zipped(files))], [])
    assert "could be any of" in read.problem


def test_a_decision_that_a_constructors_promise_adds_is_asked(desk):
    late = "constructor() { Promise.resolve().then(() => (this.catch = () => 3)); }"
    desk.write("mine/bot.js", f"class Bot {{ {late} bet() {{}} draw() {{}} }}")
    assert "catch" in load(desk / "mine").sit(Game(rules_from("thai"), 2, "wins"), 1, lambda _: []).methods


def test_a_script_may_have_a_variable_called_module(desk, capsys):
    assert printed(desk, capsys, "const module = 4, require = 1; console.log(module + require)") == "5"
