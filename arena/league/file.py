"""Reads a league file. Every mistake names the file, the key and the fix."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, Self

from msgspec import structs

from arena.entries.code import clean_name
from arena.entries.limits import Limits
from arena.errors import InputError, SettingError
from arena.game.presets import DEFAULT, PRESETS, rules_from
from arena.league.keys import MOST_MATCHES_PER_BOT, USUAL_SEATS, FileKeys, PlayoffKeys, RunKeys
from arena.league.league import League
from arena.settings import check_settings
from arena.text_files import read_text

MOST_BYTES = 1_000_000


# Where each key belongs, for one that was typed in the wrong place.
_SECTIONS = {
    **{key: "rules" for kind in PRESETS.values() for key in ("preset", *kind.__struct_fields__)},
    **dict.fromkeys(Limits.__struct_fields__, "limits"),
    "places": "playoff",
    **dict.fromkeys(FileKeys.__struct_fields__, ""),
}


class LeagueFile(NamedTuple):
    path: Path
    league: League
    keys: FileKeys
    playoff: PlayoffKeys
    given: set[str]  # the keys that it sets

    @property
    def assignment(self) -> str:
        """Empty for work that was given none."""
        return clean_name(str(self.keys.assignment))

    @property
    def seed(self) -> str | None:
        return None if self.keys.seed is None else str(self.keys.seed)

    def with_keys(self, **changes: object) -> Self:
        return self._replace(keys=self.keys.changed(**changes))


@contextmanager
def mistakes_in(path: Path, section: str = "") -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        home = _SECTIONS.get(error.key, section)
        problem = error.problem
        if home != section and not (section == "playoff" and error.key in PlayoffKeys.__struct_fields__):
            problem = (
                f"belongs under [{home}]" if home else f"belongs at the top of the file, above [{section}]"
            )
        raise InputError(f"{path}: {section}{'.' if section else ''}{error.key}: {problem}") from None


def find_league_file(given: Path) -> Path | None:
    return next((path for path in (given, "tournaments" / given) if path.is_file()), None)


def read_league_file(given: Path) -> LeagueFile:
    path = find_league_file(given)
    if path is None:
        raise InputError(
            f"there is no league file {given}, here or in tournaments/; `arena init .` makes one"
        )
    written = _parse(path)
    if isinstance(written.get("rank_by"), str):
        written["rank_by"] = written["rank_by"].strip().lower()

    with mistakes_in(path):
        keys = check_settings(FileKeys, written)
    with mistakes_in(path, "rules"):
        rules = rules_from(keys.rules)
    with mistakes_in(path, "limits"):
        limits = check_settings(Limits, keys.limits)
    with mistakes_in(path, "playoff"):
        playoff = check_settings(PlayoffKeys, keys.playoff)
    with mistakes_in(path):
        sizes = keys.seats if isinstance(keys.seats, list) else [keys.seats or USUAL_SEATS]
        if max(sizes) > rules.most_seats:
            most = rules.most_seats
            raise SettingError(
                "seats", f"a {rules.preset} table has at most {most} seats; lower it to {most}"
            )
        if len(set(sizes)) < len(sizes):
            raise SettingError("seats", "names a size twice; remove one")
        if "house" in written and not keys.house:
            raise SettingError("house", "is empty; name the house bots of the gauntlet, or remove it")

    keys = _completed(keys, set(written), path)
    league = League(
        **{key: getattr(keys, key) for key in RunKeys.__struct_fields__},
        seats=tuple(sorted(sizes)),
        gauntlet=bool(keys.house),
        rules=rules,
        limits=limits,
        places=playoff.places if "playoff" in written else 0,
        playoff_minutes=playoff.minutes,
    )
    return LeagueFile(path, league, keys, playoff, set(written))


def _completed(keys: FileKeys, given: set[str], path: Path) -> FileKeys:
    """With the defaults that depend on other keys. A time without an offset is in this machine's zone."""
    keys = keys.changed(name=clean_name(keys.name) or clean_name(path.stem))
    if (keys.precision or keys.minutes) and "matches_per_bot" not in given:
        keys = keys.changed(matches_per_bot=MOST_MATCHES_PER_BOT)
    if "assignment" in given and "submissions" not in given:
        keys = keys.changed(submissions=True)
    for key, value in structs.asdict(keys).items():
        if isinstance(value, datetime) and not value.tzinfo:
            keys = keys.changed(**{key: value.astimezone()})
    return keys


def usual_league() -> League:
    """For commands that borrow a league's rules, limits and table sizes, when they are given none."""
    return League(seats=(USUAL_SEATS,), gauntlet=False, rules=rules_from(DEFAULT), limits=Limits())


def _parse(path: Path) -> dict[str, Any]:
    too_large = f"{MOST_BYTES:,} bytes, too large for a league file"
    text = read_text(path, MOST_BYTES, too_large, "save it as UTF-8")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        usual = 'each line is key = value, with text in straight "quotes" and / in paths'
        raise InputError(
            f"{path}: is not valid TOML: {error}; {_odd_character(text, error) or usual}"
        ) from None


def _odd_character(text: str, error: Exception) -> str | None:
    """Such as a web page or a word processor puts in, where it looks just like the right one."""
    for line, column in re.findall(r"line (\d+), column (\d+)", str(error)):
        found = text.split("\n")[int(line) - 1][int(column) - 1 :][:1]
        if found and unicodedata.category(found) in ("Zs", "Cf", "Pi", "Pf", "Pd") and not found.isascii():
            return f"that is a {unicodedata.name(found).lower()}; delete it, and type a plain one if need be"
    return None
