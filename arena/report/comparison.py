"""The answer to "is it better?" in a sentence."""

from arena.scoring.measures import Measure
from arena.tasks.compare import Comparison, Duel


def as_text(duel: Duel, found: Comparison, by: Measure) -> str:
    a, b = duel.a.name, duel.b.name
    if a == b:
        a, b = f"{a} (A)", f"{b} (B)"
    scale, unit = by.points, by.unit
    gap, low, high = found.difference * scale, found.low * scale, found.high * scale
    if found.verdict == "b":
        a, b, gap, low, high = b, a, -gap, -high, -low

    if found.verdict != "undecided":
        answer = f"{a} is better than {b}, by {gap:.2f} {unit} (between {low:.2f} and {high:.2f})."
    elif low == high:
        answer = f"Undecided: {a} and {b} scored the same at every deal."
    else:
        answer = f"Undecided: {a} less {b} is between {low:+.2f} and {high:+.2f} {unit}."
    filled = f", the others filled by {duel.filler.name}" if duel.seats > 2 else ""
    return (
        f"{answer}\n{found.matches:,} matches, {duel.terms.rules.preset} rules, {duel.seats} seats{filled}."
    )
