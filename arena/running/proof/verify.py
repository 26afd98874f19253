"""Checks a published file, by playing its moves into a database of its own. It runs nobody's code."""

import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from hashlib import file_digest
from itertools import chain, islice, zip_longest
from math import isclose
from pathlib import Path
from typing import IO

import msgspec
import numpy as np
from sqlite_utils import Database

from arena.entries.code import hash_of
from arena.entries.members import DAMAGE, MB
from arena.errors import ArenaError, InputError
from arena.game.dealing import SeededDeals
from arena.game.moves import Moves
from arena.game.replay import played_again
from arena.league.batch import SeatedBlock
from arena.league.league import Entry, League, Role
from arena.league.seeds import commitment, hash_in_field, sealed_seed
from arena.running.proof.record import FORMAT, RECORD, PublishedMatch, PublishedRun, Record, moves_file
from arena.scoring.collusion.by_draws import Evidence
from arena.scoring.scores import Scores, scores_of
from arena.scoring.standings import as_records
from arena.store.assignments import Assignment
from arena.store.blocks import add_scores
from arena.store.database import for_writing
from arena.store.entries import restore
from arena.store.runs import Purpose, Run, find_run, new_run
from arena.store.snapshot import public_standings
from arena.store.stages import add_stage, keep_apart, schedules
from arena.store.standings import finish_run

MOST_BYTES, MOST_RECORD_BYTES = 20_000 * MB, 30 * MB  # unpacked
MOST_FILES, MOST_PACKING = (
    200_000,
    200,
)  # real moves shrink about 5 times, and a bot's own data may shrink more
MOST_LINE, LEAST_LINE = 100_000, 50
MOST_BLOCKS = 300_000
TAKEN_ON_TRUST = ("faults", "reason")
Progress = Callable[[int, int], None]


class DoesNotFollow(ArenaError):
    def __str__(self) -> str:
        return f"it does not verify: {self.args[0]}"


def verify(path: Path, seal: str | None, progress: Progress) -> Record:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory(prefix="arena-") as folder:
            record = _read_record(archive, path)
            _check_seeds(record, seal)
            with for_writing(Path(folder, "arena.db"), create=True) as db:
                for run in record.runs:
                    _check_run(db, archive, run, progress)
            _check_files(archive, record)
            return record
    except DoesNotFollow:
        raise
    # Settings and plans that make no sense can fail in any of these ways.
    except (
        *DAMAGE,
        LookupError,
        TypeError,
        ArithmeticError,
        RecursionError,
        AttributeError,
        ArenaError,
    ) as error:
        raise DoesNotFollow(f"it is damaged, or is not from `arena publish` ({str(error)[:200]})") from None


def _read_record(archive: zipfile.ZipFile, path: Path) -> Record:
    infos = archive.infolist()
    unpacked = sum(info.file_size for info in infos)
    most = min(MOST_BYTES, 100 * MB + MOST_PACKING * path.stat().st_size)
    if len(infos) > MOST_FILES or unpacked > most or archive.getinfo(RECORD).file_size > MOST_RECORD_BYTES:
        raise DoesNotFollow(
            f"it unpacks to {unpacked / MB:,.0f} MB in {len(infos):,} files, which is too large"
        )
    if any(
        info.flag_bits & 1 or info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        for info in infos
    ):
        raise DoesNotFollow("it has a password, or is not compressed as `arena publish` does it")
    with archive.open(RECORD) as file:
        record = msgspec.json.decode(file.read(MOST_RECORD_BYTES), type=Record)
    if record.format != FORMAT:
        raise DoesNotFollow("it was written by a newer version of the arena; upgrade to check it")
    return record


def _check_seeds(record: Record, given: str | None) -> None:
    if given is not None and "".join(given.lower().split()) != record.seal:
        raise DoesNotFollow(f"its seal is {record.seal or 'missing'}, and not the one that you gave")
    if record.seal != (record.secret and commitment(record.secret)):
        raise DoesNotFollow("its secret is not the one that its seal was made from")
    source = record.secret
    for run in record.runs:
        hashes = [hash_in_field(bot.sha256, bot.house) for bot in run.bots]
        if source and run.seed != sealed_seed(source, hashes):
            raise DoesNotFollow(f"the {run.role}'s seed does not follow from the seal and the field of bots")
        source = run.seed
    for playoff in record.runs[1:]:
        entered = {(bot.name, bot.sha256) for bot in record.runs[0].bots}
        if (
            playoff.role != Role.PLAYOFF
            or not {(bot.name, bot.sha256) for bot in playoff.bots if not bot.house} <= entered
        ):
            raise DoesNotFollow("the play-off's field has a bot that was not in the league")


def _check_run(db: Database, archive: zipfile.ZipFile, published: PublishedRun, progress: Progress) -> None:
    league = League.from_settings(published.settings)
    if not set(league.seats) <= set(range(2, league.rules.most_seats + 1)) or len(league.seats) > 7:
        raise DoesNotFollow("its table sizes are not those of any league")
    _check_plan(league, published, archive.getinfo(moves_file(published.role)).file_size)
    field = [Entry(bot.name, None, bot.house) for bot in published.bots]
    with new_run(db, league, Purpose(published.role, Assignment()), field, published.seed, False) as run:
        for number, bot in enumerate(published.bots):
            restore(db, run, number, bot.sha256, bot.status, bot.failure)
        for stage in published.stages:
            add_stage(db, run, stage)
        for pair in published.apart:
            keep_apart(db, run, Evidence(*pair, "", 0, 0, 0, 0))
        with archive.open(moves_file(published.role)) as file:
            _play(db, run, published, file, progress)
        finish_run(db, run)
        found = as_records(public_standings(db, find_run(db, run.id)))
    if len(found) != len(published.standings):
        raise DoesNotFollow(f"the {run.role}'s standings do not list the bots of its field")
    for place, (row, claimed) in enumerate(zip(found, published.standings), 1):
        for key in row.keys() | claimed.keys():
            if key not in TAKEN_ON_TRUST and not _agree(row.get(key), claimed.get(key)):
                raise DoesNotFollow(
                    f"row {place} of the {run.role}'s standings has {key} {claimed.get(key)!r}, "
                    f"where its field and moves give {row.get(key)!r}"
                )


