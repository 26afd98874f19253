"""A review of a bot's draws, as charts and words or as JSON."""

import json

from arena.report.text import counted
from arena.solver.charts import chart
from arena.solver.equilibrium import SITUATIONS, solve
from arena.solver.mistakes import Mistake
from arena.tasks.review import Review

COSTLIEST = 8
WIDTH = 32


def as_json(review: Review) -> str:
    mistakes = [
        {key: value for key, value in each._asdict().items() if key != "kind"} for each in review.mistakes
    ]
    losses = {"loss_as_player": review.loss_as_player, "loss_as_banker": review.loss_as_banker}
    return json.dumps(losses | {"mistakes": mistakes}, indent=2)


def as_text(name: str, review: Review) -> str:
    charts = []
    for situation, draws in zip(SITUATIONS, review.draws):
        marked = [each.kind for each in review.mistakes if each.situation == situation]
        charts.append([f"As {situation}", *chart(draws, marked)])
    worst = "\n".join(f"  {each.cost:.3f}%  {_in_words(each)}" for each in review.mistakes[:COSTLIEST])
    count = counted(len(review.mistakes), "mistake")
    sampled = f"It answers at random, so these are estimates from {review.questions:,} answers."
    parts = [
        f"To an opponent who knows how it draws, {name} gives up, in percent of the bet per hand:\n"
        f"  as player  {review.loss_as_player:.3f}%\n  as banker  {review.loss_as_banker:.3f}%\n"
        f"For scale, the bank's whole edge under perfect play is {-100 * solve().value:.3f}%.",
        "\n".join("".join(part.ljust(WIDTH) for part in line).rstrip() for line in zip(*charts)),
        "D draws, s stands, ? does either, - is a Pok, * is a mistake. One suit is above the diagonal.",
        f"{count}. The costliest, with what each costs against perfect play:\n{worst}"
        if worst
        else "No mistakes.",
        sampled if review.random else "",
        "This judges draws in the first hand of a heads-up classic match, and not bets or larger tables.",
    ]
    return "\n\n".join(filter(None, parts))


def _in_words(mistake: Mistake) -> str:
    wrong, often = ("stands", 1 - mistake.draws) if mistake.best == "draw" else ("draws", mistake.draws)
    hand = f"{mistake.hand} ({counted(mistake.points, 'point')})"
    sometimes = f" {often:.0%} of the time" if often < 1 else ""
    return f"As {mistake.situation}, it {wrong} on {hand}{sometimes}, and should {mistake.best}."
