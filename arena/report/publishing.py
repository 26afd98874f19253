"""A run as one zip, from which anyone can check it."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path

import msgspec
from sqlite_utils import Database

from arena.errors import InputError
from arena.league.league import Role
from arena.league.signing import sign
from arena.report.page import render
from arena.running.contests import contests_of
from arena.running.proof.record import (
    FORMAT,
    PAGE,
    RECORD,
    Record,
    batches_of,
    moves_file,
    record_of,
    signed_text,
)
from arena.scratch import scratch_folder
from arena.store import seals
from arena.store.database import for_reading, for_writing
from arena.store.entries import code_of, entries
from arena.store.result import Result, result_of
from arena.store.runs import LeagueChoice, Run, find_run, playoff_of
from arena.store.seals import Seal
from arena.store.snapshot import snapshot, summary

Progress = Callable[[int, int], None]


def publish_run(
    database: Path, number: int | None, league: LeagueChoice | None, out: Path, code: bool, progress: Progress
) -> tuple[str, bool]:
    """Gives the run's title, and whether it is sealed."""
    if out.is_file() and out.suffix.lower() != ".zip":
        raise InputError(f"{out} exists and is another kind of file; name one that ends in .zip")
    out.parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(out.parent) as folder:
        with for_reading(database) as db:
            asked = find_run(db, number, league)
            result = result_of(db, asked)
            run = find_run(db, result.run)
            if result.contests_final and number is None:
                raise InputError(
                    f"give --run {result.contests_final} for the contest's final, "
                    f"or --run {run.id} for the later run"
                )
            _require_publishable(db, asked, run, result)
            seal = seals.of_run(db, run)
            _write(db, run, result, seal, Path(folder, "unfinished"), code, progress)
        if seal:
            with for_writing(database) as db:
                seals.mark_opened(db, seal)
        Path(folder, "unfinished").replace(out)
    return summary(run).title, bool(seal)


def _require_publishable(db: Database, asked: Run, run: Run, result: Result) -> None:
    """`run` is the league, and `asked` either that or a play-off of it."""
    run.require_matches()
    if run.status != "finished":
        raise InputError(f"run {run.id} is {run.status}, and its seed must stay secret until it has finished")
    result.require_places()
    if (latest := playoff_of(db, run)) and latest.status == "running":
        raise InputError(f"run {latest.id} is being played, and may change the result; let it end")
    if asked.id not in (run.id, result.playoff):
        raise InputError(
            f"run {asked.id} is a play-off that does not count; publish the result with --run {run.id}"
        )
    if run.role == Role.REMARK:
        raise InputError(
            f"run {run.id} is a remark, whose scores come from several seeds; publish run {run.parent}"
        )
    if run.assignment.contest and contests_of(db).is_hidden(run):
        raise InputError(f"run {run.id} is behind a frozen board; press Reveal the standings first")


def _write(
    db: Database, run: Run, result: Result, seal: Seal | None, out: Path, code: bool, progress: Progress
) -> None:
    runs = [run, find_run(db, result.playoff)] if result.playoff else [run]
    hashes = {}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, parts: Iterable[bytes]) -> None:
            digest = sha256()
            with archive.open(name, "w", force_zip64=True) as file:
                for part in parts:
                    file.write(part)
                    digest.update(part)
            hashes[name] = digest.hexdigest()

        add(PAGE, [render(snapshot(db, run)).encode()])
        for shown in runs:
            add(moves_file(shown.role), _lines(db, shown, progress))
        bots = {bot.sha256: bot for shown in runs if code for _, bot in code_of(db, entries(db, shown))}
        for digest, bot in bots.items():
            for path, content in bot.files.items():
                add(f"code/{digest}/{path}", [content])
        record = Record(
            format=FORMAT,
            seal=seal.commitment if seal else None,
            secret=seal.secret if seal else None,
            runs=[record_of(db, shown, result) for shown in runs],
            files=hashes,
            terms=seal.terms if seal else None,
            public_key=seal.public_key if seal else None,
        )
        if seal and seal.private_key:
            record.signature = sign(seal.private_key, signed_text(msgspec.json.encode(record)))
        archive.writestr(RECORD, msgspec.json.format(msgspec.json.encode(record)))


def _lines(db: Database, run: Run, progress: Progress) -> Iterator[bytes]:
    done = 0
    for batch in batches_of(db, run):
        yield msgspec.json.Encoder().encode_lines(batch)
        done += len(batch)
        progress(done, run.matches)
