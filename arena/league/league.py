"""A league's settings and its field, as a run keeps them."""

from typing import Any, NamedTuple, Self

from msgspec import structs

from arena.entries.code import BotCode
from arena.entries.limits import IN_PLAY, Limits, Margin
from arena.game.presets import rules_from
from arena.game.rules import RankBy, Rules
from arena.sandbox.settings import PlaySettings
from arena.scoring.measures import MEASURES, Measure
from arena.settings import check_settings

MOST_MATCHES = 200_000_000


class Entry(NamedTuple):
    """One bot of the field. Without `code` it is not entered, for `reason`."""

    name: str
    code: BotCode | None
    house: bool = False
    reason: str | None = None


class League(NamedTuple):
    name: str
    seats: tuple[int, ...]
    matches_per_bot: int
    rank_by: RankBy
    gauntlet: bool
    rules: Rules
    limits: Limits
    precision: float | None = None
    minutes: float | None = None
    correct_luck: bool = False  # as in format 1; a league file's default is True

    @property
    def measure(self) -> Measure:
        return MEASURES[self.rank_by]

    def play_settings(self, trusted: bool, margin: Margin = IN_PLAY) -> PlaySettings:
        return PlaySettings(self.rules, self.limits, trusted, margin, self.rank_by)

    def settings(self) -> dict[str, Any]:
        return self._asdict() | {"rules": self.rules.settings(), "limits": structs.asdict(self.limits)}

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
        return self._replace(seats=tuple(sorted({min(seats, entrants) for seats in self.seats})))
