"""A JavaScript bot fails in its own language's terms."""

import os

import pytest
from building import refusal

from arena.entries.members import in_folder
from arena.entries.reading import read_bot


def js(draw, top=""):
    return f"{top}\nclass Bot {{\n  bet(view) {{ return 10; }}\n  draw(view) {{\n    {draw}\n  }}\n}}\n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (
            js("console.log('seen', view.hand.points > -1); return view.hnad.points;"),
            ["no field hnad; did you mean hand?", "mine.js:5", "seen true"],
        ),
        (js("while (true) {}"), ["time limit of 0.2 s", "at draw (mine.js"]),
        (js("return this.draw(view);"), ["RangeError", "Maximum call stack"]),
        (js("for (const all = []; ; ) all.push(new Array(1e6).fill(0));"), ["memory limit"]),
        (
            js("view.hand.points <= 4;"),
            ["draw returned undefined (is a return missing?); allowed: false or true"],
        ),
        (js("return (;"), ["SyntaxError", "mine.js:5"]),
        (js("return true;", "const fs = require('fs');"), ['no module "fs"', "mine.js:1"]),
        (js("Promise.resolve().then(() => this.seen++); return true;"), ["left a promise waiting"]),
        (
            js("return true;", "async function load() { requir('./t.json'); } load();"),
            ["requir is not defined", "mine.js:1"],
        ),
        (
            js("return true;").replace(
                "draw(", "constructor() { this.ready = this.init(); } async init() { await 0; lost(); } draw("
            ),
            ["lost is not defined", "mine.js:"],
        ),
        (js("return true;", "new Promise(() => lost());"), ["lost is not defined", "mine.js:1"]),
        (js("return true;", "Promise.resolve().then(() => lost());"), ["lost is not defined", "mine.js:1"]),
        (js("(async () => lost())(); return true;"), ["lost is not defined", "mine.js:5"]),
        (js("return true;", "try { require('node:fs'); } catch {}"), ['no module "node:fs"', "mine.js:1"]),
        (js("try { require('../data/t.json'); } catch {} return true;"), ["outside the folder", "mine.js:5"]),
        *(
            (js("return true;", f"try {{ {tried}; }} catch {{}}"), [words, "mine.js:1"])
            for tried, words in {
                "require('path')": 'no module "path"',
                "require('./.tuned.json')": "dot files",
                "require('/home/ann/t.json')": "not one of the bot's files",
                "new URL('./t.js', 'file:///')": "URL is not here",
                "RegExp.$1": "RegExp.$1 is not here",
                "setTimeout(Date.now)": "setTimeout is not here",
            }.items()
        ),
        (
            "module.exports = { bet: () => 10, draw() { globalThis.seen ??= 0; return true; } };",
            ["seen is a global"],
        ),
        (
            "export default { bet() {}, draw() {} }; const mine = () => 3; export { mine as catch };",
            ["catch is exported beside"],
        ),
        (
            "(() => { var Bot = class { bet() {} draw() {} }; var Timid = class extends Bot {}; })();",
            ["any of Timid, Bot", "--format=esm"],
        ),
        (
            "(() => { var Smart = class { bet() {} draw() {} }; var Bot = class { bet() {} draw() {} }; })();",
            ["any of Bot, Smart"],
        ),
        (js("process.exit(1);"), ["called exit"]),
        (js("return true;").replace("draw", "async draw"), ["remove async"]),
        ("export const limit = 4;", ["no class, object or functions to play; write class Bot"]),
        (js("return true;") + "export class Smart extends Bot {}", ["any of Smart, Bot"]),
        (js("return view.hand <= 4;"), ["a hand is not a number"]),
        (js("return view.hand.length < 3;"), ["a hand has no field length"]),
        (
            "function bet() {} function draw() {} class Mine { bet() {} draw() {} }",
            ["any of Mine, its functions"],
        ),
        (
            "export function bet() {} export function draw() {} export class Mine { draw() {} }",
            ["any of its functions, Mine"],
        ),
        ("export class Bot { draw() {} } export const bot = new Bot(4);", ["any of Bot, bot"]),
        ("(() => { function bet() {} function draw() {} function c() {} })();", ["--format=esm"]),
        (
            "module.exports = {\nbet() { for (i = 0; i < 2; i++); return 10; },\ndraw: () => true };",
            ["i is a global", "mine.js:2"],
        ),
        ("Math.random = () => 0; module.exports = { bet() {}, draw() {} };", ["share this Math.random"]),
        ("class Bot { bet() {} draw() {} } module.export = new Bot(4);", ["write module.exports"]),
        ("seen = 0; const bot = { bet() {}, draw() {} };", ["seen is a global"]),
        (js("return view.isBanker;"), ["did you mean is_banker?"]),
        (js("return view.hand.score < 5;"), ["a hand has no field score; it has cards, points"]),
        (js("return view.rules.maxBet > 5;"), ["did you mean max_bet?"]),
        (js("return true;").rstrip().removesuffix("}"), ["is a closing bracket missing?", "mine.js:6"]),
        ("export default " + js("if (view.seat) { return true;").lstrip(), ["SyntaxError", "mine.js:6"]),
        (js("total = 1; return true;", "export {};"), ["total is not defined", "mine.js:5"]),
        (js("return true;", "await new Promise(() => {});"), ["await never ends"]),
        (
            "(() => { class A { bet() {} draw() {} } class B { draw() {} } })();",
            ["any of A, B", "--format=esm"],
        ),
        (js("throw Object.assign(new Error('lost'), { name: 404 });"), ["lost", "mine.js:5"]),
        (js("return true;") + "export default class extends Bot { bet() { return 1; } }", ["bet returned 1"]),
    ],
)
def test_a_javascript_fault_is_told_in_its_own_terms(desk, source, words):
    said = refusal(desk, desk.write("mine.js", source), words)
    assert ([word for word in words if word not in said], ".py" in said) == ([], False), said


