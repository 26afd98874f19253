"""The notable matches, as data for the page's script."""

from typing import Any

from sqlite_utils import Database

from arena.report.story import tell
from arena.store.insights import highlights_in
from arena.store.matches import find_match
from arena.store.runs import Run

BLURBS = {
    "biggest win": "{name} finished {chips:,} chips up.",
    "broken bank": "{name}'s bank ran out, leaving {chips:,} chips unpaid.",
    "comeback": "{name} was {chips:,} chips down, and won.",
}


def notable_matches(db: Database, run: Run) -> list[dict[str, Any]]:
    found, rules = [], run.league.rules
    for kind, number, seat, chips in highlights_in(db, run):
        names, scenes, ending = tell(find_match(db, run, number), rules)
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
