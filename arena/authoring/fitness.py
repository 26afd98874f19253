"""Figures for a bot that a league would not rank would mislead, so none are given."""

from collections.abc import Sequence

from arena.entries.code import BotCode
from arena.entries.faults import BotStats
from arena.entries.limits import AT_ENTRY, Limits
from arena.errors import ArenaError, Tell
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.league.trial import TrialResult, entry_trials, hold_trials
from arena.sandbox.settings import PlaySettings
from arena.workers.jobs import Workers

SEE_CHECK = "; `arena check` shows more"


class Unfit(ArenaError):
    """A bot fails too often for figures about it to mean anything."""


def tried(
    bots: Sequence[BotCode], settings: PlaySettings, sizes: Sequence[int], workers: Workers
) -> list[TrialResult]:
    """As a league would try them."""
    trials = (entry_trials(code, settings._replace(margin=AT_ENTRY), sizes) for code in bots)
    results = dict(hold_trials(workers, enumerate(trials)))
    return [results[number] for number in range(len(bots))]


def measured(bots: Sequence[BotCode], league: League, trusted: bool, workers: Workers) -> list[ResourceUse]:
    found = tried(bots, league.play_settings(trusted), league.seats, workers)
    for code, result in zip(bots, found):
        require_fit(code.name, result.stats, league.limits)
    return [result.resource_use for result in found]


def require_fit(name: str, stats: BotStats, limits: Limits) -> None:
    if reason := stats.objection(limits):
        raise Unfit(f"{name} cannot be judged: {reason}{SEE_CHECK}")


def mention_faults(name: str, stats: BotStats, tell: Tell) -> None:
    if stats.faults:
        tell(f"{name} faulted in {stats.faults:,} of {stats.decisions:,} decisions.")
