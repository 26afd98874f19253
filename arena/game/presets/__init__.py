"""The rule sets. A module here that defines a subclass of `Rules` is a preset, with nothing to register."""

from collections.abc import Mapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from arena.errors import SettingError
from arena.game.hands import Hand
from arena.game.rules import Rules
from arena.settings import check_settings

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def _descendants(kind: type[Rules]) -> list[type[Rules]]:
    return [found for child in kind.__subclasses__() for found in (child, *_descendants(child))]


PRESETS = {kind.preset: kind for kind in _descendants(Rules)}
DEFAULT = "classic"

RulesLike = Rules | str | Mapping[str, Any]


def rules_from(given: RulesLike) -> Rules:
    """Rules from a preset's name, or from settings as a league file has them."""
    if isinstance(given, Rules):
        return given
    settings = {"preset": given} if isinstance(given, str) else dict(given)
    preset = settings.pop("preset", DEFAULT)
    kind = PRESETS.get(str(preset).strip().lower())
    if kind is None:
        raise SettingError("preset", f"must be {' or '.join(map(repr, sorted(PRESETS)))}, not {preset!r}")
    for other in PRESETS.values():
        for key in settings:
            if key in other.__struct_fields__ and key not in kind.__struct_fields__:
                fix = f'remove it, or set preset = "{other.preset}"'
                raise SettingError(key, f"is a setting of the {other.preset} rules, not {kind.preset}; {fix}")
    return check_settings(kind, settings)


def payoff(player: Hand | str, banker: Hand | str, rules: RulesLike = DEFAULT) -> int:
    """The multiple of the bet that the player gains, before any rake."""
    player, banker = (Hand.parse(hand) if isinstance(hand, str) else hand for hand in (player, banker))
    return rules_from(rules).judge.payoff(player, banker)
