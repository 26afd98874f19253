"""Finds and reads the bots that a league file names."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.entries.faults import Failure, Objection
from arena.entries.file_types import why_no_code
from arena.entries.members import MB
from arena.errors import SettingError, Tell
from arena.league.bot_paths import KINDS, is_no_hand_in, looks_like_bot, read_bots, root_of
from arena.league.file import LeagueFile, mistakes_in
from arena.league.league import MOST_MATCHES, Entry

MOST_IN_LEAGUE = 1000
MOST_IN_GAUNTLET = 4000
MOST_HOUSE = 100
MOST_CODE = 500 * MB

SUBMITTED = "a submission"  # in place of a path


def gather(
    file: LeagueFile, submitted: Iterable[Entry], secrets: list[Path], tell: Tell, whole: bool = True
) -> list[Entry]:
    """In order of name, so paths and the order of patterns change nothing. If `whole`, enough to play."""
    with mistakes_in(file.path):
        house = find_paths(file, "house", MOST_HOUSE, secrets, tell)
        paths = house + find_paths(file, "bots", _most(file), secrets, tell)

        def candidates() -> Iterator[tuple[Entry, str]]:
            for place, read in enumerate(read_bots(paths, [file.path, *secrets])):
                in_house = place < len(house)
                if read.advice:
                    tell(f"{read.origin}: {read.advice}.")
                if in_house and read.problem:
                    raise SettingError("house", f"{read.origin} cannot play: {read.problem}")
                origin = f"the house bot {read.origin}" if in_house else str(read.origin)
                objection = Objection(Failure.FILES, read.problem) if read.problem else None
                yield Entry(read.name, read.code, in_house, objection), origin
            for entry in submitted:
                yield entry, SUBMITTED

        field = _one_of_each_name(candidates())
        if whole:
            _check_size(file, sum(not entry.house for entry in field))
    return sorted(field, key=lambda entry: entry.name)


def _most(file: LeagueFile) -> int:
    return MOST_IN_GAUNTLET if file.league.gauntlet else MOST_IN_LEAGUE


def find_paths(file: LeagueFile, key: str, most: int, secrets: list[Path], tell: Tell) -> list[Path]:
    base = file.path.parent
    found = dict[Path, Path]()
    ours = {Path(os.path.abspath(path)) for path in (file.path, *secrets)}
    for written in getattr(file.keys, key):
        pattern = os.path.expanduser(written)
        if os.path.lexists(base / pattern):
            paths = [base / pattern]
            if not looks_like_bot(paths[0]):
                raise SettingError(
                    key, f"{written!r}: {why_no_code(paths) or f'it is not {KINDS}; remove it'}"
                )
        elif glob.escape(pattern) == pattern:
            raise SettingError(
                key, f"there is no file {base / pattern}; paths start from the league file's folder"
            )
        else:
            matches = sorted(
                map(Path, glob.glob(_with_real_names(pattern, base), root_dir=base, recursive=True))
            )
            visible = [base / match for match in matches if not is_no_hand_in(base / match)]
            paths = [path for path in visible if looks_like_bot(path)]
            for path in visible:
                if not looks_like_bot(path) and root_of(path) not in ours:
                    tell(f"Passed over {path}: it is not {KINDS}.")
            if not paths:
                raise SettingError(
                    key, f"{written!r} matches no bot; paths start from the league file's folder"
                )
        for path in paths:
            found.setdefault(root_of(path), path)
        if len(found) > most:
            raise SettingError(key, f"names over {most:,} bots; split them among several leagues")
    return list(found.values())


def _with_real_names(pattern: str, base: Path) -> str:
    """A folder that is really called `class [2026]` is meant as it is written."""
    folder = next(
        parent for parent in Path(pattern).parents if (base / parent).is_dir() or parent == parent.parent
    )
    return os.path.join(
        glob.escape(str(folder)) if folder.parts else "", Path(pattern).relative_to(folder)
    ) + ("/" if pattern.endswith("/") else "")


def _one_of_each_name(candidates: Iterable[tuple[Entry, str]]) -> list[Entry]:
    field: dict[str, tuple[Entry, str]] = {}
    size = 0
    for entry, origin in candidates:
        first, first_origin = field.setdefault(entry.name, (entry, origin))
        submitted = origin is SUBMITTED
        if submitted and first.code == entry.code and not first.house:
            field[entry.name] = entry, origin
        elif first is not entry:
            fix = f"rename the file, or `arena withdraw {entry.name}`" if submitted else "rename one"
            raise SettingError("bots", f"two bots are named {entry.name}: {first_origin} and {origin}; {fix}")
        size += entry.code.size if entry.code else 0
        if size > MOST_CODE:
            raise SettingError(
                "bots", f"together are over {MOST_CODE // MB} MB; split them among several leagues"
            )
    return [entry for entry, _ in field.values()]


def _check_size(file: LeagueFile, entrants: int) -> None:
    league = file.league
    most = _most(file)
    least = 1 if league.gauntlet else 2
    if entrants < least:
        fix = 'add some, as in bots = ["bots/*.py"], or `arena submit` them and set submissions = true'
        raise SettingError("bots", f"the league needs at least {least} and has {entrants}; {fix}")
    if entrants > most:
        raise SettingError("bots", f"with the submissions there are over {most:,}; withdraw some")
    if "seats" in file.given and not league.gauntlet and max(league.seats) > entrants:
        problem = f"{max(league.seats)} is more than the {entrants} bots"
        raise SettingError("seats", f"{problem}; lower it to {entrants}, or add bots")
    tables = sum(entrants if league.gauntlet else entrants / seats for seats in league.seats)
    if tables * league.matches_per_bot > MOST_MATCHES and not (league.precision or league.minutes):
        raise SettingError("matches_per_bot", f"makes over {MOST_MATCHES:,} matches in all; lower it")


def playoff_house_of(file: LeagueFile, secrets: list[Path], tell: Tell) -> list[BotCode]:
    if not file.league.places:
        return []
    found = gather(file.with_keys(bots=[], house=file.playoff.house), [], secrets, tell, whole=False)
    return [entry.code for entry in found if entry.code] or bundled_bots()
