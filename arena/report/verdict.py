"""Who won, why, and how sure that is, in the same words wherever a result is shown."""

from collections.abc import Sequence

from arena.league.league import Role
from arena.report.text import listed, ordinal
from arena.scoring.measures import Measure
from arena.scoring.playoff import BY_ENTRY_TIME, BY_THE_LEAGUE, CLEAR, ON_POINTS
from arena.scoring.standings import CannotWin, Standing
from arena.store.result import Result, ResultState

HOW = {
    CLEAR: "by more than luck can explain",
    ON_POINTS: "on points: its lead is within what luck could give",
    BY_THE_LEAGUE: "by the league: another bot had just the same score, and ranked lower there",
    BY_ENTRY_TIME: "by entry time: another bot made just the same moves, and was entered later",
}
HOW_SURE = {
    CLEAR: "clear: luck cannot explain it",
    ON_POINTS: "on points: luck could have given it",
    BY_THE_LEAGUE: "by the league: another bot had just the same score",
    BY_ENTRY_TIME: "by entry time: another bot made just the same moves",
}
SAME_DEALS = "They played the same deals, so the gap is surer than either score."
NOBODY = "No entrant has a place."
NO_PLACES = {
    ResultState.UNFINISHED: "Nobody has a place until the league has ended.",
    ResultState.AWAITS_PLAYOFF: "Nobody has a place until the play-off has ended.",
    ResultState.AWAITS_SERVER: "This final replaces the last one only once `arena serve` is running again.",
    ResultState.LEAGUE_FORGOTTEN: "This play-off places nobody, as its league has been forgotten.",
    ResultState.SET_ASIDE: "This final no longer counts: its contest was reopened, or had another final.",
}


def score(value: float | None, measure: Measure) -> str:
    return "" if value is None else measure.pattern.format(value)


def margin(row: Standing, measure: Measure) -> str:
    value, low, high = row.figure(measure)
    if value is None or low is None or high is None:
        return ""
    return f"±{max(high - value, value - low) * measure.points:,.{measure.decimals}f}"


def with_margin(row: Standing, measure: Measure) -> str:
    return f"{score(row.figure(measure)[0], measure)} {margin(row, measure)}".strip()


def mark_of(row: Standing) -> str | None:
    """For beside the name of a ranked bot that cannot win."""
    if row.rank and row.cannot_win == CannotWin.UNRANKED:
        return "out in the play-off"
    return row.cannot_win if row.rank else None


def verdict(result: Result) -> str:
    if result.state in NO_PLACES:
        standing = f" The contest's result is run {result.contests_final}." if result.contests_final else ""
        return NO_PLACES[result.state] + standing
    sentences = [_winner(result) if result.placed else NOBODY]
    if result.contests_final:
        sentences.insert(
            0, f"This is not the contest's result, which is run {result.contests_final}. In this run:"
        )
    if CannotWin.HOSTS in result.cannot_win.values():
        sentences.append("The host's own bots cannot win.")
    if result.placed and result.moved_up and result.state is ResultState.DECIDED:
        sentences.append("A bot that was near the top has been withdrawn, so others moved up.")
    if result.out_in_playoff:
        sentences.append(f"The play-off disqualified {listed(sorted(result.out_in_playoff))}.")
    return " ".join(sentences)


def _winner(result: Result) -> str:
    top, *others = result.placed
    if result.playoff:
        return _winner_of_playoff(result)
    if result.role != Role.FINAL:
        return leader(result.placed, result.shaky, over=result.state is ResultState.DECIDED)
    # A contest must name a winner, however close it is.
    if not others:
        return f"{top.bot} won, as the only entrant with a place."
    if level := [row.bot for row in others if row.rank == 1]:
        return f"{listed([top.bot, *level])} share first place, with the same score."
    how = HOW[CLEAR if _is_clear(result.placed) and not result.shaky else ON_POINTS]
    return f"{top.bot} won, {how}. {_scores(result.placed, result.league.measure, 'in the league')}"


def _winner_of_playoff(result: Result) -> str:
    top = result.placed[0]
    finalists = [row for row in result.placed if row.decided]
    if not top.decided:
        return f"{top.bot} won by its rank in the league, as none of the play-off's finalists can win."
    how = HOW[top.decided] if len(finalists) > 1 else "as the only finalist that can win"
    return (
        f"{top.bot} won the play-off, {how}. {_scores(finalists, result.league.measure, 'against the house')}"
    )


def _scores(rows: Sequence[Standing], measure: Measure, where: str) -> str:
    top, *others = rows
    second = f", and {others[0].bot} {with_margin(others[0], measure)}" if others else ""
    scores = f"It scored {with_margin(top, measure)} {where}{second}."
    overlap = others and (top.figure(measure)[1] or 0) <= (others[0].figure(measure)[2] or 0)
    return f"{scores} {SAME_DEALS}" if top.decided == CLEAR and overlap else scores


def _is_clear(ranked: Sequence[Standing]) -> bool:
    return ranked[0].rank_high == 1 and not any(row.rank_low == 1 for row in ranked[1:])


def leader(ranked: Sequence[Standing], shaky: bool, over: bool = False) -> str:
    """By a league's own figures."""
    top = ranked[0]
    if len(ranked) == 1:
        return f"{top.bot} is the only bot ranked."
    if _is_clear(ranked) and shaky:
        return f"{top.bot} is first, but not clearly so without the deals of one of its rivals."
    if _is_clear(ranked):
        return f"{top.bot} {'won' if over else 'leads'}, by more than luck can explain."
    if top.chips_low is None:
        return "There are too few deals to tell any bots apart."
    close = [row.bot for row in ranked if row.rank_low == 1]
    close = close if len(close) > 1 else [row.bot for row in ranked[: top.rank_high]]
    return f"Too close to call: {listed(close)} cannot yet be told apart for first place."


def own_result(result: Result, bot: str, subject: str = "It") -> str | None:
    """For that bot's own view: its place and what gave it that, or why it has none."""
    if why := result.cannot_win.get(bot):
        reasons = {CannotWin.HOSTS: "is the host's own", CannotWin.WITHDRAWN: "was withdrawn"}
        unranked = "was disqualified in the play-off" if bot in result.out_in_playoff else "is not ranked"
        return f"{subject} {reasons.get(why, unranked)}, so it has no place."
    row = result.of(bot)
    if row is None:
        return None
    scored = with_margin(row, result.league.measure)
    if len(result.placed) == 1:
        return f"{subject} came 1st, as the only bot that can win, with {scored}."
    place = f"{subject} came {ordinal(row.rank or 0)} of {len(result.placed):,}"
    if row.decided and sum(bool(other.decided) for other in result.placed) == 1:
        return f"{place}, with {scored} in the play-off, as the only finalist that can win."
    if row.decided:
        return f"{place}, with {scored} in the play-off. Among the finalists that is {HOW_SURE[row.decided]}."
    behind = ", behind the play-off's finalists" if result.playoff and result.placed[0].decided else ""
    return f"{place}{behind}, with {scored} in the league."
