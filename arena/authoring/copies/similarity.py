"""Finds bots that are nearly the same, by the runs of words that they share, whatever their names and
layout."""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arena.capped import OverCap, capped
from arena.entries.code import SOURCES, BotCode
from arena.strategy.view import FIELDS

RUN = 10  # words and signs
LEAST_SHARED = 50  # runs, which is about six lines; honest small bots have fewer of their own
LEAST_SHARE = 0.7
COMMON = 0.5  # of a class of ten or more: what so many have came from the lecturer
MOST_CHARACTERS = 200_000  # of each bot
COMMENT = r'''\#[^\n]*|"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)'''


def words_of(path: str, source: bytes) -> list[str]:
    """Its words and signs, without its comments."""
    comment = JAVASCRIPT_COMMENT if path.endswith(".js") else COMMENT
    return [
        word for word in re.findall(f"{comment}|({WORD})", source.decode(errors="replace")) if word.strip(";")
    ]


def is_own_name(word: str) -> bool:
    return word not in KEPT and word.lstrip(".").isidentifier()


def _runs(code: BotCode) -> set[int]:
    """Empty, if it is too hard to read."""
    try:
        return capped(_read_runs, code)
    except OverCap:
        return set()


def _read_runs(code: BotCode) -> set[int]:
    words: list[str] = []
    room = MOST_CHARACTERS
    for path in sorted(path for path in code.files if path.endswith(SOURCES)):
        words += map(_plain, words_of(path, code.files[path][: max(room, 0)]))
        room -= len(code.files[path])
    return set(map(hash, zip(*(words[start:] for start in range(RUN)))))


def _plain(word: str) -> str:
    """The author's own names and texts all read alike."""
    if word[0] in "\"'":
        return "text"
    return "name" if is_own_name(word) else word


ATTRIBUTES = (*FIELDS, "history", "rules", "points", "deng", "cards", "rank", "suit", "kind", "hands")
JAVASCRIPT_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
WORD = r""""[^"\n]*"?|'[^'\n]*'?|\d[\w.]*|\.?\w+|\S"""
JAVASCRIPT_WORDS = "const let var function this new of true false null Math switch case export"
KEPT = {*keyword.kwlist, *dir(builtins), *JAVASCRIPT_WORDS.split(), *(f".{name}" for name in ATTRIBUTES)}


class Similar(NamedTuple):
    a: str
    b: str
    share: float  # of the shorter one's own code


def similar(bots: Sequence[BotCode], given: Iterable[BotCode]) -> list[Similar]:
    """Most alike first. What comes from the `given` bots is left out."""
    from scipy.sparse import csr_array, triu

    handed_out = set[int]().union(*map(_runs, given))
    runs = [_runs(code) - handed_out for code in bots]
    holders = Counter(run for own in set(map(frozenset, runs)) for run in own)
    most = max(COMMON * len(bots), 10)
    runs = [{run for run in own if holders[run] <= most} for own in runs]
    column = {run: place for place, run in enumerate(holders)}
    sizes = np.array([len(own) for own in runs], int)
    columns = np.array([column[run] for own in runs for run in own], int)
    has = csr_array((np.ones(len(columns), int), columns, [0, *sizes.cumsum()]), (len(bots), len(column)))
    shared = triu(has @ has.T, 1).tocoo()
    share = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    close = (shared.data >= LEAST_SHARED) & (share >= LEAST_SHARE)
    pairs = zip(shared.row[close], shared.col[close], share[close].round(3).tolist())
    found = (Similar(bots[a].name, bots[b].name, part) for a, b, part in pairs)
    return sorted(found, key=lambda pair: (-pair.share, pair.a, pair.b))
