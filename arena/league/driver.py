"""The one way in which matches are driven: for a run, a comparison, a review and `arena.play` alike."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from arena.league.batch import Batch, Conditions, Played, SeatedBlock
from arena.sandbox.handle import Launcher
from arena.workers.jobs import Workers

Kept = TypeVar("Kept")


def play_blocks(
    conditions: Conditions,
    blocks: Iterable[SeatedBlock],
    workers: Workers,
    keep: Callable[[Played], Kept],
    already_played: Container[tuple[int, int]] = (),
) -> Iterator[Kept]:
    """Plays each block once for each seat, and gives the results as they finish.

    `keep` runs in the worker, and picks what is worth sending back. `already_played` has block numbers and
    rotations. Each batch has the players as they stand when a worker is ready for it.
    """
    return workers.results(
        _Job(Batch(conditions, seated, rotation), keep)
        for seated in blocks
        for rotation in range(seated.block.seats)
        if (seated.block.number, rotation) not in already_played
    )


@dataclass
class _Job(Generic[Kept]):
    batch: Batch
    keep: Callable[[Played], Kept]

    @property
    def megabytes(self) -> float:
        return self.batch.megabytes

    def run(self, launcher: Launcher) -> Kept:
        return self.keep(self.batch.play(launcher))
