"""What a seal promises, beside its secret."""

import json
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from arena.entries.code import BotCode
from arena.league.league import Entry, League
from arena.scoring.standings import CannotWin

Hashes = list[Annotated[str, Meta(pattern=r"\A([0-9a-f]{64}|none)\Z")]]  # of bots, sorted


class Terms(Struct, frozen=True, forbid_unknown_fields=True):
    settings: dict[str, Any]  # the league's, without its name, which is only a label
    house: Hashes
    playoff_house: Hashes
    hosts_bots: Hashes | None  # None unless it is for a contest's final

    @property
    def league(self) -> League:
        return League.from_settings(self.settings)

    @property
    def text(self) -> str:
        """The one spelling that is hashed."""
        return json.dumps(msgspec.to_builtins(self), sort_keys=True)

    def changes(self, now: "Terms") -> list[str]:
        """Each by its key in the league file."""
        was, new = (dict(_by_key(terms.league.settings())) for terms in (self, now))
        changed = [
            f"{key} was {_shown(was.get(key))}, and is {_shown(new.get(key))}"
            for key in was | new
            if was.get(key) != new.get(key)
        ]
        bots = {
            "house": (self.house, now.house),
            "playoff.house": (self.playoff_house, now.playoff_house),
            "bots": (self.hosts_bots, now.hosts_bots),
        }
        if not (self.league.places and now.league.places):
            del bots["playoff.house"]  # one of the two has no play-off
        return changed + [f"{key} has other bots" for key, (old, latest) in bots.items() if old != latest]


def terms_of(league: League, field: Sequence[Entry], playoff_house: Sequence[BotCode], final: bool) -> Terms:
    def hashes(chosen: Iterator[Entry]) -> list[str]:
        return sorted(entry.code.sha256 if entry.code else "none" for entry in chosen)

    return Terms(
        settings=json.loads(json.dumps(league.changed(name="", fixed_stages=True).settings())),
        house=hashes(entry for entry in field if entry.house),
        playoff_house=sorted(code.sha256 for code in playoff_house if league.places),
        hosts_bots=hashes(entry for entry in field if entry.cannot_win == CannotWin.HOSTS) if final else None,
    )


def _by_key(settings: dict[str, Any]) -> Iterator[tuple[str, object]]:
    in_the_file = {"places": "playoff.places", "playoff_minutes": "playoff.minutes"}
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", its) for inner, its in value.items())
        elif key != "gauntlet":  # which `house` says
            yield in_the_file.get(key, key), value


def _shown(value: object) -> str:
    return "not set" if value is None else json.dumps(value).removesuffix(".0")
