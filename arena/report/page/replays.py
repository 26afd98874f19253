"""The notable matches, as data for the page's script."""

from typing import Any

from arena.report.story import tell
from arena.store.snapshot import Snapshot

BLURBS = {
    "biggest win": "{name} finished {chips:,} chips up.",
    "broken bank": "{name}'s bank ran out, leaving {chips:,} chips unpaid.",
    "comeback": "{name} was {chips:,} chips down, and won.",
}


def notable_matches(snapshot: Snapshot) -> list[dict[str, Any]]:
    found, rules = [], snapshot.run.league.rules
    for (kind, number, seat, chips), match in snapshot.notable:
        names, scenes, ending = tell(match, rules)
        hands = [
            {
                "banker": scene.banker,
                "seats": [each._asdict() for each in scene.seats],
                "lines": scene.before + scene.after + ([ending] if scene is scenes[-1] else []),
            }
            for scene in scenes
        ]
        blurb = f"Match {number}: {BLURBS[kind].format(name=names[seat], chips=chips)}"
        found.append(
            {"title": kind.capitalize(), "blurb": blurb, "star": seat, "names": names, "hands": hands}
        )
    return found
