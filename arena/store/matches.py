"""Stored matches, played again from their moves and the seed."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing
from hashlib import sha256
from itertools import chain, groupby, islice
from typing import NamedTuple

import msgspec
import numpy as np
from sqlite_utils import Database

from arena.errors import ArenaError, InputError
from arena.game.codes import Ints
from arena.game.replay import ReplayedTurn, replay, turns_by_table
from arena.game.tables import Tables
from arena.league.league import Role
from arena.scoring.voids import Pair
from arena.scoring.win_model import Reals, win_chances
from arena.store.blocks import whole_blocks
from arena.store.database import one
from arena.store.entries import StoredEntry, entries, find_entry
from arena.store.runs import Run
from arena.store.stages import voids

HANDS_AT_ONCE = 20_000
MOST_VOID = 10_000  # that are passed over in looking for one that counts


class Match(NamedTuple):
    number: int
    deal: int
    bots: list[str]
    scores: list[int]
    turns: list[ReplayedTurn]
    void: bool
    chances: Reals  # [turn, seat]: of winning, after each


class Replayed(NamedTuple):
    """Matches at one table size. Each sequence is by table."""

    numbers: Sequence[int]
    deals: Sequence[int]
    bots: list[list[str]]
    scores: Sequence[list[int]]
    void: list[bool]
    tables: Tables


def matches(
    db: Database, run: Run, bot: int | None = None, limit: int = -1, start: int = 1
) -> Iterator[Match]:
    for numbers, deals, bots, scores, void, tables in replayed(db, run, bot, limit, start):
        chances = win_chances(tables).transpose(2, 0, 1)
        yield from map(Match, numbers, deals, bots, scores, turns_by_table(tables), void, chances)


def replayed(
    db: Database, run: Run, bot: int | None = None, limit: int = -1, start: int = 1
) -> Iterator[Replayed]:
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
            (number, deal, msgspec.json.decode(bots), msgspec.json.decode(scores), moves)
            for number, deal, bots, scores, moves in some
        )
        for (seats, seed), group in groupby(parsed, lambda row: kind_of(row[2])):
            numbers, deals, lineups, scores, moves = zip(*group)
            tables = replay(rules, seed, seats, deals, list(moves))
            if tables.scores.T.tolist() != list(scores):
                raise ArenaError(f"run {run.id} has matches that do not replay to their stored scores")
            names = [[field[bot].name for bot in lineup] for lineup in lineups]
            lost = void.among(seats, np.array(lineups).T).tolist()
            yield Replayed(numbers, deals, names, scores, lost, tables)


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


def matches_of_pairs(
    db: Database, run: Run, seats: int, pairs: Sequence[Pair], most: int
) -> tuple[Tables, Ints]:
    """For each pair, up to `most` deals that the first played with the second, and as many without.

    Gives their matches, played again, and the bots [seat, table].
    """
    void = voids(db, run)
    wanted = {(pair, together): most for pair in pairs for together in (True, False)}
    numbers: list[int] = []
    for block, bots in whole_blocks(db, run, seats):
        counts = ~void.among(seats, bots)
        chosen = np.zeros_like(counts)
        at_deal = {bot: (bots == bot).any(axis=0) for bot in set(chain(*pairs))}
        for ((first, second), together), left in wanted.items():
            fits = np.flatnonzero(counts & at_deal[first] & (at_deal[second] == together))[:left]
            chosen[fits] = True
            wanted[(first, second), together] -= len(fits)
        numbers += (
            (block.first_match + seats * np.flatnonzero(chosen)[:, None] + range(seats)).ravel().tolist()
        )
        if not any(wanted.values()):
            break
    query = (
        "select deal, bots, moves from matches where run = ? and match in (select value from json_each(?))"
    )
    deals, lineups, moves = zip(*db.execute(query, [run.id, json.dumps(numbers)]))
    seated = np.array(msgspec.json.decode(f"[{','.join(lineups)}]")).T
    return replay(run.league.rules, run.seed, seats, deals, list(moves)), seated


def stored_matches(db: Database, run: Run, numbers: range) -> list[tuple[int, str, str, bytes]]:
    """Each one's number, its bots and scores as JSON, and its moves."""
    query = """select match, bots, scores, moves from matches
        where run = ? and match between ? and ? and (match - ?) % ? = 0 order by match"""
    return db.execute(query, [run.id, numbers[0], numbers[-1], numbers[0], numbers.step]).fetchall()


def hash_of_moves(db: Database, run: Run, numbers: range) -> bytes | None:
    """None unless there are some, and all have been played."""
    query = "select moves from matches where run = ? and match >= ? and match < ? order by match"
    moves = [each for [each] in db.execute(query, [run.id, numbers.start, numbers.stop])]
    return sha256(b"".join(moves)).digest() if moves and len(moves) == len(numbers) else None
