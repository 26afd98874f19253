"""Reads a league file. Every mistake names the file, the key and the fix."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct

from arena.entries.code import LONGEST_NAME, clean_name
from arena.entries.limits import Limits
from arena.errors import InputError, SettingError
from arena.game.presets import DEFAULT, PRESETS, rules_from
from arena.game.rules import RankBy
from arena.league.league import League
from arena.settings import check_settings, whole

USUAL_SEATS = 6
MOST_BYTES = 1_000_000
MOST_MATCHES_PER_BOT = 10_000_000

Text = Annotated[str, Meta(min_length=1, max_length=1000, pattern=r"\A[^\x00]*\Z")]
Patterns = Annotated[list[Text], Meta(description='a list of paths or globs, such as ["bots/*.py"]')]
Size = Annotated[int, whole(2, 8)]
Precision = Annotated[float, Meta(gt=0, le=1e12)]
Minutes = Annotated[float, Meta(gt=0, le=100_000)]
Sizes = Annotated[list[Size], Meta(min_length=1)]


class _Keys(Struct):
    name: Annotated[str, Meta(max_length=LONGEST_NAME, description="text of at most 100 characters")] = ""
    bots: Patterns = []
    house: Patterns = []
    submissions: Annotated[bool, Meta(description="true or false")] = False
    assignment: Annotated[str | int, Meta(description='a name, such as "week2"')] = ""
    seats: Annotated[Size | Sizes | None, Meta(description="2 to 8, or a list such as [2, 4, 8]")] = None
    matches_per_bot: Annotated[int, whole(1, MOST_MATCHES_PER_BOT)] = 20_000
    precision: Annotated[Precision | None, Meta(description="a number above 0, such as 0.1")] = None
    minutes: Annotated[Minutes | None, Meta(description="a number above 0, up to 100,000")] = None
    correct_luck: Annotated[bool, Meta(description="true or false")] = True
    deadline: Annotated[datetime | None, Meta(description="a date and time such as 2027-03-01T17:00:00")] = (
        None
    )
    rank_by: Annotated[RankBy, Meta(description='"wins" or "chips"')] = "wins"
    seed: Annotated[Text | int | None, Meta(description="some text or a whole number")] = None
    rules: Annotated[dict[str, Any], Meta(description="a table that starts with the line [rules]")] = {}
    limits: Annotated[dict[str, Any], Meta(description="a table that starts with the line [limits]")] = {}


# Where each key belongs, for one that was typed in the wrong place.
_SECTIONS = {
    **{key: "rules" for kind in PRESETS.values() for key in ("preset", *kind.__struct_fields__)},
    **dict.fromkeys(Limits.__struct_fields__, "limits"),
    **dict.fromkeys(_Keys.__struct_fields__, ""),
}


class LeagueFile(NamedTuple):
    path: Path
    league: League
    given: set[str]  # the keys that it sets
    seed: str | None
    bots: list[str]
    house: list[str]
    submissions: bool
    assignment: str  # empty for work that was given none
    deadline: datetime | None


@contextmanager
def mistakes_in(path: Path, section: str = "") -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        home = _SECTIONS.get(error.key, section)
        problem = error.problem
        if home != section:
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
        keys = check_settings(_Keys, written)
    with mistakes_in(path, "rules"):
        rules = rules_from(keys.rules)
    with mistakes_in(path, "limits"):
        limits = check_settings(Limits, keys.limits)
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

    open_ended = (keys.precision or keys.minutes) and "matches_per_bot" not in written
    league = League(
        name=clean_name(keys.name) or clean_name(path.stem),
        seats=tuple(sorted(sizes)),
        matches_per_bot=MOST_MATCHES_PER_BOT if open_ended else keys.matches_per_bot,
        rank_by=keys.rank_by,
        gauntlet=bool(keys.house),
        rules=rules,
        limits=limits,
        precision=keys.precision,
        minutes=keys.minutes,
        correct_luck=keys.correct_luck,
    )
    return LeagueFile(
        path=path,
        league=league,
        given=set(written),
        seed=None if keys.seed is None else str(keys.seed),
        bots=keys.bots,
        house=keys.house,
        submissions=keys.submissions or ("assignment" in written and "submissions" not in written),
        assignment=clean_name(str(keys.assignment)),
        deadline=keys.deadline and (keys.deadline if keys.deadline.tzinfo else keys.deadline.astimezone()),
    )


def usual_league() -> League:
    """For commands that borrow a league's rules, limits and table sizes, when they are given none."""
    usual = _Keys()
    return League(
        name="",
        seats=(USUAL_SEATS,),
        matches_per_bot=usual.matches_per_bot,
        rank_by=usual.rank_by,
        gauntlet=False,
        rules=rules_from(DEFAULT),
        limits=Limits(),
    )


def _parse(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path}: is over {MOST_BYTES:,} bytes, too large for a league file")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None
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
