"""The records that a WebAssembly bot is given, declared in C and in Rust."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from arena.languages.webassembly.layout import CARD, HAND, KINDS, PAST, ROW, RULES
from arena.strategy.fields import PAST_HAND, VIEW


class Names(NamedTuple):
    c: str
    rust: str


RECORDS = {"Card": CARD, "Hand": HAND, "Rules": RULES, "PastHand": PAST, "View": ROW}
INT = Names("int32_t", "i32")
TYPES: dict[np.dtype[Any], Names] = {
    np.dtype("i1"): Names("int8_t", "i8"),
    np.dtype("<i4"): INT,
    np.dtype("?"): Names("bool", "bool"),
    np.dtype("<f4"): Names("float", "f32"),
    **{record: Names(title, title) for title, record in RECORDS.items()},
}
POINTERS = {"legal_bets": INT, "history": TYPES[PAST], "rules": TYPES[RULES]}  # each to what it says
HISTORY_IN_C = """\
    union {
        const PastHand *history_if_loaded;
        const PastHand *history __attribute__((unavailable("write history(view), which loads it")));
    };"""
MEANINGS = {
    "suit": "c, d, h or s.",
    "points": "-1 where there is no hand.",
    "kind": "POK, TONG and so on.",
    "match_index": "Which of the matches in hand this is, from 0.",
    "seats": "How many there are. Arrays by seat are blank beyond that.",
    "banker": "-1 if there is none.",
}


class Declared(NamedTuple):
    name: str
    type: Names
    length: int  # if it is an array


def declarations(language: str) -> str:
    """Of all the records, in Rust or else in C."""
    return "\n".join(_in_rust() if language == "rust" else _in_c())


def _in_c() -> Iterator[str]:
    yield f"enum {{ {', '.join(map(str.upper, KINDS))} }};"
    for title, record in RECORDS.items():
        yield "\ntypedef struct {"
        for name, kind, length in _members(record):
            if name == "history":
                yield HISTORY_IN_C
            elif name in POINTERS:
                yield _explained(f"const {kind.c} *{name};", title, name)
            else:
                yield _explained(f"{kind.c} {name}{f'[{length}]' if length else ''};", title, name)
        yield f"}} {title};"


def _in_rust() -> Iterator[str]:
    for number, hand_kind in enumerate(KINDS):
        yield f"pub const {hand_kind.upper()}: i8 = {number};"
    for title, record in RECORDS.items():
        yield f"\n#[repr(C)]\n#[derive(Clone, Copy, Debug)]\npub struct {title} {{"
        for name, kind, length in _members(record):
            if name == "history":
                yield "    history: *const PastHand, // Call history(), which loads it."
            elif name in POINTERS:
                yield _explained(f"pub {name}: *const {kind.rust},", title, name)
            else:
                yield _explained(
                    f"pub {name}: {f'[{kind.rust}; {length}]' if length else kind.rust},", title, name
                )
        yield "}"


def _members(record: np.dtype[Any]) -> Iterator[Declared]:
    for name in record.names or ():
        member = record[name]
        if name in POINTERS:
            yield Declared(name, POINTERS[name], 0)
        elif member.kind == "S":
            yield Declared(name, Names("char", "u8"), member.itemsize)
        else:
            yield Declared(name, TYPES[member.base], member.shape[0] if member.shape else 0)


def _explained(declaration: str, title: str, name: str) -> str:
    fields = {"View": VIEW, "PastHand": PAST_HAND}.get(title, {})
    meanings = [fields[name].meaning] if name in fields else []
    if name in MEANINGS and title != "PastHand":
        meanings.append(MEANINGS[name])
    return f"    {declaration:<30} // {' '.join(meanings)}" if meanings else f"    {declaration}"