def _agree(found: object, claimed: object) -> bool:
    if isinstance(found, float) and isinstance(claimed, int | float):
        return isclose(found, claimed, rel_tol=1e-7, abs_tol=1e-9)
    return found == claimed


def _check_plan(league: League, published: PublishedRun, size: int) -> None:
    """Before it is laid out, since a few bytes could ask for any amount of work."""
    planned = blocks = 0.0
    for stage in published.stages:
        if not set(stage.field) <= set(range(len(published.bots))) or len(set(stage.field)) < len(
            stage.field
        ):
            raise DoesNotFollow("a stage has a bot that is not in the field")
        for seats, matches in stage.matches.items():
            if not (
                2 <= seats <= league.rules.most_seats
                and matches > 0
                and (league.gauntlet or len(stage.field) >= seats)
            ):
                raise DoesNotFollow("a stage has tables that its field cannot fill")
            planned += matches * len(stage.field) / (1 if league.gauntlet else seats)
            blocks += sum(matches / seats / max(tables, 1) for tables in stage.tables.get(seats, []))
    if (
        published.matches * LEAST_LINE > size
        or planned > 10 * published.matches + 100_000
        or blocks > MOST_BLOCKS
    ):
        raise DoesNotFollow("it plans far more matches than it has moves for")


def _play(db: Database, run: Run, published: PublishedRun, file: IO[bytes], progress: Progress) -> None:
    lines = iter(partial(file.readline, MOST_LINE), b"")
    matches = map(msgspec.json.Decoder(PublishedMatch).decode, lines)
    rules = run.league.rules
    done = 0
    ahead = next(matches, None)
    planned = schedules(db, run)
    for schedule in planned:
        may_be_cut = run.role == Role.PLAYOFF and schedule is planned[-1]  # when its time is up
        for block in schedule.blocks:
            seated = SeatedBlock(block, schedule.lineups(block))
            deals = SeededDeals(run.seed, block.deals, rules.turns(block.seats), block.seats)
            for rotation in range(block.seats):
                numbers = block.matches(rotation)
                if may_be_cut and not (ahead and ahead.match == numbers[0]):
                    continue
                given = list(islice(chain([ahead] if ahead else [], matches), len(numbers)))
                ahead = next(matches, None)
                add_scores(db, run, block, _replayed(run.league, seated, rotation, deals, given))
                done += len(given)
                progress(done, published.matches)
    if ahead or done != published.matches:
        raise DoesNotFollow(f"the {run.role} has other matches than its plan and its count call for")


def _replayed(
    league: League, seated: SeatedBlock, rotation: int, deals: SeededDeals, given: list[PublishedMatch]
) -> Scores:
    rules = league.rules
    block, lineups, *_ = seated
    numbers = block.matches(rotation)
    by_match = np.roll(lineups.bots, rotation, axis=0).T.tolist()
    moves = Moves(rules, block.seats, len(numbers))
    for number, bots, match in zip_longest(numbers, by_match, given):
        if match is None or match.match != number:
            raise DoesNotFollow(f"match {number} is missing")
        if match.bots != bots:
            raise DoesNotFollow(f"match {number} does not seat the bots that the seed and the field give it")
        if len(match.moves) != moves.packed[..., 0].nbytes:
            raise DoesNotFollow(f"match {number} has the wrong number of moves")
    moves.load([match.moves for match in given])
    tables = played_again(rules, deals, moves)
    for match, scores, made in zip(given, tables.scores.T.tolist(), tables.moves.dump()):
        if match.moves != made:
            raise DoesNotFollow(f"match {match.match} has a move that its cards do not call for")
        if match.scores != scores:
            raise DoesNotFollow(
                f"match {match.match} has scores {match.scores}, where its cards and moves give {scores}"
            )
    return scores_of(tables, deals if league.correct_luck else None, lineups.bots, rotation)


def _check_files(archive: zipfile.ZipFile, record: Record) -> None:
    names = [name for name in archive.namelist() if name != RECORD and not name.endswith("/")]
    code: dict[str, dict[str, str]] = defaultdict(dict)
    for name in names:
        with archive.open(name) as file:
            if file_digest(file, "sha256").hexdigest() != record.files.get(name):  # type: ignore[call-overload]
                raise DoesNotFollow(f"{name} has been changed or added since it was published")
        if name.startswith("code/"):
            _, digest, path = name.split("/", 2)
            code[digest][path] = record.files[name]
    if missing := record.files.keys() - set(names):
        raise DoesNotFollow(f"{min(missing)} is missing")
    for digest, manifest in code.items():
        if hash_of(manifest) != digest:
            raise DoesNotFollow(f"the code in code/{digest} is not the code that played")
