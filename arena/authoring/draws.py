"""Measures a bot's draws against perfect heads-up play."""

from typing import NamedTuple

import numpy as np
from msgspec import structs

from arena.authoring.draw_probe import DrawProbe
from arena.authoring.fitness import require_fit
from arena.authoring.solver.equilibrium import SITUATIONS, losses, solve
from arena.authoring.solver.mistakes import Mistake, mistakes
from arena.authoring.solver.payoffs import CODES, POK
from arena.entries.code import BotCode
from arena.entries.faults import BotStats
from arena.game.codes import Floats, Ints
from arena.league.league import League
from arena.league.resource_use import ResourceUse, tables_in_a_batch
from arena.sandbox.settings import PlaySettings
from arena.workers.jobs import Workers

FIRST_ROUNDS = 2  # of every hand, in each order of its cards
MORE_QUESTIONS = 250_000  # for a bot that answers at random
SLOW = 0.0005  # seconds an answer, from which it gets a twentieth of those


class Draws(NamedTuple):
    loss_as_player: float  # percent of the bet per hand
    loss_as_banker: float
    mistakes: list[Mistake] | None  # None where the banker may catch, as heads-up play is then no guide
    chances: Floats  # [situation, hand]
    questions: int
    random: bool
    edge: float  # the bank's under perfect play, in the losses' unit


class _Tally:
    def __init__(self, code: BotCode, needs: ResourceUse, settings: PlaySettings, workers: Workers) -> None:
        self._code = code
        self._needs = needs
        self._settings = settings
        self._workers = workers
        self.asked, self.drew = np.zeros((2, len(SITUATIONS), len(CODES), 2))  # [situation, hand, order]
        self.stats = BotStats()

    def ask(self, cells: Ints, rounds: int) -> None:
        """`cells` index the flattened arrays."""
        cells = np.tile(cells, rounds)
        seed = int(self.asked.sum())
        whole = structs.replace(self._needs, freed_mb=0)  # a probe has no waves
        most = tables_in_a_batch([whole], self._settings.rules, self._settings.limits, 2)
        probes = (
            DrawProbe(
                self._code,
                self._settings,
                seed + start,
                *self._where(cells[start : start + most]),
                self._needs.megabytes(most),
            )
            for start in range(0, len(cells), most)
        )
        for asked, drew, stats in self._workers.results(probes):
            np.add.at(self.asked, (asked.situations, asked.hands, asked.swapped), 1)
            np.add.at(self.drew, (asked.situations, asked.hands, asked.swapped), drew)
            self.stats.add(stats)
            require_fit(self._code.name, self.stats, self._settings.limits)

    def _where(self, cells: Ints) -> tuple[Ints, Ints, Ints]:
        situations, hands, swapped = np.unravel_index(cells, self.asked.shape)
        return situations, hands, swapped

    def wavering(self) -> Ints:
        return np.flatnonzero((self.drew > 0) & (self.drew < self.asked))


def may_catch(league: League) -> bool:
    """It takes two players."""
    return league.rules.asks("catch") and max(league.seats) > 2


def review_draws(code: BotCode, needs: ResourceUse, league: League, trusted: bool, workers: Workers) -> Draws:
    rules = league.rules
    tally = _Tally(code, needs, league.play_settings(trusted), workers)
    cells = np.flatnonzero(np.broadcast_to(~POK[:, None], tally.asked.shape))
    tally.ask(cells, FIRST_ROUNDS)
    if random := bool(len(tally.wavering())):
        budget = MORE_QUESTIONS // (20 if tally.stats.seconds > SLOW * tally.asked.sum() else 1)
        # Half goes to every hand, to catch rare draws, and half to those where the answers vary.
        tally.ask(cells, max(budget // 2 // len(cells), 1))
        tally.ask(tally.wavering(), max(budget // 2 // len(tally.wavering()), 1))

    draws = (tally.drew / tally.asked.clip(1)).mean(axis=2)
    as_player, as_banker = (max(0.0, round(100 * loss, 9)) for loss in losses(draws, rules))
    return Draws(
        loss_as_player=as_player,
        loss_as_banker=as_banker,
        mistakes=None if may_catch(league) else mistakes(draws, rules),
        chances=draws,
        questions=int(tally.asked.sum()),
        random=random,
        edge=-100 * solve(rules).value,
    )
