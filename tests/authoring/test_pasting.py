"""The code that advice gives is pasted as an author would, and then plays as its twin that was written so."""

import pytest
from following import followed
from support import kept_pool

from arena.authoring.advice.changes import Change, answers_to, situations_of
from arena.authoring.advice.pasting import snippets_for
from arena.authoring.advice.purity import only_answers
from arena.authoring.advice.wording import Habit
from arena.entries.code import BotCode
from arena.entries.starters import starter
from arena.game.presets import rules_from
from arena.league.batch import Confined
from arena.league.file import usual_league
from arena.league.resource_use import ResourceUse

LEAGUE = usual_league().changed(rules=rules_from("thai"))
BET, DRAW, CATCH = LEAGUE.rules.decisions


def change(decision, words, answer):
    situations = situations_of(decision.name, LEAGUE.rules)
    [situation] = [each for each in situations if [part.words for part in each] == [words]]
    return Change(decision.name, situation, answers_to(decision)[answer])


CHANGES = [
    change(BET, "you are not in the lead", -1),
    change(DRAW, "you hold 3 points", 1),
    change(CATCH, "you hold 6 points", -1),
    change(DRAW, "you hold 4 points", 1),
    change(CATCH, "you hold 5 points", 1),
]
TWIN = """
class Bot:
    def bet(self, view):
        return view.legal_bets[-1] if view.chips[view.seat] < max(view.chips) else 10
    def draw(self, view):
        return view.hand.points <= 4
    def catch(self, view):
        return {6: 3, 5: 2}.get(view.hand.points, OTHERWISE)
"""
PLAIN = """
class Bot:
    def bet(self, v):
        return 10
    def draw(self, v):
        return v.hand.points <= 2
"""
NOTES = """
class Bot(object):
    def __init__(self):
        self.bets = {}
    def bet(self, view):
        self.bets[view.hand_number] = 10
        return 10
    def draw(self, view):
        return view.hand.points <= 2 and (view.is_banker or self.bets[view.hand_number] > 0)
"""
PYTHON = {
    "plain": PLAIN,
    "notes": NOTES,
    "its own name": NOTES.replace("self.bets = {}", "super(Bot, self).__init__(); self.bets = {}"),
    "a factory": NOTES.replace("class Bot", "class Mine") + "def Bot():\n    return Mine()\n",
    "a global max": f"max = 100\n{PLAIN}",
    "a local max": PLAIN.replace("return 10", "max = 100\n        return max // 10"),
    "one line each": PLAIN.replace(":\n        return", ": return"),
    "static": PLAIN.replace("    def ", "    @staticmethod\n    def ").replace("self, ", ""),
    "calling itself": f"{PLAIN}    def catch(self, v):\n        return 2 if self.draw(v) else 0\n",
}
BETS, DRAWS = "(v) { return 10; }", "(v) { return v.hand.points <= 2; }"
NOTED = "(v) { notes[v.hand_number] = true; return 10; }"
NEEDS_NOTES = "(v) { return v.hand.points <= 2 && (v.is_banker || notes[v.hand_number]); }"
JAVASCRIPT = {
    "script": f"function bet{BETS}\nfunction draw{DRAWS}\n",
    "module": f"export function bet{BETS}\nexport function draw{DRAWS}\n",
    "commonjs": f"module.exports = {{ bet{BETS}, draw{DRAWS} }};\n",
    "prototype": f"function Bot() {{}}\nBot.prototype.bet = function {BETS};\n"
    f"Bot.prototype.draw = function {DRAWS};",
    "an object with notes": f"const notes = {{}};\nexport default {{ bet{NOTED}, draw{NEEDS_NOTES} }};",
    "exports with notes": f"const notes = {{}};\nexports.bet = function {NOTED};\n"
    f"exports.draw = function {NEEDS_NOTES};",
    "a class with notes": f"class Bot {{ notes = {{}}; bet{NOTED} draw{NEEDS_NOTES} }}".replace(
        "notes[", "this.notes["
    ),
    "arrows": "const bet = () => 10;\nconst draw = ({ hand }) => hand.points <= 2;\n"
    "module.exports = { bet, draw };",
    "inherited": f"class Base {{ bet{BETS} draw(v) {{ return true; }} }}\n"
    f"class Bot extends Base {{ draw{DRAWS} }}",
    "calling itself": f"class Bot {{ bet{BETS} draw{DRAWS} catch(v) {{ return this.draw(v) ? 2 : 0; }} }}",
}


