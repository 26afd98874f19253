"""What a published file holds of a run. It is part of the stored format: a later release must read it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from sqlite_utils import Database

from arena.entries.faults import Failure
from arena.league.league import MOST_MATCHES, Role
from arena.league.schedule import Stage
from arena.scoring.standings import as_records
from arena.store.entries import entries
from arena.store.matches import stored_matches
from arena.store.recording import played_batches
from arena.store.runs import Run
from arena.store.snapshot import public_standings
from arena.store.stages import kept_apart, schedules

FORMAT = 1
RECORD, PAGE = "results.json", "index.html"
MOST_BOTS, MOST_STAGES = 4100, 1000
Bot = Annotated[int, Meta(ge=0, lt=MOST_BOTS)]


class PublishedBot(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=200)]
    sha256: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")] | None
    house: bool
    status: Literal["ok", "disqualified", "not entered"]
    failure: Failure | None


class PublishedRun(Struct, forbid_unknown_fields=True):
    role: Role
    settings: dict[str, Any]
    seed: Annotated[str, Meta(max_length=1000)]
    bots: Annotated[list[PublishedBot], Meta(min_length=1, max_length=MOST_BOTS)]  # by number
    stages: Annotated[list[Stage], Meta(max_length=MOST_STAGES)]
    apart: list[tuple[Bot, Bot]]  # whose shared deals are void
    matches: Annotated[int, Meta(ge=0, le=MOST_MATCHES)]
    standings: list[dict[str, Any]]


class Record(Struct, forbid_unknown_fields=True):
    format: int
    seal: str | None
    secret: str | None
    runs: Annotated[list[PublishedRun], Meta(min_length=1, max_length=2)]  # a league, and its play-off
    files: dict[str, str]  # the hash of each other file


class PublishedMatch(Struct, forbid_unknown_fields=True, gc=False):
    """A line of a run's file of moves, which has them batch by batch."""

    match: int
    bots: list[int]
    scores: list[int]
    moves: bytes


def moves_file(role: Role) -> str:
    return "playoff.jsonl" if role == Role.PLAYOFF else "matches.jsonl"


def record_of(db: Database, run: Run) -> PublishedRun:
    return PublishedRun(
        role=run.role,
        settings=run.league.settings(),
        seed=run.seed,
        bots=[
            msgspec.convert(
                {key: getattr(entry, key) for key in PublishedBot.__struct_fields__},
                PublishedBot,
                strict=False,
            )
            for entry in entries(db, run)
        ],
        stages=[schedule.stage for schedule in schedules(db, run)],
        apart=[(min(pair[:2]), max(pair[:2])) for pair in kept_apart(db, run)],  # not who gave
        matches=run.matches,
        standings=as_records(public_standings(db, run)),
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
