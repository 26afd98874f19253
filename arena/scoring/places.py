"""Each bot's place, from its league, the play-off, and who may win. Nothing else works one out."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence

from arena.scoring.playoff import BY_ENTRY_TIME, BY_THE_LEAGUE, CLEAR, ON_POINTS
from arena.scoring.standings import Standing

TIES = (BY_THE_LEAGUE, BY_ENTRY_TIME)


def placed(
    league: Sequence[Standing], playoff: Sequence[Standing], barred: Collection[str]
) -> list[Standing]:
    """Those who can win, best first: the finalists, and then the rest in the league's order.

    Each is its row of the run that placed it, with its place and the range of that in place of its ranks.
    """
    finalists = [row for row in without(playoff, barred) if row.rank]
    rest = [row for row in without(league, {*barred, *(row.bot for row in playoff)}) if row.rank]
    return [
        *(row._replace(decided=_decided(row, finalists)) for row in finalists),
        *(_moved(row, *[len(finalists)] * 3) for row in rest),
    ]


def without(rows: Sequence[Standing], names: Collection[str]) -> list[Standing]:
    """The others move up."""
    gone = sorted(row.rank for row in rows if row.rank and row.bot in names)
    return [
        _moved(
            row,
            -bisect_left(gone, row.rank or 0),
            -bisect_left(gone, row.rank_low or 0),
            -bisect_right(gone, row.rank_high or 0),
        )
        for row in rows
        if row.bot not in names
    ]


def _moved(row: Standing, by: int, low_by: int, high_by: int) -> Standing:
    if not (row.rank and row.rank_low and row.rank_high):
        return row
    return row._replace(rank=row.rank + by, rank_low=row.rank_low + low_by, rank_high=row.rank_high + high_by)


def _decided(row: Standing, finalists: Sequence[Standing]) -> str:
    """Among these alone, as the bot that it was close to may have been withdrawn."""
    if row.rank_low == row.rank_high:
        return CLEAR
    neighbours = (other for other in finalists if abs((other.rank or 0) - (row.rank or 0)) == 1)
    if row.decided in TIES and any(other.decided in TIES for other in neighbours):
        return str(row.decided)
    return ON_POINTS
