"""The engine's side: gathers each step's questions by bot, and tells it only what its seats may know."""

from collections.abc import Collection, Mapping
from typing import Protocol

import numpy as np

from arena.game.codes import Ints, Mask
from arena.game.rules import Decision
from arena.game.tables import Tables
from arena.strategy.layout import PAST_BY_SEAT, PRIVATE, PUBLIC, PUBLIC_BY_SEAT


class Player(Protocol):
    """Whoever fills one place in the line-ups."""

    @property
    def methods(self) -> Collection[str]:
        """The decisions it makes. For the others it gets the default move, unasked."""

    def ask(self, decision: int, questions: Ints, past: list[Ints]) -> Ints:
        """An answer for each row of `questions`. `past` has the turns settled since it was last asked."""


def tables_of(lineups: Ints) -> dict[int, Ints]:
    """For each player in `lineups` [seat, table], the tables it sits at: its matches, in its own order."""
    by_table = lineups.T.ravel()
    order = by_table.argsort(kind="stable")
    players, starts = np.unique(by_table[order], return_index=True)
    return dict(zip(players.tolist(), np.split(order // len(lineups), starts[1:])))


class Seating:
    def __init__(self, lineups: Ints, players: Mapping[int, Player]) -> None:
        """`lineups` [seat, table] holds keys of `players`."""
        self._players = players
        self._owner = lineups.astype(np.uint16).ravel()
        self._tables = tables_of(lineups)
        self._match = np.empty(lineups.shape, np.int32)
        for player, tables in self._tables.items():
            self._match[(lineups[:, tables] == player).argmax(axis=0), tables] = np.arange(len(tables))
        self._past: list[Ints] = []  # for each settled turn, [table, field]
        self._told = dict.fromkeys(players, 0)

    def answer(self, tables: Tables, decision: Decision, who: Mask) -> Ints:
        answers = np.zeros(who.shape, np.uint16)
        able = [key for key, player in self._players.items() if decision.name in player.methods]
        if not able:
            return answers
        places = np.flatnonzero(who)
        owners = self._owner.take(places)
        order = owners.argsort(kind="stable")
        places, owners = places.take(order), owners.take(order)
        questions = self._questions(tables, places)
        self._catch_up(tables)

        number = tables.rules.decisions.index(decision)
        given = np.zeros(len(places), np.uint16)
        starts, stops = owners.searchsorted(able).tolist(), owners.searchsorted(able, "right").tolist()
        for key, start, stop in zip(able, starts, stops):
            if start < stop:
                past = [turn.take(self._tables[key], axis=0) for turn in self._past[self._told[key] :]]
                self._told[key] = len(self._past)
                given[start:stop] = self._players[key].ask(number, questions[start:stop], past)
        answers.reshape(-1)[places] = given
        return answers

    def _questions(self, tables: Tables, places: Ints) -> Ints:
        """[question, field], for places that index a flattened [seat, table]."""
        public = np.vstack([getattr(tables, name) for name in PUBLIC + PUBLIC_BY_SEAT], dtype=np.int32)
        seat = places // tables.count
        rows = np.empty((len(places), len(PRIVATE) + len(public)), np.int32)
        rows[:, 0], rows[:, 1], rows[:, 2] = self._match.take(places), seat, tables.hands.take(places)
        rows[:, len(PRIVATE) :] = public.T[places - seat * tables.count]
        return rows

    def _catch_up(self, tables: Tables) -> None:
        for turn in tables.record[len(self._past) :]:
            fields = np.vstack([turn.banker, *(getattr(turn, name) for name in PAST_BY_SEAT)], dtype=np.int32)
            self._past.append(np.ascontiguousarray(fields.T))