def test_a_refusal_is_headed_by_the_errors_message(desk):
    said = desk.arena("submit", desk.write("mine.js", js("return view.isBanker;")), status=1).stdout
    assert "TypeError (the view has no field isBanker; did you mean is_banker?)" in said


def test_javascript_repeats_under_a_seed_and_is_audited(desk, short_reviews):
    source = js("const limit = 4; return view.hand.points <= limit + Math.random();", "module.exports = {};")
    desk.write("bots/ann.js", source)
    desk.write("bots/bo.js", "// mine\n" + source.replace("limit", "most").replace(";\n", "\n"))
    desk.league("seed = 1")
    assert desk.run() == desk.run()
    assert desk.json("audit")["copies"] == [["ann", "bo"]]
    desk.arena("source", "ann", "--out", "again")
    assert (desk / "again/bot.js").read_text() == source
    assert "draw" in desk.json("review", "bots/ann.js")["costs"]


def test_check_says_that_a_misnamed_decision_is_never_asked(desk):
    desk.write("mine.js", js("return true;").replace("draw(", "catchPlayers() { return 3; } draw("))
    desk.write("thai.toml", "bots = ['mine.js']\nseats = 4\n[rules]\npreset = 'thai'")
    assert "defaults  for catch, which" in desk.arena("check", "mine.js", "--league", "thai.toml").stdout
    desk.write("mine.js", js("return true;").replace("draw(", "catch() { return 3; } draw("))
    assert "defaults" not in desk.arena("check", "mine.js", "--league", "thai.toml").stdout


def test_a_file_that_is_not_code_cannot_be_required_in_silence(desk):
    desk.write("mine/bot.js", js("return true;", "try { require('./weights.dat'); } catch {}"))
    desk.write("mine/weights.dat", "module.exports = 4")
    assert "not a .js or .json file" in refusal(desk, desk / "mine")


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        (
            "mine.js",
            js("return view.isBanker;"),
            "did you mean is_banker?) in mine.js, line 5",
        ),
        ("mine.py", "import json\njson.loads('x')", "(char 0)) in mine.py, line 2"),
    ],
)
def test_a_refusal_names_the_authors_own_file_and_line(desk, name, source, words):
    assert words in desk.arena("submit", desk.write(name, source), status=1).stdout


@pytest.mark.parametrize(
    ("language", "source", "words"),
    [
        ("js", "ann.ts", "it is TypeScript"),
        ("python", "bot.ts", "it is TypeScript"),
        ("c", "my_bot.c", "C source"),
    ],
)
def test_the_starter_does_not_play_for_source_that_was_never_built(desk, language, source, words):
    desk.arena("init", "ann", "--language", language)
    desk.write(f"ann/{source}", "// the author's own")
    assert words in desk.arena("submit", "ann", status=1).stdout


def test_a_change_to_the_view_is_told_to_use_a_copy(desk):
    assert "change a copy" in refusal(desk, desk.write("mine.js", js("view.hand.cards.pop(); return true;")))


def test_submit_says_that_a_file_was_left_behind_though_the_bot_can_do_without(desk):
    desk.write("weights.json", "{}")
    bot = desk.write("mine.js", js("return true;", "try { require('./weights.json'); } catch {}"))
    assert "it uses ./weights.json" in desk.arena("submit", bot).stdout


@pytest.mark.parametrize(
    "line",
    [
        "const { isBanker } = view;",
        "const { rank } = this.last;",
        "return null.x;",
        "for (const x of this.none);",
    ],
)
def test_an_error_names_its_own_line_in_any_statement(desk, line):
    source = js(f"Math.abs(1);\n\n    {line}\n    return true;")
    assert "at draw (mine.js:7)" in refusal(desk, desk.write("mine.js", source))


def test_a_misspelt_field_is_a_fault_though_it_is_caught(desk):
    source = js("try { return view.isBanker; } catch { return false; }")
    assert "did you mean is_banker?" in refusal(desk, desk.write("mine.js", source))


def test_a_bot_that_tests_for_node_takes_its_authors_branch(desk):
    source = js("return process.versions && process.versions.node ? true : 7;")
    assert "no faults" in desk.arena("check", desk.write("mine.js", source)).stdout


