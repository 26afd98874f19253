"""A run's standings with all that is said about them, ready for a terminal, Markdown or the page."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.league.keys import MOST_MATCHES_PER_BOT
from arena.league.league import Role
from arena.report.text import counted, duration, listed
from arena.scoring.measures import Measure
from arena.scoring.playoff import BY_ENTRY_TIME, CLEAR, ON_POINTS
from arena.scoring.standings import DISQUALIFIED, OK, Standing
from arena.store.snapshot import Figures, Summary

HOW = {
    CLEAR: "by more than luck can explain",
    ON_POINTS: "on points: its lead is within what luck could give",
    BY_ENTRY_TIME: "by entry time: another bot played just as it did, and was entered later",
}
PLAYOFF_ADVICE = "`arena playoff` puts the first places in order within five minutes."


def score(value: float | None, measure: Measure) -> str:
    return "" if value is None else measure.pattern.format(value)


def margin(row: Standing, measure: Measure) -> str:
    value, low, high = row.figure(measure)
    if value is None or low is None or high is None:
        return ""
    return f"±{max(high - value, value - low) * measure.points:,.{measure.decimals}f}"


def places(row: Standing) -> str:
    if row.rank is None:
        return ""
    return str(row.rank) if row.rank_low == row.rank_high else f"{row.rank_low}-{row.rank_high}"


class Board(NamedTuple):
    run: Summary
    rows: list[Standing]
    seats: int | None = None  # if it is of one table size among several
    to_settle: float | None = None  # how many times as much play should find a winner
    overruled: str | None = None  # what to say in place of its verdict
    played_off: bool = False  # whether a play-off has the last word

    @property
    def measure(self) -> Measure:
        return self.run.league.measure

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.seats,) if self.seats else self.run.league.seats

    @property
    def contenders(self) -> list[Standing]:
        return [row for row in self.rows if row.status == OK]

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
        if self.overruled:
            return self.overruled
        ranked = [row for row in self.rows if row.rank]
        finished = self.run.status == "finished"
        if not ranked:
            if finished:
                return (
                    "No bot is ranked, as fewer than two played to the end."
                    if self.contenders
                    else "No bot is ranked."
                )
            scored = sum(row.chips is not None for row in self.contenders)
            waiting = " at every table size" if len(self.sizes) > 1 else ""
            return f"Nobody is ranked yet: {scored:,} of {len(self.contenders):,} bots have played{waiting}."
        top = ranked[0]
        if top.decided:
            return f"{top.bot} {'won' if finished else 'leads'} the play-off, {HOW[top.decided]}."
        if len(ranked) == 1:
            return f"{top.bot} is the only bot ranked."
        if top.rank_high == 1 and (self.seats or 0) in self.run.shaky_leads:
            return f"{top.bot} is first, but not clearly so without the deals of one of its rivals."
        if top.rank_high == 1:
            over = (
                finished
                and self.run.role != Role.PRACTICE
                and not (self.played_off or self.run.league.places)
            )
            return f"{top.bot} {'won' if over else 'leads'}, by more than luck can explain."
        if top.chips_low is None:
            return "There are too few deals to tell any bots apart."
        close = [row.bot for row in ranked if row.rank_low == 1]
        close = close if len(close) > 1 else [row.bot for row in ranked[: top.rank_high]]
        return f"Too close to call: {listed(close)} cannot yet be told apart for first place."

    @property
    def advice(self) -> str | None:
        """For the organiser, when it is too close to call."""
        shaky = (self.seats or 0) in self.run.shaky_leads
        if self.run.status != "finished" or self.played_off or self.run.league.places:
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


def boards_of(found: Sequence[Figures]) -> list[Board]:
    """A league's, and then its play-off's if it has one."""
    return [Board(*figures, played_off=len(found) > 1) for figures in found]
