"""What the fork server does once, because otherwise every bot's process would have to."""

from contextlib import suppress

import msgspec

from arena.errors import ArenaError
from arena.game.presets import PRESETS, rules_from
from arena.sandbox import confinement
from arena.sandbox.wire import Note, Setup
from arena.strategy.history import no_past
from arena.strategy.instances import Instances, seed_generators
from arena.strategy.layout import Game, past_layout, question_layout
from arena.strategy.view import View

ROWS = 20  # enough for Python to tune the code that it runs for each


class _Bot:
    def bet(self, view: View) -> int:
        return view.legal_bets[0]

    def draw(self, view: View) -> bool:
        return view.hand.points < 5


def warm_up() -> None:
    seed_generators(0)  # loads numpy.random
    msgspec.msgpack.Decoder(Setup)
    msgspec.json.encode(Note())
    for preset in PRESETS.values():
        rules = rules_from(preset().settings())
        for seats in range(2, rules.most_seats + 1):
            _answer(Game(rules, seats, "wins"))
    with suppress(ArenaError):  # each child that needs it reports why not
        confinement.prepare()


def _answer(game: Game) -> None:
    past_layout(game.seats)
    rows = question_layout(game.seats).blank(ROWS)
    rows["chips"] = game.rules.starting_score
    bots = Instances(_Bot, game, 1, no_past)
    for number, decision in enumerate(game.rules.decisions):
        for _ in range(2 * (decision.name in bots.methods)):
            bots.answer(number, rows.tobytes(), memoryview(bytearray(2 * ROWS)).cast("H"), lambda *_: 0)
