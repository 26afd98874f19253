"""A run as one zip, from which anyone can check it."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path

import msgspec
from sqlite_utils import Database

from arena.errors import InputError
from arena.league.league import Role
from arena.report.page import render
from arena.running.proof.record import FORMAT, PAGE, RECORD, Record, batches_of, moves_file, record_of
from arena.store import seals
from arena.store.database import for_reading, for_writing
from arena.store.entries import code_of, entries
from arena.store.runs import LeagueChoice, Run, find_run
from arena.store.seals import Seal
from arena.store.snapshot import snapshot, summary, with_its_playoff

Progress = Callable[[int, int], None]


def publish_run(
    database: Path, number: int | None, league: LeagueChoice | None, out: Path, code: bool, progress: Progress
) -> str:
    """Gives the run's title."""
    if out.is_file() and out.suffix.lower() != ".zip":
        raise InputError(f"{out} exists and is another kind of file; name one that ends in .zip")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as folder:
        with for_reading(database) as db:
            run, playoff = with_its_playoff(db, find_run(db, number, league))
            _require_publishable(run)
            _require_publishable(playoff or run)
            seal = seals.of_run(db, run)
            _write(db, run, playoff, seal, Path(folder, "unfinished"), code, progress)
        if seal:
            with for_writing(database) as db:
                seals.mark_opened(db, seal)
        Path(folder, "unfinished").replace(out)
    return summary(run).title


def _require_publishable(run: Run) -> None:
    run.require_matches()
    if run.status != "finished":
        raise InputError(f"run {run.id} is {run.status}, and its seed must stay secret until it has finished")
    if run.role == Role.REMARK:
        raise InputError(
            f"run {run.id} is a remark, whose scores come from several seeds; publish run {run.parent}"
        )


def _write(
    db: Database, run: Run, playoff: Run | None, seal: Seal | None, out: Path, code: bool, progress: Progress
) -> None:
    runs = [run, playoff] if playoff else [run]
    hashes = {}
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def add(name: str, parts: Iterable[bytes]) -> None:
            digest = sha256()
            with archive.open(name, "w", force_zip64=True) as file:
                for part in parts:
                    file.write(part)
                    digest.update(part)
            hashes[name] = digest.hexdigest()

        add(PAGE, [render(snapshot(db, playoff or run)).encode()])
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
            runs=[record_of(db, shown) for shown in runs],
            files=hashes,
        )
        archive.writestr(RECORD, msgspec.json.format(msgspec.json.encode(record)))


def _lines(db: Database, run: Run, progress: Progress) -> Iterator[bytes]:
    done = 0
    for batch in batches_of(db, run):
        yield msgspec.json.Encoder().encode_lines(batch)
        done += len(batch)
        progress(done, run.matches)
