"""Checks a published file, by running it again in a database of its own. That runs nobody's code."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import isclose
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.entries.members import DAMAGE
from arena.errors import DiskFull, InputError
from arena.league.league import CONTEST_ROLES
from arena.running.finalists import finalists_of
from arena.running.proof import promises
from arena.running.proof.archive import check_files, check_signature, read_record
from arena.running.proof.record import DoesNotFollow, Record
from arena.running.proof.rerun import Progress, Rerun, rerun
from arena.running.referee import RunFailed
from arena.scoring.standings import CannotWin, as_records
from arena.store.database import back_up, for_writing, update
from arena.store.result import Result, ResultState, result_of
from arena.store.runs import Run
from arena.store.snapshot import marked_standings
from arena.workers.jobs import explaining_resource_errors, temporary_folder_is_full

TAKEN_ON_TRUST = ("faults", "reason")
NOT_IN_FORMAT_1 = ("place", "cannot_win")
# Settings and plans that make no sense can fail in any of these ways.
NONSENSE = (*DAMAGE, LookupError, TypeError, ArithmeticError, RecursionError, AttributeError, RunFailed)


class Verified(NamedTuple):
    db: Database  # that has its runs, for as long as `verified` lasts
    record: Record
    runs: list[Rerun]
    result: Result


@contextmanager
def verified(path: Path, seal: str | None, into: Path | None, progress: Progress) -> Iterator[Verified]:
    """The database becomes `into` if the block ends well."""
    if not path.is_file():
        raise InputError(
            f"{path} is a folder; give the zip itself" if path.is_dir() else f"there is no file {path}"
        )
    if into and os.path.lexists(into):
        raise InputError(f"{into} exists already; name a new file")
    with ExitStack() as stack:
        with _room_to_work():
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-")), "arena.db")
            with for_writing(scratch, create=True) as db:
                db.execute("pragma synchronous = off")
                yield _verify(db, path, seal, progress)
        if into:
            back_up(scratch, into)


@contextmanager
def _room_to_work() -> Iterator[None]:
    """A full temporary folder says nothing about the file."""
    try:
        with explaining_resource_errors():
            yield
    except DiskFull:
        raise temporary_folder_is_full() from None


def _verify(db: Database, path: Path, seal: str | None, progress: Progress) -> Verified:
    try:
        with zipfile.ZipFile(path) as archive:
            record = read_record(archive, path)
            promises.check_seal(record, seal)
            for published in record.runs:
                promises.check_bots(published)
            league = promises.league_at_the_start(record)
            is_old = promises.is_from_before_seals(record)
            runs = [rerun(db, archive, record.runs[0], league, None, is_old, progress)]
            for published in record.runs[1:]:
                league = promises.playoff_as_promised(record)
                _check_finalists(db, runs[0].run, record, league.places)
                runs.append(rerun(db, archive, published, league, runs[0].run.id, False, progress))
            result = result_of(db, runs[0].run)
            if result.state is ResultState.AWAITS_PLAYOFF:
                raise DoesNotFollow("its settings call for a play-off, which it does not have")
            for each in runs:
                _check_standings(db, each, result, record)
            check_files(archive, record)
            check_signature(archive, record)
            return Verified(db, record, runs, result)
    except NONSENSE as error:
        raise DoesNotFollow(f"it is damaged, or is not from `arena publish` ({str(error)[:200]})") from None


def _check_finalists(db: Database, league: Run, record: Record, places: int) -> None:
    claimed = {bot.name: bot.sha256 for bot in record.runs[1].bots if not bot.house}
    while True:
        due = finalists_of(db, league, places, list(claimed))
        missing = [entry for entry in due if entry.name not in claimed]
        if not (missing and record.format == 1 and league.role in CONTEST_ROLES):
            break
        for entry in missing:  # that format does not say which bots are the host's
            update(db, "entries", {"run": league.id, "bot": entry.bot}, cannot_win=CannotWin.HOSTS)
    if missing:
        raise DoesNotFollow(f"the play-off leaves out {missing[0].name}, which the league makes a finalist")
    for name, _ in claimed.items() - {(entry.name, entry.sha256) for entry in due}:
        raise DoesNotFollow(f"the play-off has {name}, which is not one of the league's finalists")


def _check_standings(db: Database, rerun: Rerun, result: Result, record: Record) -> None:
    title, claims = rerun.published.title, rerun.published.standings
    unchecked = TAKEN_ON_TRUST + (NOT_IN_FORMAT_1 if record.format == 1 else ())
    found = as_records(marked_standings(db, rerun.run, result))
    if len(found) != len(claims):
        raise DoesNotFollow(f"the {title}'s standings do not list the bots of its field")
    for number, (row, claimed) in enumerate(zip(found, claims), 1):
        for key in row | claimed:
            if key not in unchecked and not _agree(row.get(key), claimed.get(key)):
                raise DoesNotFollow(
                    f"row {number} of the {title}'s standings has {key} {claimed.get(key)!r}, "
                    f"where its field and moves give {row.get(key)!r}"
                )


def _agree(found: object, claimed: object) -> bool:
    if isinstance(found, float) and isinstance(claimed, int | float):
        return isclose(found, claimed, rel_tol=1e-7, abs_tol=1e-9)
    return found == claimed
