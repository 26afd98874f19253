"""Makes up bots, and writes advice into them just as an author is told to."""

import re
from textwrap import indent

PLAIN = """
import random

class Bot:
    def bet(self, view):
        return {bet}

    def draw(self, view):
        return view.hand.points <= {limit} or random.random() < {whim}
"""
# It raises its bet after a loss, and draws by how many hands it has been asked about.
NOTES = """
class Bot:
    def __init__(self):
        self.chips, self.losses, self.asked = 0, 0, 0

    def bet(self, view):
        self.losses = self.losses + 1 if view.chips[view.seat] < self.chips else 0
        self.chips = view.chips[view.seat]
        return view.legal_bets[min({step} * self.losses, len(view.legal_bets) - 1)]

    def draw(self, state):
        self.asked += 1
        return state.hand.points <= {limit} + self.asked % 2
"""
BATCHED = """
import numpy as np

class Bot:
    batched = True

    def bet(self, views):
        answers = views.legal_bets[:, {step}]
        return answers

    def draw(self, views):
        answers = views.hand.points <= {limit} + views.is_banker
        return answers
"""
JAVASCRIPT = """
class Bot {{
  bet(view) {{
    return view.legal_bets.at(view.hands_left < {step} ? -1 : 0);
  }}
  draw(view) {{
    return view.hand.points + view.hand.deng <= {limit} + 1;
  }}
}}
"""
STYLES = {"plain": PLAIN, "notes": NOTES, "batched": BATCHED, "js": JAVASCRIPT}
BETS = ["view.legal_bets[0]", "view.legal_bets[-1]", "random.choice(view.legal_bets)"]


def made_up(style, chance):
    """Its source, and its file's ending."""
    source = STYLES[style].format(
        bet=chance.choice(BETS),
        limit=chance.choice([1, 2, 3, 5, 6]),
        whim=chance.choice([0, 0.2]),
        step=chance.randrange(1, 6),
    )
    return source, ".js" if style == "js" else ".py"


def followed(source, advice):
    code, where, name = advice["code"], advice["where"], advice["decision"]
    margin = "    " if "class Bot {" in source else "        "
    if "end of your" in where:
        return f"{source}\n{code}\n"
    if where.startswith("Add this method"):
        draw = re.search(r"( *)(def )?\bdraw\(\w", source)
        return f"{source[: draw.start()]}{indent(code, draw[1])}\n{source[draw.start() :]}"
    if renamed := re.match(r"Where \w+ is defined, change its name to (\w+)", where):
        defined = re.search(
            rf"((?:export )?(?:function |const )?|[\w.]+\.)\b{name}(?=\(\w*\) {{| =|:)", source
        )
        before, after = source[: defined.start()], source[defined.end() :]
        if "wherever your own code calls it" in where:
            before, after = (part.replace(f".{name}(", f".{renamed[1]}(") for part in (before, after))
        return f"{before}{code}\n{defined[1]}{renamed[1]}{after}"
    name = re.fullmatch(r"Put this at the top of (\w+):", where)[1]
    place = re.search(rf"def {name}\(.*\n|\b{name}( = function )?\(\w+\) {{", source).end()
    return f"{source[:place]}{margin}{code}\n{source[place:]}"


def versions(source, advice):
    """As it is, and then with each change in turn."""
    found = [source]
    for each in advice:
        found.append(followed(found[-1], each))
    return found


def gains_in(standings, count, by):
    """Of the bots v1, v2 and so on, each over the one before."""
    scores = {row["bot"]: row["chips"] if by == "chips" else 100 * row["win_share"] for row in standings}
    return [scores[f"v{number + 1}"] - scores[f"v{number}"] for number in range(count)]
