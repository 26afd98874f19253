"""What the site's editor offers after a dot."""

from arena.game.rules import Rules
from arena.strategy.fields import PAST_HAND, VIEW

HAND = {
    "points": "The last digit of the sum of its cards.",
    "deng": "What it multiplies the bet by, if it wins.",
    "kind": "Such as pok, straight or points.",
    "cards": "Its two or three cards, a drawn card last.",
}
CARD = {"rank": "From 1 (ace) to 13 (king).", "suit": "c, d, h or s."}


def completions(rules: Rules) -> dict[str, dict[str, str]]:
    """By what comes before the dot, each name with its meaning. `[]` stands for any index."""
    view, past = (
        {
            name: f"By seat. {field.meaning}" if field.by_seat else field.meaning
            for name, field in fields.items()
        }
        for fields in (VIEW, PAST_HAND)
    )
    view |= {
        "history": "The match's earlier hands, oldest first.",
        "rules": "This table's settings.",
        "rank_by": "What the standings go by.",
    }
    return {
        "view": view,
        "hand": HAND,
        "hands[]": HAND,
        "shown[]": HAND,
        "card": CARD,
        "cards[]": CARD,
        "history[]": past,
        "rules": dict.fromkeys(rules.at(2).settings(), "A setting of this table."),
    }
