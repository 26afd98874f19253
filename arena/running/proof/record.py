"""What a published file holds of a run. It is part of the stored format: a later release must read it."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from sqlite_utils import Database

from arena.entries.faults import Failure
from arena.errors import ArenaError
from arena.league.league import MOST_MATCHES, Role
from arena.league.resource_use import ResourceUse
from arena.league.schedule import Stage
from arena.league.terms import Terms
from arena.scoring.standings import CannotWin, as_records
from arena.store.database import one
from arena.store.entries import entries, resource_use
from arena.store.matches import stored_matches
from arena.store.recording import played_batches
from arena.store.result import Result
from arena.store.runs import Run
from arena.store.snapshot import marked_standings
from arena.store.stages import kept_apart, schedules

FORMAT = 2  # a field with a default is one that format 1 lacks
RECORD, PAGE = "results.json", "index.html"
MOST_BOTS, MOST_STAGES = 4100, 1000
Bot = Annotated[int, Meta(ge=0, lt=MOST_BOTS)]
Hash = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Line = Annotated[str, Meta(pattern=r"\A[\w.:+-]{0,40}\Z")]


class DoesNotFollow(ArenaError):
    def __str__(self) -> str:
        return f"it does not verify: {' '.join(self.args[0].split())}"  # on one line, whatever the file had


class PublishedBot(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=200)]
    sha256: Hash | None
    house: bool
    status: Literal["ok", "disqualified", "not entered"]
    failure: Failure | None
    cannot_win: CannotWin | None = None  # if it is the host's, or was withdrawn
    needs: ResourceUse = ResourceUse()  # by which a batch is played in waves


class PublishedRun(Struct, forbid_unknown_fields=True):
    role: Role
    settings: dict[str, Any]
    seed: Annotated[str, Meta(max_length=1000)]
    bots: Annotated[list[PublishedBot], Meta(min_length=1, max_length=MOST_BOTS)]  # by number
    stages: Annotated[list[Stage], Meta(max_length=MOST_STAGES)]
    apart: list[tuple[Bot, Bot]]  # whose shared deals are void
    matches: Annotated[int, Meta(ge=0, le=MOST_MATCHES)]
    standings: list[dict[str, Any]]
    version: Line = ""  # of the arena that started it
    started: Line = ""
    seconds: Annotated[float, Meta(ge=0, le=1e10)] = 0
    trusted: bool = False

    @property
    def title(self) -> str:
        return "play-off" if self.role == Role.PLAYOFF else str(self.role)


class Record(Struct, forbid_unknown_fields=True):
    format: int
    seal: Hash | None
    secret: str | None
    runs: Annotated[list[PublishedRun], Meta(min_length=1, max_length=2)]  # a league, and its play-off
    files: dict[str, str]  # the hash of each other file
    terms: Terms | None = None  # these three go with a seal, unless 0.3.0 drew it
    public_key: Hash | None = None
    signature: Annotated[str, Meta(pattern=r"\A[0-9a-f]{128}\Z")] | None = None  # of `signed_text`


class PublishedMatch(Struct, forbid_unknown_fields=True, gc=False):
    """A line of a run's file of moves, which has them batch by batch."""

    match: int
    bots: list[int]
    scores: list[int]
    moves: bytes


def moves_file(role: Role) -> str:
    return "playoff.jsonl" if role == Role.PLAYOFF else "matches.jsonl"


def signed_text(record: bytes) -> str:
    """All of results.json but its signature, in one spelling."""
    return json.dumps(json.loads(record) | {"signature": None}, sort_keys=True)


def record_of(db: Database, run: Run, result: Result) -> PublishedRun:
    needs = resource_use(db, run)
    return PublishedRun(
        role=run.role,
        settings=run.league.settings(),
        seed=run.seed,
        bots=[
            PublishedBot(
                name=entry.name,
                sha256=entry.sha256,
                house=bool(entry.house),
                status=entry.status,  # type: ignore[arg-type]
                failure=Failure(entry.failure) if entry.failure else None,
                cannot_win=CannotWin(entry.cannot_win) if entry.cannot_win else None,
                needs=needs[entry.bot],
            )
            for entry in entries(db, run)
        ],
        stages=[schedule.stage for schedule in schedules(db, run)],
        apart=[(min(pair[:2]), max(pair[:2])) for pair in kept_apart(db, run)],  # not who gave
        matches=run.matches,
        standings=as_records(marked_standings(db, run, result)),
        version=one(db, "select arena_version from runs where id = ?", [run.id]) or "",
        started=run.started,
        seconds=run.seconds,
        trusted=run.trusted,
    )


def batches_of(db: Database, run: Run) -> Iterator[list[PublishedMatch]]:
    played = played_batches(db, run)
    for schedule in schedules(db, run):
        for block in schedule.blocks:
            for rotation in range(block.seats):
                if (block.number, rotation) in played:
                    yield [
                        PublishedMatch(number, msgspec.json.decode(bots), msgspec.json.decode(scores), moves)
                        for number, bots, scores, moves in stored_matches(db, run, block.matches(rotation))
                    ]