@pytest.mark.parametrize("start", ["", "export "])
def test_a_class_does_not_play_in_place_of_an_instance_with_settings(desk, start):
    source = f"{start}{js('return view.hand.points <= this.limit;').strip()}\nconst bot = new Bot(4);"
    assert "could be any of new Bot(), bot" in refusal(desk, desk.write("mine.js", source))
    desk.arena("submit", desk.write("fine.js", source.replace("Bot(4)", "Bot()")))


def test_a_folders_errors_name_the_file_that_it_has(desk):
    desk.write("ann/src/mine.js", js("return view.isBanker;"))
    assert "in src/mine.js, line 5" in desk.arena("submit", "ann", status=1).stdout
    assert "at draw (src/mine.js:5)" in desk.arena("check", "ann", status=1).stdout


def test_an_author_is_told_that_bot_js_plays_and_not_what_extends_it(desk):
    desk.write("ann/bot.js", js("return true;") + "module.exports = Bot;")
    desk.write("ann/index.js", "module.exports = class extends require('./bot') {};")
    assert "index.js exports something that it makes from bot.js" in desk.arena("submit", "ann").stdout
    desk.write("ann/bot.js", js("return true;") + "module.exports = Bot; require('./index.js');")
    assert "exports something" not in desk.arena("submit", "ann").stdout


def advice_on(folder):
    read = read_bot(folder.name, folder.name, in_folder(folder, [], 100))
    assert read.code
    return read.advice


IMPORTS_TABLE = "import table from './table.json';\n" + js("return true;")


@pytest.mark.parametrize(
    ("main", "others", "edited", "is_told"),
    [
        (js("return true;"), {"bot.ts": ""}, "bot.ts", True),
        (js("return true;"), {"src/bot.js": js("return false;")}, "src/bot.js", True),
        (js("return true;"), {"src/main.js": IMPORTS_TABLE, "src/table.json": "1"}, "src/table.json", True),
        (js("return true;"), {"bot.ts": IMPORTS_TABLE, "table.json": "1"}, "table.json", True),
        (IMPORTS_TABLE, {"bot.ts": IMPORTS_TABLE, "table.json": "1"}, "table.json", False),
        (js("return true;"), {"try_it.js": "require('./bot.js')"}, "try_it.js", False),
    ],
)
def test_an_author_is_told_when_the_source_is_newer_than_what_plays(desk, main, others, edited, is_told):
    for name, text in (others | {"bot.js": main}).items():
        os.utime(desk.write(f"ann/{name}", text), (1e9, 1e9))
    assert advice_on(desk / "ann") is None
    os.utime(desk / "ann" / edited)
    assert (f"{edited} is newer than bot.js" in desk.arena("submit", "ann").stdout) == is_told


@pytest.mark.parametrize(("edited", "is_told"), [("own.h", True), ("table.inc", True), ("notes.md", False)])
def test_so_is_one_who_has_edited_a_header_or_a_table(desk, edited, is_told):
    files = {
        "bot.wasm": "\0asm",
        "bot.c": '#include "./table.inc"',
        "own.h": "",
        "table.inc": "",
        "notes.md": "",
    }
    for name, text in files.items():
        os.utime(desk.write(f"ann/{name}", text), None if name == edited else (1e9, 1e9))
    assert (f"{edited} is newer than bot.wasm" in (advice_on(desk / "ann") or "")) == is_told


def test_a_bound_class_plays_with_its_arguments(desk):
    source = js("return this.answer;").replace("bet(", "constructor(answer) { this.answer = answer; } bet(")
    desk.write("mine.js", f"{source}module.exports = Bot.bind(null, true);")
    assert "accepted" in desk.arena("submit", "mine.js").stdout


@pytest.mark.parametrize(
    "slip",
    [
        "try { view.isBanker } catch {}",
        "try { require('fs') } catch {}",
        "Promise.resolve().then(() => {});",
        "(async () => { throw new Error('lost') })();",
    ],
)
def test_a_slip_that_does_not_end_a_decision_is_a_fault_of_each_that_has_it(desk, slip):
    now_and_then = "view.hand.points == 3 && view.hand_number == 1 && view.seat == 1"
    for name, code in {"slips": slip, "throws": "throw new Error('seen')"}.items():
        desk.write(f"bots/{name}.js", js(f"if ({now_and_then}) {{ {code} }} return false;"))
    desk.write("house.js", js("return false;"))
    desk.league("house = ['house.js']\nseats = 3", matches=600)
    board = desk.run()
    assert board["slips"]["faults"] == board["throws"]["faults"] > 8


def test_an_object_that_leaks_a_global_is_refused(desk):
    source = "module.exports = { bet() { return 10 }, draw(view) { last = view.seat; return false } }"
    assert "last is a global" in desk.arena("submit", desk.write("mine.js", source), status=1).stdout


def test_a_script_that_is_too_large_to_read_is_told_to_use_json(desk):
    path = desk.write("mine.js", f"const table = [{'1,' * 4_000_000}];" + js("return true;"))
    assert "keep large tables in JSON" in desk.arena("submit", path, status=1).stdout
