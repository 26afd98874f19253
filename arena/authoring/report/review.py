"""A review, as words and charts or as JSON."""

from collections.abc import Iterator, Sequence
from math import floor, isnan, log10
from textwrap import fill, wrap

from arena.authoring.advice.adviser import Advice
from arena.authoring.bets import FAR, STANDINGS, STRETCHES
from arena.authoring.costs import Costs
from arena.authoring.draws import Draws
from arena.authoring.review import Review
from arena.authoring.solver.charts import chart
from arena.authoring.solver.equilibrium import SITUATIONS
from arena.authoring.solver.mistakes import Mistake
from arena.game.codes import Floats
from arena.report import text
from arena.report.text import counted, listed, table
from arena.scoring.measures import MEASURES

COSTLIEST = 8
WIDTH = 32
ADVICE_KEYS = ("decision", "when", "answer", "words", "code", "where", "gain", "low", "high")
NO_CHARTS = "Its draws are not charted. Perfect play is known only for two seats, where nobody can catch."
MEASURED = "Each gain was measured on fresh deals, and its range is a 95% interval."
SHORTENED = (
    "It was slow to answer, or the machine was busy. So it played fewer matches than usual, "
    "and even a large gain may have been missed."
)


def as_json(review: Review) -> str:
    costs = review.costs
    assert costs
    record: dict[str, object] = {name: getattr(review, name) for name in ("rules", "seats", "by")}
    record["against"] = costs.against
    record["advice"] = [{key: getattr(advice, key) for key in ADVICE_KEYS} for advice in review.advice or ()]
    record["costs"] = {
        name: dict(zip(("cost", "low", "high"), cost)) for name, cost in costs.by_decision.items()
    }
    for decision in ("bet", "draw"):
        name = f"cost_of_{decision}s"
        record |= zip((name, f"{name}_low", f"{name}_high"), costs.by_decision.get(decision, [None] * 3))
    draws = review.draws
    record["loss_as_player"] = draws and draws.loss_as_player
    record["loss_as_banker"] = draws and draws.loss_as_banker
    record["bets"] = None if costs.bets is None else list(_bet_records(costs.bets))
    record["mistakes"] = (
        draws
        and draws.mistakes
        and [
            {key: value for key, value in mistake._asdict().items() if key != "kind"}
            for mistake in draws.mistakes
        ]
    )
    return text.as_json(record)


def _bet_records(bets: Floats) -> Iterator[dict[str, object]]:
    for row, standing in enumerate(STANDINGS):
        for column, stretch in enumerate(STRETCHES):
            own, reference = (None if isnan(bet) else bet for bet in bets[:, row, column].tolist())
            yield {"standing": standing, "hands_left": stretch, "bet": own, "reference": reference}


def introduction(name: str, review: Review) -> str:
    among = "the house bots" if review.house else "the bundled bots"
    where = f"under {review.rules} rules at {listed(list(map(str, review.seats)), 7)} seats, among {among}"
    if not review.advice:
        words = (
            f"In {review.matches:,} matches {where}, no simple change was found that clearly helps {name}."
        )
    elif len(review.advice) == 1:
        words = f"This change makes {name} better {where}. No other was found that clearly does."
    else:
        words = f"These changes make {name} better {where}. Each gain is on top of the ones before it."
    return f"{words} {SHORTENED}" if review.is_shortened else words


def gain_in_words(advice: Advice, review: Review) -> str:
    decimals = max(1, -floor(log10(advice.low)))  # so that its low end does not read as 0
    gain, low, high = (f"{value:,.{decimals}f}" for value in (advice.gain, advice.low, advice.high))
    return f"+{gain} {MEASURES[review.by].unit} ({low} to {high})"


