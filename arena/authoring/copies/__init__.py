"""Compares bots' source: with each other, with the starter and with the bundled bots."""

from collections import defaultdict
from typing import Any

from arena.authoring.copies.likeness import fingerprint
from arena.authoring.copies.similarity import similar
from arena.entries.bundled import bundled_bots
from arena.entries.code import BotCode
from arena.entries.starters import all_starters


def find_copies(bots: list[BotCode], house: list[BotCode]) -> tuple[list[list[str]], list[dict[str, Any]]]:
    """The copies, with the starter and the bundled bots among them, and the other pairs that are close."""
    ours = all_starters() + bundled_bots()
    alike: dict[str, dict[str, None]] = defaultdict(dict)
    for code in bots + ours:
        alike[fingerprint(code)][code.name] = None
    copies = [list(names) for names in alike.values() if len(names) > 1]
    original = {name: names[0] for names in copies for name in names}
    close = [
        pair._asdict()
        for pair in similar(bots, ours + house)
        if original.get(pair.a, pair.a) != original.get(pair.b, pair.b)
    ]
    return copies, close
