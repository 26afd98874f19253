"""Stored matches, played again from their moves and the seed."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.game.replay import ReplayedTurn, replay, turns_by_table
from arena.scoring.win_model import Reals, win_chances
from arena.store.entries import entries
from arena.store.runs import Run
from arena.store.stages import voids

HANDS_AT_ONCE = 10_000


class Match(NamedTuple):
    number: int
    deal: int
    bots: list[str]
    scores: list[int]
    turns: list[ReplayedTurn]
    void: bool
    chances: Reals  # [turn, seat]: of winning, after each


def matches(
    db: Database, run: Run, bot: int | None = None, limit: int = -1, start: int = 1
) -> Iterator[Match]:
    run.require_matches()
    names, void = [entry.name for entry in entries(db, run)], voids(db, run)
    rows = db.execute(
        """select match, deal, bots, scores, moves from matches
        where run = :run and match >= :start and (:bot is null or :bot in (select value from json_each(bots)))
        order by match limit :limit""",
        {"run": run.id, "start": start, "bot": bot, "limit": limit},
    )
    rules = run.league.rules
    while some := rows.fetchmany(HANDS_AT_ONCE // rules.turns(max(run.league.seats)) + 1):
        for seats, group in groupby(some, lambda row: row[2].count(",") + 1):
            numbers, deals, bots, scores, moves = zip(*group)
            tables = replay(rules, run.seed, seats, deals, list(moves))
            if (replayed := tables.scores.T.tolist()) != list(map(json.loads, scores)):
                raise ArenaError(f"run {run.id} has matches that do not replay to their stored scores")
            lineups = list(map(json.loads, bots))
            seated = ([names[each] for each in lineup] for lineup in lineups)
            lost = void.among(seats, np.array(lineups).T).tolist()
            chances = win_chances(tables).transpose(2, 0, 1)
            yield from map(Match, numbers, deals, seated, replayed, turns_by_table(tables), lost, chances)


def find_match(db: Database, run: Run, number: int) -> Match:
    for match in matches(db, run, limit=1, start=number):
        if match.number == number:
            return match
    if run.remark_of:
        raise InputError(f"run {run.id} has no match {number}; earlier ones are in run {run.remark_of}")
    if number <= (run.planned_matches or 0):
        raise InputError(f"match {number} of run {run.id} has not been played yet")
    raise InputError(f"run {run.id} has no match {number}; it has {run.planned_matches or 0:,}")