def as_text(name: str, review: Review, details: bool) -> str:
    parts = [fill(introduction(name, review), 100)]
    for number, advice in enumerate(review.advice or (), 1):
        parts.append(_of_advice(number, advice, review))
    if review.advice:
        parts.append(MEASURED)
    if review.costs:
        parts.append(_of_costs(name, review, review.costs))
    if details and review.costs and review.costs.bets is not None:
        parts.append(
            f"Its mean bet / that of {review.costs.against}. Far behind means more than "
            f"{FAR} of the largest bets behind the leader."
        )
        parts.append(table(bet_columns(review.costs.bets), STRETCHES))
    if details and review.draws:
        parts.append(NO_CHARTS if review.draws.mistakes is None else of_draws(name, review.draws))
    return "\n\n".join(parts)


def _of_advice(number: int, advice: Advice, review: Review) -> str:
    lines = [*wrap(advice.words, 97), gain_in_words(advice, review), *wrap(advice.where or "", 97)]
    words = f"{number}. " + "\n   ".join(lines)
    if not advice.code:
        return words
    if "\n" in advice.code:  # with a margin, Python that is copied from the terminal would not load
        return f"{words}\n\n{advice.code}"
    return f"{words}\n       {advice.code}"


def _of_costs(name: str, review: Review, costs: Costs) -> str:
    words = (
        f"As it is now, {name} would gain this many {MEASURES[review.by].unit} by making one decision as "
        f"{costs.against} does, or lose them if the figure is negative. Each is measured alone, and "
        f"decisions affect each other, so these do not add up to the gap between the two."
    )
    rows = (
        "  {:<6}{:+z8.2f}  (between {:+z.2f} and {:+z.2f})".format(decision, *cost)
        for decision, cost in costs.by_decision.items()
    )
    return "\n".join([fill(words, 100), *rows])


def bet_columns(means: Floats) -> dict[str, Sequence[object]]:
    def cell(bets: Floats) -> str:
        return " / ".join(f"{'-' if isnan(bet) else round(bet):>3}" for bet in bets)

    columns = {stretch: list(map(cell, column)) for stretch, column in zip(STRETCHES, means.T)}
    return {"Hands left": STANDINGS, **columns}


def draw_charts(review: Draws) -> list[list[str]]:
    charts = []
    for situation, draws in zip(SITUATIONS, review.chances):
        marked = [mistake.kind for mistake in review.mistakes or () if mistake.situation == situation]
        charts.append([f"As {situation}", *chart(draws, marked)])
    return charts


def draws_lost(name: str, review: Draws) -> str:
    return (
        f"Heads-up, to an opponent who knows how it draws, {name} gives up, in percent of the bet per hand:\n"
        f"  as player  {review.loss_as_player:.3f}%\n  as banker  {review.loss_as_banker:.3f}%\n"
        f"For scale, the bank's whole edge under perfect play is {review.edge:.3f}%."
    )


def draw_mistakes(review: Draws) -> str:
    mistakes = review.mistakes or []
    worst = "\n".join(f"  {mistake.cost:.3f}%  {_in_words(mistake)}" for mistake in mistakes[:COSTLIEST])
    count = counted(len(mistakes), "mistake")
    parts = [
        "D draws, s stands, ? does either, - is a Pok, * is a mistake. One suit is above the diagonal.",
        f"{count}. The costliest, with what each costs against perfect play:\n{worst}"
        if worst
        else "No mistakes.",
    ]
    if review.random:
        parts.append(f"It answers at random, so these are estimates from {review.questions:,} answers.")
    return "\n\n".join(parts)


def of_draws(name: str, review: Draws) -> str:
    lines = ("".join(part.ljust(WIDTH) for part in line).rstrip() for line in zip(*draw_charts(review)))
    return "\n\n".join([draws_lost(name, review), "\n".join(lines), draw_mistakes(review)])


def _in_words(mistake: Mistake) -> str:
    wrong, often = ("stands", 1 - mistake.draws) if mistake.best == "draw" else ("draws", mistake.draws)
    hand = f"{mistake.hand} ({counted(mistake.points, 'point')})"
    sometimes = f" {often:.0%} of the time" if often < 1 else ""
    return f"As {mistake.situation}, it {wrong} on {hand}{sometimes}, and should {mistake.best}."
