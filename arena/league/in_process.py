"""Bundled bots that fill the table for an author. They are the arena's own code, so they need no process."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from arena.entries.code import MAIN, BotCode
from arena.game.codes import Ints
from arena.sandbox.settings import PlaySettings
from arena.strategy.instances import seed_generators
from arena.strategy.layout import Rows
from arena.strategy.local import LocalAgent
from arena.strategy.seating import Agent, PastTurns, tables_of


class InProcessBots(NamedTuple):
    bundled: Mapping[int, BotCode]
    advice: tuple[str, BotCode] | None = None  # a decision that this bundled bot makes in place of slot 0

    def join(
        self,
        agents: dict[int, Agent],
        settings: PlaySettings,
        bot_in_slot: Sequence[int],
        slots: Ints,
        seed: int,
    ) -> dict[int, Agent]:
        matches = {slot: len(tables) for slot, tables in tables_of(slots).items()}

        def agent(code: BotCode, slot: int) -> Agent:
            return LocalAgent(
                _class_of(code.files[MAIN]), settings.rules, len(slots), matches[slot], settings.rank_by
            )

        seed_generators(seed)
        joined = agents | {
            slot: agent(self.bundled[bot_in_slot[slot]], slot)
            for slot in matches
            if bot_in_slot[slot] in self.bundled
        }
        if self.advice:
            decision = [decision.name for decision in settings.rules.decisions].index(self.advice[0])
            joined[0] = _Advised(joined[0], agent(self.advice[1], 0), decision)
        return joined


@cache
def _class_of(source: bytes) -> Callable[[], Any]:
    names: dict[str, Any] = {}
    exec(source, names)
    make: Callable[[], Any] = names["Bot"]
    return make


class _Advised:
    def __init__(self, bot: Agent, adviser: Agent, decision: int) -> None:
        self._bot = bot
        self._adviser = adviser
        self._decision = decision
        self.methods = bot.methods

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        own = self._bot.ask(decision, questions, past)  # even if overruled, as it may keep notes as it goes
        return self._adviser.ask(decision, questions, past) if decision == self._decision else own
