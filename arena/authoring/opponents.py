"""Whom an author's bot is tried among."""

import random
from collections.abc import Sequence
from pathlib import Path

from arena.authoring.fitness import measured, tried
from arena.entries.bundled import bundled_bots, unedited_bots
from arena.entries.code import BotCode
from arena.errors import InputError, Tell
from arena.game.rules import RankBy
from arena.league.batch import Confined, InProcess, Player
from arena.league.field import gather
from arena.league.file import LeagueFile
from arena.league.in_process import Maker
from arena.league.league import League
from arena.running.run import field_of
from arena.scoring.measures import MEASURES
from arena.workers.jobs import Workers

MOST_OPPONENTS = 100


def league_bots(file: LeagueFile, database: Path | None, tell: Tell) -> list[BotCode] | None:
    """A gauntlet's house, or else the field. None if it is not to be had, as with only the league file."""
    if file.keys.house:
        file = file.with_keys(bots=[], submissions=False)
    try:
        field = (
            field_of(file, database, tell, whole=False)
            if database
            else gather(file, [], [], tell, whole=False)
        )
    except InputError as error:
        tell(f"The league's own bots cannot be used: {error}")
        return None
    return [entry.code for entry in field if entry.code] or None


def at_most(opponents: list[BotCode], seed: str) -> list[BotCode]:
    if len(opponents) <= MOST_OPPONENTS:
        return opponents
    return random.Random(seed).sample(opponents, MOST_OPPONENTS)


def fit_opponents(
    opponents: Sequence[BotCode], league: League, trusted: bool, workers: Workers, tell: Tell
) -> list[Player]:
    """Less those that the league would not enter. An unedited bundled bot needs no trial and no process."""
    bundled = bundled_bots()
    unedited = unedited_bots()
    in_order = sorted(opponents, key=lambda code: code not in bundled)  # the order decides who sits where
    strangers = {place: code for place, code in enumerate(in_order) if code not in unedited}
    results = tried(list(strangers.values()), league.play_settings(trusted), league.seats, workers)
    result_of = dict(zip(strangers, results))
    fit: list[Player] = []
    for place, code in enumerate(in_order):
        result = result_of.get(place)
        if result is None:
            fit.append(InProcess(code))
        elif reason := result.stats.objection(league.limits):
            tell(f"Left out {code.name}: {reason}.")
        else:
            fit.append(Confined(code, result.resource_use))
    if opponents and not fit:
        raise InputError("none of the league's other bots can play")
    return fit


def as_players(
    bots: Sequence[BotCode | Maker], league: League, trusted: bool, workers: Workers
) -> list[Player]:
    """Raises unless each can play. Classes and unedited bundled bots need no trial and no process."""
    unedited = unedited_bots()
    strangers = [bot for bot in bots if isinstance(bot, BotCode) and bot not in unedited]
    confined = map(Confined, strangers, measured(strangers, league, trusted, workers))
    return [next(confined) if bot in strangers else InProcess(bot) for bot in bots]


def with_changes(league: League, seats: int | None, rank_by: RankBy | None) -> League:
    changed = league.changed(
        seats=league.seats if seats is None else (seats,), rank_by=rank_by or league.rank_by
    )
    if not 2 <= max(changed.seats) <= league.rules.most_seats:
        raise InputError(
            f"a {league.rules.preset} table has at least 2 and at most {league.rules.most_seats} seats"
        )
    if changed.rank_by not in MEASURES:
        raise InputError(f"rank_by is {' or '.join(map(repr, MEASURES))}")
    return changed
