"""A review of a bot's bets and draws, as charts and words or as JSON."""

import json
from collections.abc import Sequence
from math import isnan

from arena.game.codes import Floats
from arena.report.text import counted, table
from arena.scoring.estimates import Figure
from arena.scoring.habits import FAR, STANDINGS, STRETCHES
from arena.solver.charts import chart
from arena.solver.equilibrium import SITUATIONS, solve
from arena.solver.mistakes import Mistake
from arena.tasks.authoring.draws import Draws
from arena.tasks.authoring.review import REFERENCE, Review

COSTLIEST = 8
WIDTH = 32


def as_json(review: Review) -> str:
    record: dict[str, object] = {}
    for name in ("cost_of_bets", "cost_of_draws"):
        record |= zip((name, f"{name}_low", f"{name}_high"), getattr(review, name))
    draws = review.draws
    record |= {"loss_as_player": draws.loss_as_player, "loss_as_banker": draws.loss_as_banker}
    record["bets"] = [
        {"standing": standing, "hands_left": stretch}
        | {
            key: None if isnan(bet) else bet
            for key, bet in zip(("bet", "reference"), review.bets[:, row, column].tolist())
        }
        for row, standing in enumerate(STANDINGS)
        for column, stretch in enumerate(STRETCHES)
    ]
    record["mistakes"] = [
        {key: value for key, value in mistake._asdict().items() if key != "kind"}
        for mistake in draws.mistakes
    ]
    return json.dumps(record, indent=2)


def as_text(name: str, review: Review) -> str:
    def cost(figure: Figure) -> str:
        return "{:+z6.2f}  (between {:+z.2f} and {:+z.2f})".format(*figure)

    parts = [
        f"At six seats among the bundled bots, {name} would gain this many points of win share\n"
        f"  by betting as {REFERENCE} does  {cost(review.cost_of_bets)}\n"
        f"  by drawing as {REFERENCE} does  {cost(review.cost_of_draws)}",
        f"Its mean bet / that of {REFERENCE}, over {review.matches:,} matches. "
        f"Far behind is by over {FAR} of the largest bet.",
        table(bet_columns(review), STRETCHES),
        of_draws(name, review.draws),
    ]
    return "\n\n".join(parts)


def bet_columns(review: Review) -> dict[str, Sequence[object]]:
    def cell(bets: Floats) -> str:
        return " / ".join(f"{'-' if isnan(bet) else round(bet):>3}" for bet in bets)

    return {
        "Hands left": STANDINGS,
        **{stretch: list(map(cell, column)) for stretch, column in zip(STRETCHES, review.bets.T)},
    }


def of_draws(name: str, review: Draws) -> str:
    charts = []
    for situation, draws in zip(SITUATIONS, review.chances):
        marked = [mistake.kind for mistake in review.mistakes if mistake.situation == situation]
        charts.append([f"As {situation}", *chart(draws, marked)])
    worst = "\n".join(
        f"  {mistake.cost:.3f}%  {_in_words(mistake)}" for mistake in review.mistakes[:COSTLIEST]
    )
    count = counted(len(review.mistakes), "mistake")
    sampled = f"It answers at random, so these are estimates from {review.questions:,} answers."
    parts = [
        f"Heads-up, to an opponent who knows how it draws, {name} gives up, in percent of the bet per hand:\n"
        f"  as player  {review.loss_as_player:.3f}%\n  as banker  {review.loss_as_banker:.3f}%\n"
        f"For scale, the bank's whole edge under perfect play is {-100 * solve().value:.3f}%.",
        "\n".join("".join(part.ljust(WIDTH) for part in line).rstrip() for line in zip(*charts)),
        "D draws, s stands, ? does either, - is a Pok, * is a mistake. One suit is above the diagonal.",
        f"{count}. The costliest, with what each costs against perfect play:\n{worst}"
        if worst
        else "No mistakes.",
        sampled if review.random else "",
    ]
    return "\n\n".join(filter(None, parts))


def _in_words(mistake: Mistake) -> str:
    wrong, often = ("stands", 1 - mistake.draws) if mistake.best == "draw" else ("draws", mistake.draws)
    hand = f"{mistake.hand} ({counted(mistake.points, 'point')})"
    sometimes = f" {often:.0%} of the time" if often < 1 else ""
    return f"As {mistake.situation}, it {wrong} on {hand}{sometimes}, and should {mistake.best}."
