"""The answer to "is it better?" in a sentence."""

from typing import Any

from arena.report.text import listed
from arena.tasks.authoring.compare import Comparison, Matchup


def as_record(matchup: Matchup, found: Comparison) -> dict[str, Any]:
    names = [code.name for code in matchup.opponents]
    league = matchup.league
    return found._asdict() | {
        "filler": ", ".join(names) or None,
        "field": names,
        "seats": league.seats,
        "by": league.rank_by,
    }


def as_text(matchup: Matchup, found: Comparison) -> str:
    a, b, league = matchup.a.name, matchup.b.name, matchup.league
    if a == b:
        a = f"{a} (A)"
        b = f"{b} (B)"
    unit = league.measure.unit
    gap, low, high = (figure * league.measure.points for figure in (found.difference, found.low, found.high))
    if found.verdict == "b":
        a, b, gap, low, high = b, a, -gap, -high, -low

    if found.verdict != "undecided":
        answer = f"{a} is better than {b}, by {gap:.2f} {unit} (between {low:.2f} and {high:.2f})."
    elif low == high:
        answer = f"Undecided: {a} and {b} scored the same at every deal."
    else:
        answer = f"Undecided: {a} less {b} is between {low:+z.2f} and {high:+z.2f} {unit}."
    names = listed([code.name for code in matchup.opponents], 15)
    opponents = f"each at the same deals among {names}" if names else "against each other"
    sizes = listed(list(map(str, league.seats)), 7)
    return f"{answer}\n{found.matches:,} matches, {league.rules.preset} rules, {sizes} seats, {opponents}."
