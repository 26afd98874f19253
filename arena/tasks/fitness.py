"""Figures for a bot that a league would not rank would mislead, so none are given."""

from collections.abc import Sequence

from arena.entries.code import BotCode
from arena.entries.faults import Conduct
from arena.entries.limits import AT_ENTRY, Limits
from arena.errors import Tell, Unfit
from arena.league.footprint import Footprint
from arena.league.trial import Findings, entry_trials, hold_trials
from arena.sandbox.terms import Terms
from arena.workers.jobs import Workers


def tried(bots: Sequence[BotCode], terms: Terms, sizes: Sequence[int], workers: Workers) -> list[Findings]:
    """As a league would try them."""
    numbered = [code._replace(name=str(number)) for number, code in enumerate(bots)]  # names may be alike
    trials = (entry_trials(code, terms._replace(leeway=AT_ENTRY), sizes) for code in numbered)
    return sorted(hold_trials(workers, trials), key=lambda each: int(each.name))


def measured(
    bots: Sequence[BotCode], terms: Terms, sizes: Sequence[int], workers: Workers
) -> list[Footprint]:
    found = tried(bots, terms, sizes, workers)
    for code, findings in zip(bots, found):
        require_fit(code.name, findings.conduct, terms.limits)
    return [each.footprint for each in found]


def require_fit(name: str, conduct: Conduct, limits: Limits) -> None:
    if reason := conduct.objection(limits):
        raise Unfit(f"{name} cannot be judged: {reason}; `arena check` shows more")


def mention_faults(name: str, conduct: Conduct, tell: Tell) -> None:
    if conduct.faults:
        tell(f"{name} faulted in {conduct.faults:,} of {conduct.decisions:,} decisions.")
