"""A review of a bot's bets and draws, as charts and words or as JSON."""

from collections.abc import Iterator, Sequence
from math import isnan
from textwrap import fill

from arena.authoring.bets import FAR, STANDINGS, STRETCHES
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


def as_json(review: Review) -> str:
    record: dict[str, object] = {name: getattr(review, name) for name in ("rules", "seats", "by", "against")}
    record["costs"] = {decision: cost._asdict() for decision, cost in review.costs.items()}
    for decision in ("bet", "draw"):
        name = f"cost_of_{decision}s"
        record |= zip((name, f"{name}_low", f"{name}_high"), review.costs.get(decision, [None] * 3))
    draws = review.draws
    record["loss_as_player"] = draws and draws.loss_as_player
    record["loss_as_banker"] = draws and draws.loss_as_banker
    record["bets"] = None if review.bets is None else list(_bet_records(review.bets))
    record["mistakes"] = draws and [
        {key: value for key, value in mistake._asdict().items() if key != "kind"}
        for mistake in draws.mistakes
    ]
    return text.as_json(record)


def _bet_records(bets: Floats) -> Iterator[dict[str, object]]:
    for row, standing in enumerate(STANDINGS):
        for column, stretch in enumerate(STRETCHES):
            own, reference = (None if isnan(bet) else bet for bet in bets[:, row, column].tolist())
            yield {"standing": standing, "hands_left": stretch, "bet": own, "reference": reference}


def introduction(name: str, review: Review) -> str:
    among = "the house bots" if review.house else "the bundled bots"
    return (
        f"Under {review.rules} rules at {listed(list(map(str, review.seats)), 7)} seats, among "
        f"{among}, {name} "
        f"would gain this many {MEASURES[review.by].unit} by making one decision as {review.against} does. "
        f"A negative figure means that it does better than {review.against}."
    )


def as_text(name: str, review: Review) -> str:
    costs = (
        "  {:<6}{:+z8.2f}  (between {:+z.2f} and {:+z.2f})".format(decision, *cost)
        for decision, cost in review.costs.items()
    )
    parts = [fill(introduction(name, review), 100), "\n".join(costs)]
    if review.bets is not None:
        parts.append(
            f"Its mean bet / that of {review.against}, over {review.matches:,} matches. "
            f"Far behind is by over {FAR} of the largest bet."
        )
        parts.append(table(bet_columns(review.bets), STRETCHES))
    if review.draws:
        parts.append(of_draws(name, review.draws))
    return "\n\n".join(parts)


def bet_columns(means: Floats) -> dict[str, Sequence[object]]:
    def cell(bets: Floats) -> str:
        return " / ".join(f"{'-' if isnan(bet) else round(bet):>3}" for bet in bets)

    columns = {stretch: list(map(cell, column)) for stretch, column in zip(STRETCHES, means.T)}
    return {"Hands left": STANDINGS, **columns}


def draw_charts(review: Draws) -> list[list[str]]:
    charts = []
    for situation, draws in zip(SITUATIONS, review.chances):
        marked = [mistake.kind for mistake in review.mistakes if mistake.situation == situation]
        charts.append([f"As {situation}", *chart(draws, marked)])
    return charts


def draws_lost(name: str, review: Draws) -> str:
    return (
        f"Heads-up, to an opponent who knows how it draws, {name} gives up, in percent of the bet per hand:\n"
        f"  as player  {review.loss_as_player:.3f}%\n  as banker  {review.loss_as_banker:.3f}%\n"
        f"For scale, the bank's whole edge under perfect play is {review.edge:.3f}%."
    )


def draw_mistakes(review: Draws) -> str:
    worst = "\n".join(
        f"  {mistake.cost:.3f}%  {_in_words(mistake)}" for mistake in review.mistakes[:COSTLIEST]
    )
    count = counted(len(review.mistakes), "mistake")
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