def snippets(main, source):
    habits = [Habit(None, None, each.decision != "catch" or "catch" in source, False) for each in CHANGES]
    bot = Confined(BotCode("mine", {main: source.encode()}), ResourceUse())
    return list(snippets_for(bot, list(zip(CHANGES, habits)), LEAGUE.play_settings(False), 3, kept_pool()))


@pytest.mark.parametrize(
    ("main", "shape"), [*(("bot.py", each) for each in PYTHON), *(("bot.js", each) for each in JAVASCRIPT)]
)
def test_pasted_code_plays_as_was_measured(desk, main, shape):
    source = (PYTHON if main == "bot.py" else JAVASCRIPT)[shape]
    for each, snippet in zip(CHANGES, snippets(main, source)):
        source = followed(source, snippet._asdict() | {"decision": each.decision})
    otherwise = "2 * (view.hand.points <= 2)" if shape == "calling itself" else "0"
    twin = desk.write("twin.py", TWIN.replace("OTHERWISE", otherwise))
    desk.write("own.toml", "seats = 3\n[rules]\npreset = 'thai'")
    done = desk.arena("compare", desk.write(main, source), twin, "--league", "own.toml", "--matches", 600)
    assert ("scored the same at every deal" in " ".join(done.stdout.split()), "fault" in done.stderr) == (
        True,
        False,
    )


def test_a_plain_method_gets_one_line_with_its_own_name_for_the_view():
    assert snippets("bot.py", PLAIN)[1][:2] == (
        "Put this at the top of draw:",
        "if v.hand.points == 3: return True",
    )


def test_no_code_is_vouched_for_where_the_bot_does_not_repeat_itself():
    source = "import secrets\n" + PLAIN.replace("return 10", "return secrets.choice(v.legal_bets)")
    assert all(each.where.startswith("No code was found") for each in snippets("bot.py", source))


def test_a_note_that_is_seldom_read_is_still_made():
    seldom = NOTES.replace("view.is_banker or", "view.chips[view.seat] != 7 or")
    assert "super().bet(view)" in snippets("bot.py", seldom)[0].code


def test_no_place_is_named_that_could_be_either_of_two():
    assert not any("top of draw" in each.where for each in snippets("bot.py", PYTHON["static"]))


@pytest.mark.parametrize(("main", "language"), [("bot.py", "python"), ("bot.js", "js")])
def test_the_starter_gets_single_lines(main, language):
    assert all("\n" not in each.code for each in snippets(main, starter(LEAGUE.rules, language)))


@pytest.mark.parametrize(
    ("language", "body", "expected"),
    [
        (
            "python",
            "a, b = 1, max(v.chips)  # self.x = f()\nreturn (a <= b) != (self.limit == 'x = 1')",
            True,
        ),
        ("python", "own = [c for c in v.chips]\nreturn own.pop(v.seat) > v.hand.plus('As').points", True),
        *(
            ("python", body, False)
            for body in (
                "self.last = 1",
                "seen[1] = 1",
                "a, self.b = 1, 2",
                "a = self.b = 2",
                "notes = self.notes\nnotes += [1]",
                "notes = self.notes\nnotes.append(1)",
                "self.notes[0].append(1)",
                "self.steps[0](v)",
                "global last\nlast = 1",
                "return random.random() < 0.5",
                "return f'{self.note()}'",
            )
        ),
        ("js", "const [a] = v.chips.map((c) => c + 1); if (a === 1) return Math.max(a, 2);", True),
        *(("js", body, False) for body in ("last = 1;", "this.n++;", "notes.push(1);", "this.n >>= 1;")),
    ],
)
def test_only_a_method_that_plainly_keeps_no_notes_may_be_skipped(language, body, expected):
    assert only_answers(body, "v", language) is expected
