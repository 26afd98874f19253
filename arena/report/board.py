"""A run's standings with all that is said about them, ready for a terminal, Markdown or the page."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from sqlite_utils import Database

from arena.league.keys import MOST_MATCHES_PER_BOT
from arena.league.league import Role
from arena.report.text import counted, duration, listed
from arena.report.verdict import NOBODY, leader, verdict
from arena.scoring.measures import Measure
from arena.scoring.places import without
from arena.scoring.standings import DISQUALIFIED, OK, Standing
from arena.store.result import Result, ResultState, renamed, result_of
from arena.store.runs import Run, find_run
from arena.store.snapshot import Summary, counted_summary, marked_standings
from arena.store.standings import play_to_find_a_winner

PLAYOFF_ADVICE = "`arena playoff` puts the first places in order within five minutes."


def places(row: Standing) -> str:
    if row.rank is None:
        return ""
    return str(row.rank) if row.rank_low == row.rank_high else f"{row.rank_low}-{row.rank_high}"


class Board(NamedTuple):
    run: Summary
    rows: list[Standing]
    result: Result
    seats: int | None = None  # if it is of one table size among several
    to_settle: float | None = None  # how many times as much play should find a winner

    @property
    def measure(self) -> Measure:
        return self.run.league.measure

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.seats,) if self.seats else self.run.league.seats

    @property
    def contenders(self) -> list[Standing]:
        """In order of place, once there is a result, and otherwise of rank."""
        rows = [row for row in self.rows if row.status == OK]
        return sorted(rows, key=lambda row: row.place or inf) if self.is_by_place else rows

    @property
    def is_by_place(self) -> bool:
        return self.result.state is ResultState.DECIDED and self.shows_places

    @property
    def shows_places(self) -> bool:
        """Whether they say more than the ranks do."""
        if self.seats or not self._counts or not self.result.placed:
            return False
        played_off = self.result.playoff not in (None, self.run.id)
        return played_off or any(row.place != row.rank for row in self.rows)

    @property
    def _counts(self) -> bool:
        return self.run.id in (self.result.run, self.result.playoff)

    @property
    def could_be_first(self) -> set[str]:
        """Of those that can win."""
        if self.result.playoff and not self.seats:
            return {row.bot for row in self.rows if row.place == 1}
        return {row.bot for row in self._in_the_running if row.rank_low == 1 and row.chips_low is not None}

    @property
    def _in_the_running(self) -> list[Standing]:
        if self.result.placed and not self.seats:
            return list(self.result.placed)
        return [row for row in without(self.rows, self.result.cannot_win) if row.rank]

    @property
    def excluded(self) -> list[Standing]:
        return [row for row in self.rows if row.status != OK]

    @property
    def has_scores(self) -> bool:
        return any(row.chips is not None for row in self.contenders)

    @property
    def even(self) -> float:
        return self.measure.even(self.sizes)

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
        kind = f"{league.rules.preset} rules"
        if league.gauntlet:
            kind += ", each alone among the house" if self.run.role == Role.PLAYOFF else ", gauntlet"
        sizes = listed(list(map(str, self.sizes)), most=7)
        return f"{kind}, {sizes} seats, ranked by {self.measure.words}"

    @property
    def partial(self) -> str | None:
        run = self.run
        if run.status == "finished":
            return None
        so_far = (
            f"{run.matches:,} of {run.planned_matches:,} matches" if run.planned_matches else "no matches"
        )
        state = f"run {run.id} is {run.status}, with {so_far} played"
        return f"These standings are partial: {state}. Only deals played in every rotation count."

    @property
    def verdict(self) -> str:
        result = self.result
        if self.run.id != result.run:
            if self._counts or result.state is not ResultState.DECIDED:
                return verdict(result)
            return f"This play-off does not count. By run {result.playoff or result.run}: {verdict(result)}"
        if result.state in (ResultState.SET_ASIDE, ResultState.LEAGUE_FORGOTTEN, ResultState.AWAITS_SERVER):
            return verdict(result)
        if not any(row.rank for row in self.rows):
            return self._why_nobody_is_ranked
        if not (self.seats or result.state is ResultState.UNFINISHED):
            return verdict(result)
        ranked = self._in_the_running
        return leader(ranked, self.seats in self.run.shaky_leads) if ranked else NOBODY

    @property
    def _why_nobody_is_ranked(self) -> str:
        if self.run.status != "finished":
            scored = sum(row.chips is not None for row in self.contenders)
            waiting = " at every table size" if len(self.sizes) > 1 else ""
            return f"Nobody is ranked yet: {scored:,} of {len(self.contenders):,} bots have played{waiting}."
        return (
            "No bot is ranked, as fewer than two played to the end."
            if self.contenders
            else "No bot is ranked."
        )

    @property
    def advice(self) -> str | None:
        """For the organiser, when it is too close to call."""
        shaky = (self.seats or 0) in self.run.shaky_leads
        if self.result.state is not ResultState.DECIDED or self.result.playoff or self.run.role == Role.FINAL:
            return None
        if self.to_settle is None:
            return PLAYOFF_ADVICE if shaky else None
        matches = self.to_settle * min(row.matches for row in self.contenders) / len(self.sizes)
        if matches > MOST_MATCHES_PER_BOT:
            return (
                f"If the gap is what it seems, even the longest league would not settle it. {PLAYOFF_ADVICE}"
            )
        widest = max(
            (high or 0) - (value or 0)
            for value, _, high in (row.figure(self.measure) for row in self.contenders)
        )
        precision = float(f"{widest * self.measure.points / self.to_settle**0.5:.1e}")
        time = duration(self.run.seconds * self.to_settle)
        return (
            f"If the gap is what it seems, about {time} of play would probably settle it: have precision = "
            f"{precision:g} in the league file, and no other precision, matches_per_bot or minutes. "
            f"{PLAYOFF_ADVICE}"
        )

    @property
    def caveat(self) -> str | None:
        count = sum(row.status == DISQUALIFIED for row in self.rows)
        if not count or self.run.league.gauntlet:
            return None
        fate = (
            "are void, and count for nobody" if self.run.league.void_deals else "stay in the others' figures"
        )
        return f"Matches against the {counted(count, 'disqualified bot')} {fate}."


def boards_of(
    db: Database, run: Run, seats: int | None = None, public: bool = False, names: Mapping[str, str] = {}
) -> list[Board]:
    """A league's, and then its play-off's if it has one, whichever of them was asked for."""
    result = result_of(db, run)
    shown = result.run, (result.playoff if run.id == result.run else run.id)
    boards = []
    for each in (find_run(db, number) for number in shown if number):
        rows = marked_standings(db, each, result, seats, public)
        to_settle = None if result.playoff else play_to_find_a_winner(db, each, rows, seats)
        boards.append(
            Board(counted_summary(db, each), renamed(rows, names), result.renamed(names), seats, to_settle)
        )
    return boards
