"""A league's settings and its field, as a run keeps them."""

from enum import StrEnum
from typing import Any, NamedTuple, Self

from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.faults import Objection
from arena.entries.limits import IN_PLAY, Limits, Margin
from arena.game.presets import rules_from
from arena.game.rules import Rules
from arena.league.keys import RunKeys
from arena.sandbox.settings import PlaySettings
from arena.scoring.measures import MEASURES, Measure
from arena.scoring.standings import CannotWin
from arena.settings import check_settings

MOST_MATCHES = 200_000_000


class Role(StrEnum):
    """What a run is for."""

    LEAGUE = "league"
    PRACTICE = "practice"
    FINAL = "final"
    PLAYOFF = "playoff"
    REMARK = "remark"


CONTEST_ROLES = (Role.PRACTICE, Role.FINAL)


class Entry(NamedTuple):
    """One bot of the field. With an `objection` it is not entered."""

    name: str
    code: BotCode | None
    house: bool = False
    objection: Objection | None = None
    entrant: int | None = None
    submission: int | None = None  # None for a file that the league names
    team: str | None = None  # bots of one team are seated apart
    cannot_win: CannotWin | None = None


class League(RunKeys, frozen=True, kw_only=True):
    seats: tuple[int, ...]
    gauntlet: bool
    rules: Rules
    limits: Limits
    places: int = 0  # that a play-off settles: this run, or else one that follows it
    playoff_minutes: float = 5
    void_deals: bool = True  # whether a disqualified or feeding bot's deals are void, and are made up
    fixed_stages: bool = False  # whether no clock or trial has a say in their deals; see ladder.py

    @property
    def measure(self) -> Measure:
        return MEASURES[self.rank_by]

    def play_settings(self, trusted: bool, margin: Margin = IN_PLAY) -> PlaySettings:
        return PlaySettings(self.rules, self.limits, trusted, margin, self.rank_by)

    def settings(self) -> dict[str, Any]:
        return structs.asdict(self) | {"rules": self.rules.settings(), "limits": structs.asdict(self.limits)}

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        typed: dict[str, Any] = {
            "seats": tuple(settings["seats"]),
            "rules": rules_from(settings["rules"]),
            "limits": check_settings(Limits, settings["limits"]),
        }
        return cls(**settings | typed)

    def for_field_of(self, entrants: int) -> Self:
        """With no table larger than the field can fill."""
        if self.gauntlet:
            return self
        return self.changed(seats=tuple(sorted({min(seats, entrants) for seats in self.seats})))
