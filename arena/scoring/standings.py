"""From the deals that count to a ranked list."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from math import inf
from typing import Any, NamedTuple

import numpy as np

from arena.scoring.estimates import Estimate, Figure, Samples, average, estimate, rank_ranges
from arena.scoring.measures import MEASURES, Measure
from arena.scoring.scores import Scores

STATUSES = OK, DISQUALIFIED, NOT_ENTERED = "ok", "disqualified", "not entered"
Read = Callable[[int], Iterable[Scores]]  # the deals that count, at one table size


class CannotWin(StrEnum):
    UNRANKED = "unranked"
    WITHDRAWN = "withdrawn"
    HOSTS = "host's bot"  # one that a contest's league file names


class Contender(NamedTuple):
    number: int
    bot: str
    status: str
    faults: int
    reason: str | None
    sha256: str | None


class Standing(NamedTuple):
    rank: int | None
    rank_low: int | None
    rank_high: int | None
    bot: str
    status: str
    matches: int
    win_share: float | None
    win_share_low: float | None
    win_share_high: float | None
    chips: float | None
    chips_low: float | None
    chips_high: float | None
    faults: int
    reason: str | None
    sha256: str | None
    raw_win_share: float | None
    raw_chips: float | None
    number: int  # of its entry in the run, which is the key to use in place of its name
    decided: str | None = None  # in a play-off, how its rank was
    place: int | None = None  # in the result, which fills in these two
    cannot_win: CannotWin | None = None

    def figure(self, measure: Measure) -> Figure:
        value, low, high = (getattr(self, measure.column + end) for end in ("", "_low", "_high"))
        return value, low, high


def as_records(rows: Sequence[Standing]) -> list[dict[str, Any]]:
    """Only a play-off's have `decided`."""
    left_out = {"number"} if any(row.decided for row in rows) else {"number", "decided"}
    return [{key: value for key, value in row._asdict().items() if key not in left_out} for row in rows]


class Estimates:
    def __init__(self, read: Read, sizes: Sequence[int], bots: int, rank_by: Measure) -> None:
        self.rank_by, self.sizes, self._read = rank_by, sizes, read

        def of(seats: int, measure: Measure) -> Estimate:
            return estimate(
                lambda: (scores.samples(measure) for scores in read(seats)), bots, measure == rank_by
            )

        self._found = {
            (seats, measure): of(seats, measure) for seats in sizes for measure in MEASURES.values()
        }

    def without_correction(self) -> "Estimates":
        def read(seats: int) -> Iterator[Scores]:
            return (scores._replace(totals=scores.totals[: len(MEASURES)]) for scores in self._read(seats))

        return Estimates(read, self.sizes, len(self.over(self.rank_by).mean), self.rank_by)

    def over(self, measure: Measure, seats: int | None = None) -> Estimate:
        """All the table sizes, unless `seats` picks one."""
        return average([self._found[size, measure] for size in ([seats] if seats else self.sizes)])

    def standings(self, contenders: Sequence[Contender], seats: int | None = None) -> list[Standing]:
        """Best first. Nobody is ranked until everyone who can be has played at every size."""
        sizes = [seats] if seats else self.sizes
        found = self.over(self.rank_by, seats)
        matches = np.dot(sizes, [self.over(self.rank_by, size).deals for size in sizes]).tolist()
        ranked = [contender.number for contender in contenders if contender.status == OK]
        ranks = rank_ranges(found, ranked) if found.deals[ranked].all() else {}
        columns: dict[str, Sequence[Any]] = {}  # by bot
        for measure in MEASURES.values():
            its = self.over(measure, seats)
            names = (measure.column + ending for ending in ("", "_low", "_high"))
            columns |= zip(names, zip(*its.figures(measure.least, measure.most)))
            plain = zip(its.plain.tolist(), its.deals)
            columns[f"raw_{measure.column}"] = [mean if deals else None for mean, deals in plain]
        board = []
        for contender in contenders:
            rank, rank_low, rank_high = ranks.get(contender.number, (None, None, None))
            board.append(
                Standing(
                    rank=rank,
                    rank_low=rank_low,
                    rank_high=rank_high,
                    bot=contender.bot,
                    number=contender.number,
                    status=contender.status,
                    matches=matches[contender.number],
                    faults=contender.faults,
                    reason=contender.reason,
                    sha256=contender.sha256,
                    **{name: values[contender.number] for name, values in columns.items()},
                )
            )
        return sorted(board, key=lambda row: (STATUSES.index(row.status), row.rank or inf))

    def corrected(self, seats: int) -> Iterator[Samples]:
        """By the league's measure, with each deal's luck taken out as it is in the standings."""
        for samples in (scores.samples(self.rank_by) for scores in self._read(seats)):
            totals: Any = samples.corrected(self._found[seats, self.rank_by].slope)
            yield Samples(samples.bots, totals, samples.scale)
