"""Takes hand-ins: tries each, and keeps those that could play in a league."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.code import BotCode, clean_name
from arena.entries.limits import STRICT, Limits
from arena.entries.reading import MB, Reading, is_no_hand_in, read_bots, root_of
from arena.errors import InputError, Tell
from arena.league.field import MOST_CODE, MOST_IN_GAUNTLET
from arena.league.file import league_or_usual
from arena.league.league import League
from arena.league.trial import Findings, Trial, entry_trials, hold_trials
from arena.store import submissions
from arena.workers.jobs import Workers


class Receipt(NamedTuple):
    name: str
    accepted: bool
    words: str


def trials_of(code: BotCode, league: League | None, trusted: bool) -> list[Trial]:
    """Without a league it must play at the usual table, and keep to the limits at any."""
    usual = league or league_or_usual(None)
    terms = usual.terms(trusted, STRICT)
    others = [] if league else [2, usual.rules.most_seats]
    return entry_trials(code, terms, usual.seats) + [
        Trial(code, terms, seats, limits_only=True) for seats in others
    ]


def read_hand_ins(paths: Sequence[Path], name: str | None, secrets: list[Path], tell: Tell) -> list[Reading]:
    if len(paths) > 1:  # as from `handins/*`
        for path in filter(is_no_hand_in, paths):
            tell(f"Passed over {path}.")
        paths = list({root_of(path): path for path in paths if not is_no_hand_in(path)}.values())
    if len(paths) > MOST_IN_GAUNTLET:
        raise InputError(f"that is over {MOST_IN_GAUNTLET:,} bots; submit fewer at once")
    if name is not None and (len(paths) > 1 or not clean_name(name)):
        raise InputError("--name takes a name that is not empty, for one bot at a time")
    readings, size = [], 0
    for read in read_bots(paths, secrets, tell):
        size += read.code.size if read.code else 0
        if size > MOST_CODE:
            raise InputError(f"together these are over {MOST_CODE // MB} MB; submit fewer at once")
        called = read.name if name is None else clean_name(name)
        readings.append(read._replace(name=called, code=read.code and read.code._replace(name=called)))
    return readings


def submit(
    db: Database, hand_ins: list[Reading], league: League | None, trusted: bool, workers: Workers
) -> Iterator[Receipt]:
    by_name = defaultdict(list)
    for read in hand_ins:
        by_name[read.name].append(read)

    new: dict[str, BotCode] = {}
    for name, [read, *namesakes] in by_name.items():
        if namesakes:
            paths = " and ".join(str(each.path) for each in by_name[name])
            yield Receipt(name, False, f"{paths} would share this name; submit each with a --name of its own")
        elif read.code is None:
            yield Receipt(name, False, f"{read.problem} [{read.path}]")
        elif version := submissions.version_of(db, read.code):
            yield Receipt(name, True, f"unchanged, still version {version}")
        else:
            new[name] = read.code

    for findings in hold_trials(workers, (trials_of(code, league, trusted) for code in new.values())):
        code = new[findings.name]
        if objection := _objection(findings, league.limits if league else Limits()):
            yield Receipt(code.name, False, f"{objection} [{by_name[code.name][0].path}]")
        else:
            files = f", {len(code.files)} files" * (len(code.files) > 1)
            yield Receipt(code.name, True, f"version {submissions.add(db, code)}{files}, {code.sha256[:12]}")


def _objection(findings: Findings, limits: Limits) -> str | None:
    conduct = findings.conduct
    reason = conduct.objection(limits, STRICT)
    if reason is None:
        return None
    example = conduct.fatal or next(iter(conduct.examples), None)
    last_line = example.detail.rpartition("\n")[2].strip()[:200] if example else ""
    return f"{reason} ({last_line})" if last_line else reason
