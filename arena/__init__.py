"""Pok Deng Arena: the types that a bot meets, and tools to think and test with."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.authoring.play import play
    from arena.authoring.sweep import compare
    from arena.game.cards import DECK, Card
    from arena.game.hands import Hand
    from arena.game.presets import payoff
    from arena.strategy.protocol import Strategy
    from arena.strategy.view import View
    from arena.strategy.views import Views

__version__ = "0.4.0.dev0"
__all__ = ["DECK", "Card", "Hand", "Strategy", "View", "Views", "compare", "payoff", "play"]

# Loaded on first use, so that `arena --help` does not wait for NumPy.
_HOMES = {
    "DECK": "game.cards",
    "Card": "game.cards",
    "Hand": "game.hands",
    "payoff": "game.presets",
    "Strategy": "strategy.protocol",
    "View": "strategy.view",
    "Views": "strategy.views",
    "play": "authoring.play",
    "compare": "authoring.sweep",
}

if not TYPE_CHECKING:

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        return getattr(import_module(f"arena.{_HOMES[name]}"), name)
