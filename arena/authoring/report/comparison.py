"""The answer to "is it better?" in a sentence."""

from collections.abc import Mapping
from typing import Any

from arena.authoring.compare import Comparison, Matchup
from arena.report.text import listed
from arena.scoring.measures import Measure

STOPPED = {
    "interrupted": "It was interrupted",
    "minutes": "Its time ran out",
    "matches": "It reached --matches",
}
WHY_UNDECIDED: dict[str | None, str] = {  # on a contest's site
    "minutes": (
        "Its time ran out, as the machine was busy or the bots are slow. "
        "It will be played to the end when the machine is free."
    ),
    "matches": "They are too close to tell apart in the matches that a comparison has.",
}


def so_far(found: Comparison, measure: Measure) -> str:
    if found.low is None or found.high is None:
        return "too few matches to say anything yet"
    return (
        f"between {found.low * measure.points:+z.2f} and {found.high * measure.points:+z.2f} {measure.unit}"
    )


def answer(a: str, b: str, found: Comparison, measure: Measure) -> str:
    if found.difference is None or found.low is None or found.high is None:
        return "Undecided: too few matches were played to say anything."
    gap, low, high = (figure * measure.points for figure in (found.difference, found.low, found.high))
    if found.verdict == "a":
        return f"{a} is better than {b}, by {gap:.2f} {measure.unit} (between {low:.2f} and {high:.2f})."
    if found.verdict == "b":
        return f"{b} is better than {a}, by {-gap:.2f} {measure.unit} (between {-high:.2f} and {-low:.2f})."
    if low == high:
        return f"Undecided: {a} and {b} scored the same at every deal."
    return f"Undecided: {a} less {b} is {so_far(found, measure)}."


def as_text(matchup: Matchup, found: Comparison) -> str:
    a = matchup.a.name
    b = matchup.b.name
    if a == b:
        a = f"{a} (A)"
        b = f"{b} (B)"
    league = matchup.league
    opponents = listed([code.name for code in matchup.opponents], 15)
    if matchup.heads_up:
        played = f"They played {found.matches:,} matches against each other"
    else:
        played = (
            f"Each played {matchup.matches_each(found):,} matches ({found.matches:,} in all), on the same "
            f"deals"
        )
    lines = [
        answer(a, b, found, league.measure),
        f"{played}, under {league.rules.preset} rules at {listed(list(map(str, league.seats)), 7)} seats.",
    ]
    if opponents:
        rival = " They also met each other, as in the league." if matchup.meet else " They did not meet."
        lines.append(f"The opponents were {opponents}.{rival}")
    if found.stopped:
        lines.append(f"{STOPPED[found.stopped]}, so this is what is known so far.")
    return "\n".join(lines)


def of_versions(version: int, previous: int, record: Mapping[str, Any], measure: Measure) -> str:
    found = Comparison._make(record[key] for key in Comparison._fields)
    words = answer(f"version {version}", f"version {previous}", found, measure)
    why = WHY_UNDECIDED.get(found.stopped, "") if found.verdict == "undecided" else ""
    return f"{words[0].upper()}{words[1:]} {why}".strip()
