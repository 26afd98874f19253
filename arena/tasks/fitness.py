"""Figures for a bot that a league would not rank would mislead, so none are given."""

from arena.entries.faults import Conduct
from arena.errors import ArenaError, Tell


def require_fit(name: str, conduct: Conduct) -> None:
    if reason := conduct.objection():
        raise ArenaError(f"{name} cannot be judged: {reason}; `arena check` shows more")


def mention_faults(name: str, conduct: Conduct, tell: Tell) -> None:
    if conduct.faults:
        tell(f"{name} faulted in {conduct.faults:,} of {conduct.decisions:,} decisions.")
