"""Matches, as data for the page's script."""

from typing import Any

from arena.game.rules import Rules
from arena.report.story import percent, tell
from arena.store.matches import Match
from arena.store.snapshot import Snapshot

BLURBS = {
    "biggest win": "{name} finished {chips:,} chips up.",
    "broken bank": "{name}'s bank ran out, leaving {chips:,} chips unpaid.",
    "comeback": "{name} was {chips:,} chips down, and won.",
}


def notable_matches(snapshot: Snapshot) -> list[dict[str, Any]]:
    return [
        replay(
            match,
            snapshot.run.league.rules,
            seat,
            kind.capitalize(),
            BLURBS[kind].format(name=match.bots[seat], chips=chips),
        )
        for (kind, _, seat, chips), match in snapshot.notable
    ]


def replay(match: Match, rules: Rules, star: int, title: str = "", blurb: str = "") -> dict[str, Any]:
    """`star` is the seat to follow."""
    names, scenes, ending = tell(match, rules)
    hands = [
        {
            "banker": scene.banker,
            "seats": [
                seat._asdict() | {"chance": round(seat.chance, 3), "odds": percent(seat.chance)}
                for seat in scene.seats
            ],
            "lines": scene.before + scene.after + ([ending] if scene is scenes[-1] else []),
        }
        for scene in scenes
    ]
    blurb = f"Match {match.number}" + (f": {blurb}" if blurb else "")
    return {"title": title, "blurb": blurb, "star": star, "names": names, "hands": hands}
