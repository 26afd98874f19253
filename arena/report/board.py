"""A run's standings with all that is said about them, ready for a terminal, Markdown or the page."""

from typing import NamedTuple

from arena.league.league import Measure
from arena.report.text import counted, listed
from arena.store.runs import Run
from arena.store.standings import Standing

MEASURE_NAMES = {"wins": "win share", "chips": "chips a match"}


def score(value: float | None, measure: Measure) -> str:
    return "" if value is None else f"{value:.1%}" if measure == "wins" else f"{value:+,.1f}"


def margin(row: Standing, measure: Measure) -> str:
    value, low, high = row.figure(measure)
    if value is None or low is None or high is None:
        return ""
    return f"±{max(high - value, value - low) * (100 if measure == 'wins' else 1):,.1f}"


def places(row: Standing) -> str:
    if row.rank is None:
        return ""
    return str(row.rank) if row.rank_low == row.rank_high else f"{row.rank_low}-{row.rank_high}"


class Board(NamedTuple):
    run: Run
    rows: list[Standing]
    seats: int | None = None  # if it is of one table size among several

    @property
    def measure(self) -> Measure:
        return self.run.league.rank_by

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.seats,) if self.seats else self.run.league.seats

    @property
    def contenders(self) -> list[Standing]:
        return [row for row in self.rows if row.status == "ok"]

    @property
    def excluded(self) -> list[Standing]:
        return [row for row in self.rows if row.status != "ok"]

    @property
    def even(self) -> float:
        """The score of a bot that is no better or worse than its table."""
        return sum(1 / seats for seats in self.sizes) / len(self.sizes) if self.measure == "wins" else 0

    @property
    def span(self) -> tuple[float, float]:
        """What a chart must cover."""
        values = [
            self.even,
            *(x for row in self.contenders for x in row.figure(self.measure) if x is not None),
        ]
        return (min(values), max(values)) if max(values) > min(values) else (self.even - 0.1, self.even + 0.1)

    @property
    def setting(self) -> str:
        league = self.run.league
        kind = f"{league.rules.preset} rules" + (", gauntlet" if league.gauntlet else "")
        sizes = listed(list(map(str, self.sizes)), most=7)
        return f"{kind}, {sizes} seats, ranked by {MEASURE_NAMES[self.measure]}"

    @property
    def partial(self) -> str | None:
        run = self.run
        if run.status == "finished":
            return None
        so_far = (
            f"{run.matches:,} of {run.planned_matches:,} matches" if run.planned_matches else "no matches"
        )
        return f"These standings are partial: run {run.id} is {run.status}, with {so_far} played."

    @property
    def verdict(self) -> str:
        ranked, finished = [row for row in self.rows if row.rank], self.run.status == "finished"
        if not ranked:
            waiting = " at every table size" * (len(self.sizes) > 1)
            return "No bot is ranked." if finished else f"Not enough has been played{waiting} to rank anyone."
        top = ranked[0]
        if len(ranked) == 1:
            return f"{top.bot} is the only bot ranked."
        if top.rank_high == 1:
            return f"{top.bot} {'won' if finished else 'leads'}, by more than luck can explain."
        if top.chips_low is None:
            return "There are too few deals to tell any bots apart."
        close = [row.bot for row in ranked if row.rank_low == 1]
        close = close if len(close) > 1 else [row.bot for row in ranked[: top.rank_high]]
        return f"Too close to call: {listed(close)} cannot yet be told apart for first place."

    @property
    def caveat(self) -> str | None:
        count = sum(row.status == "disqualified" for row in self.rows)
        if not count or self.run.league.gauntlet:
            return None
        return f"Matches against the {counted(count, 'disqualified bot')} stay in the others' figures."
