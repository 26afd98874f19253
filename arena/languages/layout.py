"""How a view lies in a WebAssembly bot's memory, and the declarations that say so in C and in Rust.

Compiled bots depend on it. A field may be added at the end of a record; any other change needs a new VERSION.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from arena.game.cards import SUITS
from arena.game.codes import TWO_CARD_CODES
from arena.game.hands import Kind
from arena.game.judge import Judge
from arena.game.rules import Rules
from arena.strategy.features import MOST_SEATS
from arena.strategy.fields import PAST_HAND, VIEW, ViewField

VERSION = 1
KINDS = get_args(Kind)
CARD = np.dtype([("rank", "i1"), ("suit", "i1")])
HAND = np.dtype([("points", "i1"), ("deng", "i1"), ("kind", "i1"), ("card_count", "i1"), ("cards", CARD, 3)])
SETTINGS = (
    "chips min_bet max_bet bet_step bank_turns must_draw_below catching catch_min balance buy_in hands "
    "min_stake max_stake"
)
RULES = np.dtype(
    [
        *((name, "S12") for name in ("preset", "aces", "ties")),
        *((name, "<i4") for name in SETTINGS.split()),
        ("rake_percent", "<f4"),
    ]
)
TYPES = {"number": "<i4", "seat": "<i4", "flag": "?", "hand": HAND}
POINTERS = {"legal_bets": "<i4", "history": "PastHand", "rules": "Rules"}  # each to what it says


def _members(fields: Mapping[str, ViewField]) -> Iterator[Any]:
    for name, field in fields.items():
        if field.kind == "bets":
            yield from [(name, "<u4"), ("legal_bet_count", "<i4")]
        else:
            yield (name, TYPES[field.kind], MOST_SEATS) if field.by_seat else (name, TYPES[field.kind])


PAST = np.dtype(list(_members(PAST_HAND)), align=True)
_START = [
    ("match_index", "<i4"),
    ("seats", "<i4"),
    ("rules", "<u4"),
    ("history", "<u4"),
    ("history_length", "<i4"),
    ("rank_by_chips", "?"),
]
ROW = np.dtype([*_START, *_members(VIEW)], align=True)
RECORDS = {"Card": CARD, "Hand": HAND, "Rules": RULES, "PastHand": PAST, "View": ROW}
MEANINGS = {
    "suit": "c, d, h or s.",
    "points": "-1 where there is no hand.",
    "kind": "POK, TONG and so on.",
    "match_index": "Which of the matches in hand this is, from 0.",
    "seats": "How many there are. Arrays by seat are blank beyond that.",
    "history": "Null until it has been loaded.",
    "banker": "-1 if there is none.",
}


@cache
def hands_by_code(judge: Judge) -> NDArray[np.void]:
    """NO_HAND finds a blank one."""
    codes = np.arange(len(judge.kind))
    table = np.zeros(len(codes) + 1, HAND)
    cards = np.stack([codes % 52, codes // 52 % 52, codes // TWO_CARD_CODES - 1], axis=1)
    table["points"] = np.append(judge.points, -1)
    table["deng"][:-1] = judge.deng
    table["kind"] = np.append(np.array([KINDS.index(kind) for kind in judge.kinds]).take(judge.kind), -1)
    table["card_count"][:-1] = (cards >= 0).sum(axis=1)
    table["cards"]["rank"][:-1] = cards // 4 + 1
    table["cards"]["suit"][:-1] = np.frombuffer(SUITS.encode(), "i1").take(cards % 4) * (cards >= 0)
    return table.view(f"V{HAND.itemsize}")


def rules_record(rules: Rules) -> bytes:
    record = np.zeros(1, RULES)
    for name, value in ({"aces": rules.judge.aces, "ties": rules.judge.ties} | rules.settings()).items():
        if name in (RULES.names or ()):
            record[name] = value
    return record.tobytes()


def declarations(language: str) -> str:
    """Of all the records, in "c" or "rust"."""
    rust = language == "rust"
    names = {
        np.dtype(code): words[rust]
        for code, words in {
            "i1": ("int8_t", "i8"),
            "<i4": ("int32_t", "i32"),
            "?": ("bool", "bool"),
            "<f4": ("float", "f32"),
        }.items()
    }
    names |= {record: name for name, record in RECORDS.items()}
    kinds = [f"pub const {kind.upper()}: i8 = {number};" for number, kind in enumerate(KINDS)]
    lines = kinds if rust else [f"enum {{ {', '.join(map(str.upper, KINDS))} }};"]
    for title, record in RECORDS.items():
        lines += (
            ["", "#[repr(C)]", "#[derive(Clone, Copy, Debug)]", f"pub struct {title} {{"]
            if rust
            else ["", "typedef struct {"]
        )
        described = {"View": VIEW, "PastHand": PAST_HAND}.get(title, {})
        for name in record.names or ():
            member = record[name]
            count = member.itemsize if member.kind == "S" else member.shape[0] if member.shape else 0
            if name in POINTERS:
                target = names[np.dtype("<i4")] if name == "legal_bets" else POINTERS[name]
                kind = f"*const {target}" if rust else f"const {target} *"
            else:
                kind = ("u8" if rust else "char") if member.kind == "S" else names[member.base]
            declared = (
                f"pub {name}: {f'[{kind}; {count}]' if count else kind},"
                if rust
                else f"{kind} {name}{f'[{count}]' if count else ''};".replace("* ", "*")
            )
            meanings = [described[name].meaning] if name in described else []
            if name in MEANINGS and title != "PastHand":
                meanings.append(MEANINGS[name])
            meaning = " ".join(meanings)
            lines.append(f"    {declared:<30} // {meaning}" if meaning else f"    {declared}")
        lines.append("}" if rust else f"}} {title};")
    return "\n".join(lines)
