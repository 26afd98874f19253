"""What a bot's class must have."""

from typing import Protocol

from arena.strategy.view import View


class Strategy(Protocol):
    """A new one is made for each match. Under casino rules it may also have `bid`, `rebuy` and `stay`."""

    def bet(self, view: View) -> int:
        """One of the table's bets. One above the seat's chips becomes its largest legal bet."""

    def draw(self, view: View) -> bool:
        """Whether to take a third card."""
