"""What a JavaScript bot is given, and must answer, declared in TypeScript."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, get_args

from arena.game.decisions import DECISIONS, REQUIRED
from arena.game.hands import Kind
from arena.game.presets import PRESETS
from arena.game.rules import RankBy
from arena.strategy.fields import PAST_HAND, VIEW, ViewField

# A view's own hand is null where it has none, but is typed for where it is read.
TYPES = {
    "number": "number",
    "seat": "number | null",
    "flag": "boolean",
    "hand": "Hand",
    "bets": "readonly number[]",
}
OF_SETTINGS = {bool: "boolean", int: "number", float: "number", str: "string"}


def types() -> str:
    hand = [
        "cards: readonly Card[];",
        "points: number;",
        "deng: number;",
        f"kind: {_one_of(get_args(Kind))};",
    ]
    shared = ["rules: Rules;", f"rank_by: {_one_of(get_args(RankBy))};", "history: readonly PastHand[];"]
    records = {
        "Hand": (f"readonly {line}" for line in hand),
        "Rules": _settings(),
        "PastHand": _fields(PAST_HAND, "readonly "),
        "View": [*_fields(VIEW, ""), *shared],
        "Strategy": _methods(),
    }
    return "\n\n".join(
        "\n  ".join([f"interface {name} {{", *lines]) + "\n}" for name, lines in records.items()
    )


def _one_of(values: Iterable[object]) -> str:
    return " | ".join(map(json.dumps, values))


def _fields(fields: Mapping[str, ViewField[Any]], frozen: str) -> Iterator[str]:
    for name, field in fields.items():
        one = "(Hand | null)" if field.kind == "hand" and field.by_seat else TYPES[field.kind]
        yield f"/** {'By seat. ' * field.by_seat}{field.meaning} */"
        yield f"{frozen}{name}: {f'{frozen}{one}[]' if field.by_seat else one};"


def _settings() -> Iterator[str]:
    """One that some rule set lacks is optional."""
    presets = [rules().at(2).settings() for rules in PRESETS.values()]
    for name, value in {name: value for settings in presets for name, value in settings.items()}.items():
        optional = "" if all(name in settings for settings in presets) else "?"
        yield f"readonly {name}{optional}: {OF_SETTINGS.get(type(value), 'unknown')};"


def _methods() -> Iterator[str]:
    options = {name: options for rules in PRESETS.values() for name, options in rules().decisions}
    for name in DECISIONS:
        answer = "boolean" if isinstance(options.get(name, [0])[0], bool) else "number"
        yield f"{name}{'' if name in REQUIRED else '?'}(view: View): {answer};"
