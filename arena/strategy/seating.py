"""The engine's side: gathers each step's questions by bot, and tells it only what its seats may know."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Protocol

import numpy as np

from arena.game.codes import Ints, Mask
from arena.game.decisions import Decision
from arena.game.tables import Tables
from arena.strategy.fields import Rows
from arena.strategy.history import Histories
from arena.strategy.layout import (
    PAST,
    PAST_BY_SEAT,
    PUBLIC,
    PUBLIC_BY_SEAT,
    Game,
    past_layout,
    question_layout,
)

# Gives the settled turns from this one on, each with a row for each of the agent's matches.
# Most bots never read their history, and are never sent it.
PastTurns = Callable[[int], list[Rows]]


class Agent(Protocol):
    """Whoever fills one place in the line-ups."""

    @property
    def methods(self) -> Collection[str]:
        """The decisions it makes. For the others it gets the default move, unasked."""

    def ask(self, decision: int, questions: Rows, past: PastTurns) -> Ints:
        """An answer for each row of `questions`."""


def tables_of(lineups: Ints) -> dict[int, Ints]:
    """For each agent in `lineups` [seat, table], the tables it sits at: its matches, in its own order."""
    by_table = lineups.T.ravel()
    order = by_table.argsort(kind="stable")
    agents, starts = np.unique(by_table[order], return_index=True)
    return dict(zip(agents.tolist(), np.split(order // len(lineups), starts[1:])))


class Seating:
    def __init__(self, lineups: Ints, agents: Mapping[int, Agent]) -> None:
        """`lineups` [seat, table] holds keys of `agents`."""
        self._agents = agents
        self._owner = lineups.astype(np.uint16).ravel()
        self._tables = tables_of(lineups)
        self._match = np.empty(lineups.shape, np.int32)
        for agent, tables in self._tables.items():
            self._match[(lineups[:, tables] == agent).argmax(axis=0), tables] = np.arange(len(tables))
        self._public = question_layout(len(lineups)).blank(lineups.shape[1])
        self._copied: dict[str, Ints] = {}
        self._past: list[Rows] = []  # for each settled turn, a row for each table

    def histories(self, tables: Tables, key: int, game: Game) -> Histories:
        """For a slot that is played from outside."""
        return Histories(
            game,
            len(self._tables[key]),
            lambda told: [turn.tobytes() for turn in self._news(tables, key, told)],
        )

    def answer(self, tables: Tables, decision: Decision, who: Mask) -> Ints:
        answers = np.zeros(who.shape, np.uint16)
        able = [key for key, agent in self._agents.items() if decision.name in agent.methods]
        if not able:
            return answers
        places = np.flatnonzero(who)
        owners = self._owner.take(places)
        order = owners.argsort(kind="stable")
        places = places.take(order)
        owners = owners.take(order)
        questions = self.questions(tables, places)

        number = tables.rules.decisions.index(decision)
        given = np.zeros(len(places), np.uint16)
        starts = owners.searchsorted(able).tolist()
        stops = owners.searchsorted(able, "right").tolist()
        for key, start, stop in zip(able, starts, stops):
            if start < stop:
                past = partial(self._news, tables, key)
                given[start:stop] = self._agents[key].ask(number, questions[start:stop], past)
        answers.reshape(-1)[places] = given
        return answers

    def questions(self, tables: Tables, places: Ints) -> Rows:
        """For places that index a flattened [seat, table]."""
        for name in PUBLIC | PUBLIC_BY_SEAT:
            values = getattr(tables, name)
            if values is not self._copied.get(name):  # the engine replaces arrays, and never changes them
                self._public[name] = values.T
                self._copied[name] = values
        seat = places // tables.count
        rows: Rows = self._public.take(places - seat * tables.count)
        rows["match"] = self._match.take(places)
        rows["seat"] = seat
        rows["hand"] = tables.hands.take(places)
        return rows

    def _news(self, tables: Tables, key: int, told: int) -> list[Rows]:
        for turn in tables.record[len(self._past) :]:
            rows = past_layout(tables.seats).blank(tables.count)
            for name in PAST | PAST_BY_SEAT:
                rows[name] = getattr(turn, name).T
            self._past.append(rows)
        return [turn.take(self._tables[key]) for turn in self._past[told:]]
