"""JavaScript modules, as people write them, mean what they would in Node, or are refused."""

import pytest

from arena.game.presets import PRESETS
from arena.languages.javascript import load
from arena.strategy.instances import EngineFault
from arena.strategy.layout import Game


def printed(folder, capsys, main, helper):
    (folder / "chart.js").mkdir()
    (folder / "chart.js/index.js").write_text(helper, "utf-8")
    (folder / "bot.js").write_text(f"{main}\nclass Bot {{ bet() {{}} draw() {{}} }}", "utf-8")
    load(folder).sit(Game(PRESETS["classic"](), 2, "wins"), 1, lambda _: [])
    return capsys.readouterr().out.strip()


@pytest.mark.parametrize(
    ("helper", "exports"),
    [
        ("export const a = 1, b = [2, 3]\nlet c = 4, d = 5", '{"a":1,"b":[2,3]}'),
        ("export const a = Math.max(1,\n 2),\n  b = { c: 3, d: 4 };", '{"a":2,"b":{"c":3,"d":4}}'),
        ("export const { a, b: c, d = 4 } = { a: 1, b: 2 }, [e] = [5];", '{"a":1,"c":2,"d":4,"e":5}'),
        ("/*\nexport default class Old {}\n*/ /** New. */ export const a = 1", '{"a":1}'),
        (
            "// was: {} export const b = 4\nexport const a = 'a; export default b'",
            '{"a":"a; export default b"}',
        ),
        (
            "const t = `\nexport const x = 1`, r = /['`]/;\nexport { /* r, */ t as a }",
            '{"a":"\\nexport const x = 1"}',
        ),
        ("export function *g() {}\nexport const แต้ม = 5", '{"แต้ม":5}'),
        ("export let a = 0\nexport function set() { a = 10 }\nset()", '{"a":10}'),
        ("export default { a: 1 }", '{"default":{"a":1}}'),
        ("module.exports = { a: 1 }", '{"a":1}'),
    ],
)
def test_what_a_module_exports(tmp_path, capsys, helper, exports):
    assert printed(tmp_path, capsys, "import * as all from './chart.js'; console.log(all)", helper) == exports


@pytest.mark.parametrize(
    ("helper", "words"),
    [
        ("export const limt = 1", "does not export limit"),
        ("export let limit = 0; limit++", "changes limit later"),
    ],
)
def test_an_import_that_would_be_wrong_is_refused(tmp_path, capsys, helper, words):
    with pytest.raises(EngineFault, match=words):
        printed(tmp_path, capsys, "import { limit } from './chart.js'", helper)


def test_a_field_that_is_named_only_in_data_is_in_the_view(tmp_path):
    (tmp_path / "weights.json").write_text('[["hands_left", 1]]')
    (tmp_path / "bot.js").write_text("const weights = require('./weights.json');")
    bot = load(tmp_path)
    assert (bot.reads("hands_left"), bot.reads("caught")) == (True, False)
