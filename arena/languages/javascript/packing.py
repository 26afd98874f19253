"""Views, past hands and the rules, as views.js takes them."""

import json
from binascii import b2a_base64
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from msgspec import structs

from arena.game.codes import Ints, dealt, whole_hand
from arena.game.judge import Judge
from arena.game.presets import PRESETS
from arena.game.rules import Rules
from arena.strategy.fields import PAST_HAND, VIEW, Rows, ViewField
from arena.strategy.layout import Game

# Every question has these two before the view's own fields. No field's name starts with $.
HIDDEN = {"$match": "match", "$settled": "hands_settled"}
ALL_SETTINGS = sorted({setting.name for rules in PRESETS.values() for setting in structs.fields(rules)})


def _type_of(field: ViewField[Any]) -> str:
    if field.kind == "flag":
        return "int8"
    return (
        {"b": "int8", "h": "int16"}.get(field.columns.get(field.name, ""), "int32")
        if not field.work_out
        else "int32"
    )


VIEW_TYPES = ["int32"] * len(HIDDEN) + [_type_of(field) for field in VIEW.values()]
PAST_TYPES = [_type_of(field) for field in PAST_HAND.values()]


def _described(fields: Mapping[str, ViewField[Any]]) -> list[dict[str, object]]:
    return [
        {"name": name, "kind": field.kind, "bySeat": field.by_seat, "type": _type_of(field)}
        for name, field in fields.items()
    ]


def game_settings(game: Game) -> dict[str, object]:
    rules = game.rules
    return {
        "seats": game.seats,
        "rankBy": game.rank_by,
        "settings": rules.settings(),
        "allSettings": ALL_SETTINGS,
        "betSizes": list(rules.bet_sizes),
        "options": {name: list(options) for name, options in rules.decisions},
        "viewFields": [
            *({"name": name, "kind": "number", "type": "int32"} for name in HIDDEN),
            *_described(VIEW),
        ],
        "pastFields": _described(PAST_HAND),
    }


def questions(rows: Rows, decision: str, rules: Rules) -> list[str]:
    hidden = (rows[name] for name in HIDDEN.values())
    return _packed([*hidden, *(field.values(rows, decision, rules) for field in VIEW.values())], VIEW_TYPES)


def turn(rows: Rows) -> list[str]:
    return _packed((rows[name] for name in PAST_HAND), PAST_TYPES)


def _packed(columns: Iterable[Ints], types: list[str]) -> list[str]:
    arrays = (np.ascontiguousarray(column, kind) for column, kind in zip(columns, types))
    return [b2a_base64(array.data, newline=False).decode() for array in arrays]


@cache
def judged(judge: Judge) -> str:
    """What a hand is worth, by its ranks and whether it is of one suit, so no rule is written twice."""
    third, second, first, suited = np.array(list(product(range(14), range(13), range(13), (0, 1)))).T
    codes = whole_hand(dealt(4 * first, 4 * second + 1 - suited), np.maximum(4 * third - 3, 0))
    class_of, pays = judge.payoff_table()
    facts = np.stack([judge.points, judge.deng, judge.kind, class_of], axis=1)[codes]
    worths, by_ranks = np.unique(facts, axis=0, return_inverse=True)
    assert len(worths) < 256
    return json.dumps(
        {
            "byRanks": b2a_base64(by_ranks.astype(np.uint8).tobytes(), newline=False).decode(),
            "worths": [[points, deng, judge.kinds[kind], its] for points, deng, kind, its in worths.tolist()],
            "pays": pays.tolist(),
        }
    )
