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
from arena.entries.finding import MOST_PACKED
from arena.entries.limits import Limits
from arena.entries.members import MB
from arena.errors import InputError, SettingError
from arena.game.presets import DEFAULT, PRESETS, rules_from
from arena.game.rules import RankBy
from arena.league.league import League
from arena.settings import check_settings, number, whole
from arena.text_files import read_text

USUAL_SEATS = 6
USUAL_PLACES = 3
MOST_UPLOADS_A_DAY = 300
MOST_BYTES = 1_000_000
MOST_MATCHES_PER_BOT = 10_000_000

Text = Annotated[str, Meta(min_length=1, max_length=1000, pattern=r"\A[^\x00]*\Z")]
Patterns = Annotated[list[Text], Meta(description='a list of paths or globs, such as ["bots/*.py"]')]
Size = Annotated[int, whole(2, 8)]
Precision = Annotated[float, Meta(gt=0, le=1e12)]
Minutes = Annotated[float, Meta(gt=0, le=100_000)]
Sizes = Annotated[list[Size], Meta(min_length=1)]


class _Playoff(Struct):
    places: Annotated[int, whole(0, 100)] = USUAL_PLACES
    house: Patterns = []
    minutes: Annotated[Minutes, Meta(description="a number above 0, up to 100,000")] = 5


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
    freeze: Annotated[datetime | None, Meta(description="a date and time such as 2027-03-01T16:30:00")] = None
    about: Annotated[Text | None, Meta(description='a Markdown file, such as "event.md"')] = None
    uploads_per_day: Annotated[int, whole(1, MOST_UPLOADS_A_DAY)] = MOST_UPLOADS_A_DAY
    upload_mb: Annotated[float, number(0.01, MOST_PACKED // MB)] = MOST_PACKED // MB
    rank_by: Annotated[RankBy, Meta(description='"wins" or "chips"')] = "wins"
    seed: Annotated[Text | int | None, Meta(description="some text or a whole number")] = None
    rules: Annotated[dict[str, Any], Meta(description="a table that starts with the line [rules]")] = {}
    limits: Annotated[dict[str, Any], Meta(description="a table that starts with the line [limits]")] = {}
    playoff: Annotated[dict[str, Any], Meta(description="a table that starts with the line [playoff]")] = {}


# Where each key belongs, for one that was typed in the wrong place.
_SECTIONS = {
    **{key: "rules" for kind in PRESETS.values() for key in ("preset", *kind.__struct_fields__)},
    **dict.fromkeys(Limits.__struct_fields__, "limits"),
    "places": "playoff",
    **dict.fromkeys(_Keys.__struct_fields__, ""),
}


class LeagueFile(NamedTuple):
    path: Path
    league: League
    given: set[str]  # the keys that it sets
    seed: str | None
    bots: list[str]
    house: list[str]
    playoff_house: list[str]
    submissions: bool
    assignment: str  # empty for work that was given none
    deadline: datetime | None
    freeze: datetime | None
    about: Path | None
    uploads_per_day: int
    upload_mb: float


@contextmanager
def mistakes_in(path: Path, section: str = "") -> Iterator[None]:
    try:
        yield
    except SettingError as error:
        home = _SECTIONS.get(error.key, section)
        problem = error.problem
        if home != section and not (section == "playoff" and error.key in _Playoff.__struct_fields__):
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
    with mistakes_in(path, "playoff"):
        playoff = check_settings(_Playoff, keys.playoff)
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
        places=playoff.places if "playoff" in written else 0,
        playoff_minutes=playoff.minutes,
    )
    return LeagueFile(
        path=path,
        league=league,
        given=set(written),
        seed=None if keys.seed is None else str(keys.seed),
        bots=keys.bots,
        house=keys.house,
        playoff_house=playoff.house,
        submissions=keys.submissions or ("assignment" in written and "submissions" not in written),
        assignment=clean_name(str(keys.assignment)),
        deadline=_with_zone(keys.deadline),
        freeze=_with_zone(keys.freeze),
        about=path.parent / keys.about if keys.about else None,
        uploads_per_day=keys.uploads_per_day,
        upload_mb=keys.upload_mb,
    )


def _with_zone(time: datetime | None) -> datetime | None:
    """Without an offset it is in this machine's time."""
    return time and (time if time.tzinfo else time.astimezone())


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
