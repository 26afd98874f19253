"""A match as a line of JSON."""

import msgspec

from arena.game.rules import Rules
from arena.store.matches import Match


def as_json_line(match: Match, rules: Rules) -> bytes:
    hands = [
        {
            "banker": turn.banker,
            "bets": turn.bets,
            "cards": [str(hand).split() if hand else [] for hand in turn.hands],
            "chips_before": turn.chips_before,
            "chips_after": turn.chips_after,
            **(
                {"caught": [seat for seat, was in enumerate(turn.caught) if was]}
                if rules.asks("catch")
                else {}
            ),
            **rules.export(turn.notes),
        }
        for turn in match.turns
        if turn.banker is not None
    ]
    line = {
        "match": match.number,
        "deal": match.deal,
        "bots": match.bots,
        "scores": match.scores,
        "hands": hands,
        **({"void": True} if match.void else {}),
    }
    return msgspec.json.encode(line)
