"""Tries one bot against random play, on deals that belong to no league."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.entries.limits import Limits
from arena.game.codes import Ints
from arena.game.dealing import SeededDeals, chance
from arena.game.rules import Rules
from arena.game.tables import Tables
from arena.sandbox.launcher import Launcher
from arena.sandbox.process import BotProcess, Terms
from arena.strategy.layout import Rows
from arena.strategy.protocol import REQUIRED
from arena.strategy.seating import Agent, Past, Seating

SEED = "\0trial"  # no league's seed can hold this character
BOT_SEED = 1


class Sitting(NamedTuple):
    rules: Rules
    seats: int
    tables: int
    turns: int | None = None  # all, by default

    def play(self, bot: Agent) -> Tables:
        turns = self.turns or self.rules.turns(self.seats)
        sparring = np.arange(self.seats)[:, None] != np.arange(self.tables) % self.seats
        seating = Seating(sparring.astype(np.uint16), {0: bot, 1: _Sparring(self.rules)})
        tables = Tables(self.rules, SeededDeals(SEED, range(self.tables), turns, self.seats))
        return tables.play(seating.answer, turns)


class _Sparring:
    """Bets and draws at random. In its other decisions it mostly makes the default move, and so stays on."""

    def __init__(self, rules: Rules) -> None:
        self._decisions, self._asked = rules.decisions, 0
        self.methods = [each.name for each in rules.decisions]

    def ask(self, decision: int, questions: Rows, past: Past) -> Ints:
        self._asked += 1
        name, options = self._decisions[decision]
        picks, whims = chance(SEED, "sparring", [self._asked], 2 * len(questions)).reshape(2, -1)
        answers: Ints = picks % len(options) * (name in REQUIRED or whims % 10 == 0)
        return answers


def entry_sittings(rules: Rules, sizes: Sequence[int]) -> list[Sitting]:
    """One hand at many tables, which finds a slow bot quickly, and then a few whole matches."""
    extremes = sorted({min(sizes), max(sizes)})
    whole = [Sitting(rules, seats, 48 // len(extremes), min(rules.turns(seats), 40)) for seats in extremes]
    return [Sitting(rules, max(sizes), 500 if rules.turns(max(sizes)) <= 100 else 100, 1), *whole]


class Trial(NamedTuple):
    code: BotCode
    sittings: list[Sitting]
    limits: Limits
    trusted: bool

    def run(self, launcher: Launcher) -> "Findings":
        findings = Findings(self.code.name)
        moves: dict[Sitting, bytes] = {}
        for sitting in self.sittings:
            terms = Terms(sitting.rules, self.limits, self.trusted)
            with BotProcess(launcher, self.code, terms, sitting.seats, sitting.tables, BOT_SEED) as process:
                if not process.conduct.fatal:
                    made = sitting.play(process).moves.packed.tobytes()
                    findings.repeats &= moves.setdefault(sitting, made) == made
                findings.add(process, sitting)
            if findings.conduct.fatal:
                break
        return findings


class Findings:
    def __init__(self, name: str) -> None:
        self.name, self.conduct = name, Conduct()
        self.repeats = True  # as far as a sitting that was played twice can tell
        self.startup_seconds = self.move_seconds = self.tightest_call = self.megabytes = 0.0

    def add(self, process: BotProcess, sitting: Sitting) -> None:
        where = f"{sitting.rules.preset} rules at {sitting.seats} seats, {sitting.tables:,} matches at once"
        conduct = process.conduct
        conduct.examples = [structs.replace(fault, match=None, trial=where) for fault in conduct.examples]
        self.conduct.add(conduct)
        self.move_seconds += process.move_seconds
        self.startup_seconds = max(self.startup_seconds, process.startup_seconds)
        self.tightest_call = max(self.tightest_call, process.tightest_call)
        self.megabytes = max(self.megabytes, process.megabytes())
