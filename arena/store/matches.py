"""Stored matches, played again from their moves and the seed."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.game.replay import ReplayedTurn, replay, turns_by_table
from arena.league.league import Role
from arena.scoring.win_model import Reals, win_chances
from arena.store.database import one
from arena.store.entries import StoredEntry, entries, find_entry
from arena.store.runs import Run
from arena.store.stages import voids

HANDS_AT_ONCE = 10_000
MOST_VOID = 10_000  # that are passed over in looking for one that counts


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
    """The run's own, or all that are behind one bot's score, even if that was carried over."""
    run.require_matches()
    field = entries(db, run)
    carried_seeds = {entry.bot: entry.seed for entry in field if entry.seed}
    void = voids(db, run)
    rows = db.execute(
        """select match, deal, bots, scores, moves from matches
        where run = :run and match >= :start and (:bot is null or :bot in (select value from json_each(bots)))
        order by match limit :limit""",
        {
            "run": (bot is not None and field[bot].played_in) or run.id,
            "start": start,
            "bot": bot,
            "limit": limit,
        },
    )

    def kind_of(lineup: list[int]) -> tuple[int, str]:
        return len(lineup), next((carried_seeds[bot] for bot in lineup if bot in carried_seeds), run.seed)

    rules = run.league.rules
    while some := rows.fetchmany(HANDS_AT_ONCE // rules.turns(max(run.league.seats)) + 1):
        parsed = (
            (number, deal, json.loads(bots), json.loads(scores), moves)
            for number, deal, bots, scores, moves in some
        )
        for (seats, seed), group in groupby(parsed, lambda row: kind_of(row[2])):
            numbers, deals, lineups, scores, moves = zip(*group)
            tables = replay(rules, seed, seats, deals, list(moves))
            if tables.scores.T.tolist() != list(scores):
                raise ArenaError(f"run {run.id} has matches that do not replay to their stored scores")
            names = ([field[bot].name for bot in lineup] for lineup in lineups)
            lost = void.among(seats, np.array(lineups).T).tolist()
            chances = win_chances(tables).transpose(2, 0, 1)
            yield from map(Match, numbers, deals, names, scores, turns_by_table(tables), lost, chances)


def find_match(db: Database, run: Run, number: int) -> Match:
    carried = """select entries.bot from entries join matches on matches.run = played_in and match = ?
        where entries.run = ? and entries.bot in (select value from json_each(bots))"""
    for match in matches(db, run, one(db, carried, [number, run.id]), limit=1, start=number):
        if match.number == number:
            return match
    if run.role == Role.REMARK:
        raise InputError(
            f"run {run.id} has no match {number}; those of work that it replaced are in run {run.parent}"
        )
    if number <= (run.planned_matches or 0):
        raise InputError(f"match {number} of run {run.id} has not been played yet")
    raise InputError(f"run {run.id} has no match {number}; it has {run.planned_matches or 0:,}")


def chosen_match(db: Database, run: Run, number: int | None, name: str | None, worst: bool) -> Match:
    """By its number, or else a bot's first or worst. One that counts is taken before one that is void."""
    if worst and (number or not name):
        raise InputError("--worst goes with --bot, and with no match's number")
    if name is None:
        if number is None:
            raise InputError("give a match's number, or --bot NAME")
        return find_match(db, run, number)
    entry = find_entry(db, run, name)
    match = find_match(db, run, number or _first_of(db, run, entry, worst))
    if entry.name not in match.bots:
        raise InputError(f"{entry.name} did not play in match {match.number}; leave the number out")
    return match


def _first_of(db: Database, run: Run, entry: StoredEntry, by_score: bool) -> int:
    run.require_matches()
    order = "json_extract(scores, '$[' || seat.key || ']'), match" if by_score else "match"
    query = (
        f"select match, bots from matches, json_each(bots) as seat where run = ? and value = ? order by "
        f"{order}"
    )
    void = voids(db, run)
    first = None
    with closing(db.execute(query, [entry.played_in or run.id, entry.bot])) as rows:
        for number, bots in islice(rows, MOST_VOID):
            first = first or number
            lineup = np.array(json.loads(bots))
            if not void.among(len(lineup), lineup[:, None])[0]:
                return int(number)
    if first is None:
        raise InputError(f"{entry.name} has no matches in run {run.id}")
    return int(first)
