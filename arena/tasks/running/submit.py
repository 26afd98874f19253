"""Takes hand-ins: tries each, keeps those that could play in a league, and notes why the others could not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.people import Directory
from arena.entries.code import BotCode, clean_name
from arena.entries.limits import STRICT
from arena.entries.members import MB
from arena.entries.reading import Reading
from arena.errors import InputError, Tell
from arena.league.bot_paths import is_no_hand_in, read_bots, root_of
from arena.league.field import MOST_CODE, MOST_IN_GAUNTLET
from arena.league.file import league_or_usual
from arena.league.league import League
from arena.league.trial import Trial, entry_trials, hold_trials
from arena.store import people, submissions
from arena.store.database import now
from arena.tasks.marking.roster import alias_of
from arena.workers.jobs import Workers

WITHDRAWN = "it was withdrawn, and has not changed"
GARBLED = "; also, a file's name in the zip is garbled, so name its files in English letters and zip it again"


class Receipt(NamedTuple):
    read: Reading
    status: str  # accepted, unchanged, refused or withdrawn
    version: int | None  # that is now in play
    reason: str | None = None
    detail: str = ""  # the bot's own traceback

    @property
    def words(self) -> str:
        code, file = self.read.code, self.read.file
        if self.status == "accepted" and code:
            others = f" and {len(code.files) - 1} more" * (len(code.files) > 1)
            return f"version {self.version}, from {file}{others}, {code.sha256[:12]}"
        return self.reason or f"unchanged, still version {self.version}"


def trials_of(code: BotCode, league: League | None, trusted: bool) -> list[Trial]:
    """Without a league it must play at the usual table, and keep to the limits at any."""
    usual = league or league_or_usual(None)
    settings, others = usual.play_settings(trusted, STRICT), [] if league else [2, usual.rules.most_seats]
    return entry_trials(code, settings, usual.seats) + [
        Trial(code, settings, seats, limits_only=True) for seats in others
    ]


def read_hand_ins(paths: Sequence[Path], name: str | None, secrets: list[Path], tell: Tell) -> list[Reading]:
    if len(paths) > 1:  # as from `handins/*`
        for path in filter(is_no_hand_in, paths):
            tell(f"Passed over {path}.")
        paths = list({root_of(path): path for path in reversed(paths) if not is_no_hand_in(path)}.values())[
            ::-1
        ]
    if name is not None and (len(paths) > 1 or not clean_name(name)):
        raise InputError("--name takes a name that is not empty, for one bot at a time")
    readings = within_limits(len(paths), read_bots(paths, secrets))
    return [named(read, clean_name(name)) for read in readings] if name else readings


def named(read: Reading, name: str) -> Reading:
    return read._replace(name=name, code=read.code and read.code._replace(name=name))


def within_limits(count: int, readings: Iterable[Reading]) -> list[Reading]:
    if count > MOST_IN_GAUNTLET:
        raise InputError(f"that is over {MOST_IN_GAUNTLET:,} bots; take fewer at once")
    kept, size = [], 0
    for read in readings:
        size += read.code.size if read.code else 0
        if size > MOST_CODE:
            raise InputError(f"together these are over {MOST_CODE // MB} MB; take fewer at once")
        kept.append(read)
    return kept


def submit(
    db: Database, hand_ins: list[Reading], league: League | None, trusted: bool, workers: Workers, alone: bool
) -> Iterator[Receipt]:
    """One that is named after someone on the roster goes under their alias."""
    directory, by_name = Directory(people.people(db)), defaultdict(list)
    earlier = submissions.names(db)
    for read in hand_ins:
        alias = None if read.name in earlier else alias_of(directory, read.name)
        by_name[alias or read.name].append(named(read, alias or read.name))
    for shared in (each for each in by_name.values() if len(each) > 1):
        paths = " and ".join(each.origin for each in shared)
        yield Receipt(
            shared[0], "refused", None, f"{paths} would share this name; give each a --name of its own"
        )
    single = [read for read, *namesakes in by_name.values() if not namesakes]
    for verdict in verdicts(db, single, league, trusted, workers, alone):
        yield record(db, verdict)


def verdicts(
    db: Database, hand_ins: list[Reading], league: League | None, trusted: bool, workers: Workers, alone: bool
) -> Iterator[Receipt]:
    """Nothing is stored. A withdrawn bot comes back only if it has changed, or is handed in `alone`."""
    new = dict[str, Reading]()
    for read in hand_ins:
        latest = submissions.latest(db, read.name)
        if read.code is None:
            yield Receipt(read, "refused", None, read.problem)
        elif not latest or latest.sha256 != read.code.sha256 or (latest.withdrawn and alone):
            new[read.name] = read
        elif latest.withdrawn:
            yield Receipt(read, "withdrawn", None, f"{WITHDRAWN}; submit it alone to enter it")
        else:
            yield Receipt(read, "unchanged", latest.version)

    limits = (league or league_or_usual(None)).limits
    for result in hold_trials(
        workers, (trials_of(read.code, league, trusted) for read in new.values() if read.code)
    ):
        read, stats = new[result.name], result.stats
        if reason := stats.objection(limits, STRICT):
            example = stats.fatal or next(iter(stats.examples), None)
            detail = example.detail if example else ""
            last_line = detail.rpartition("\n")[2].strip()[:200]
            reason += f" ({last_line})" * bool(last_line) + GARBLED * read.garbled
            yield Receipt(read, "refused", None, reason, detail)
        else:
            yield Receipt(read, "accepted", None)


def record(db: Database, verdict: Receipt) -> Receipt:
    """Stores it, and fills in the version that is then in play."""
    read, status, _, reason, detail = verdict
    if status == "accepted" and read.code:
        return verdict._replace(version=submissions.add(db, read.code, read.file, read.late))
    if status == "unchanged":
        submissions.clear_refusal(db, read.name)
    if status == "refused":
        submissions.refuse(
            db, submissions.Refusal(read.name, now(), read.file, read.late, reason or "", detail)
        )
        latest = submissions.latest(db, read.name)
        if latest and not latest.withdrawn:
            still = f"{reason}; version {latest.version} is still in play"
            return verdict._replace(version=latest.version, reason=still)
    return verdict
