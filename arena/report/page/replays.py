"""Matches, as data for the page's script."""

from itertools import compress
from typing import Any

from arena.game.rules import Rules
from arena.report.story import percent, tell
from arena.store.matches import Match
from arena.store.snapshot import Snapshot

BLURBS = {
    "biggest win": "{name} finished {chips:,} chips up.",
    "broken bank": "{name}'s bank ran out, leaving {chips:,} chips unpaid.",
    "catch": "{name} took {chips:,} chips with one catch.",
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
            _hand_of_catch(match, seat, chips) if kind == "catch" else 0,
        )
        for (kind, _, seat, chips), match in snapshot.notable
    ]


def _hand_of_catch(match: Match, banker: int, chips: int) -> int:
    dealt = (turn for turn in match.turns if turn.banker is not None)
    for hand, turn in enumerate(dealt):
        if turn.banker == banker and -sum(compress(turn.paid, turn.caught)) == chips:
            return hand
    return 0


def replay(
    match: Match, rules: Rules, star: int, title: str = "", blurb: str = "", start: int = 0
) -> dict[str, Any]:
    """`star` is the seat to follow, and `start` the hand to show first, from 0."""
    names, scenes, ending = tell(match, rules, with_reasons=True)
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
    return {"title": title, "blurb": blurb, "star": star, "start": start, "names": names, "hands": hands}
