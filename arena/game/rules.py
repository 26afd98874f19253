"""What every rule set provides. The rule sets themselves are in `presets`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from msgspec import Struct, structs

from arena.game.decisions import Decision
from arena.game.hands import Kind
from arena.game.judge import Judge, judge_of
from arena.settings import whole

if TYPE_CHECKING:
    from arena.game.codes import Floats
    from arena.game.tables import Steps, Tables

# These keep every sum of chips at a table within 32 bits.
Stack = Annotated[int, whole(1, 100_000_000)]
Stake = Annotated[int, whole(1, 10_000_000)]

RankBy = Literal["wins", "chips"]
Notes = Mapping[str, Sequence[int]]  # what a rule set noted of one turn at one table, by seat


class Rules(Struct, frozen=True):
    """A rule set. Its fields are its settings, and bots see it as `view.rules`."""

    preset: ClassVar[str]
    most_seats: ClassVar[int]
    kinds: ClassVar[tuple[Kind, ...]]  # best first
    banker_draws_first: ClassVar[bool]
    any_pok_ends_the_hand: ClassVar[bool]
    keeps_balances: ClassVar[bool] = False  # whether a score has chips that are not at the table

    @property
    def judge(self) -> Judge:
        return judge_of(self.kinds, "low", "push")

    @property
    def forced_below(self) -> int:
        """A seat with fewer points takes its card unasked."""
        return 0

    @property
    def yardstick(self) -> str:
        """The bundled bot that a review measures against."""
        raise NotImplementedError

    def words(self) -> dict[str, str]:
        """That a reader of its results may not know, each with its meaning."""
        return {}

    def asks(self, decision: str) -> bool:
        return any(known.name == decision for known in self.decisions)

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """Each is put to a seat at most once in a turn. Their order is part of the database's format."""
        raise NotImplementedError

    @property
    def bet_sizes(self) -> range:
        raise NotImplementedError

    @property
    def starting_score(self) -> int:
        raise NotImplementedError

    def turns(self, seats: int) -> int:
        """The most hands that a match can have."""
        raise NotImplementedError

    def sit_down(self, tables: "Tables") -> None:
        raise NotImplementedError

    def play_turn(self, tables: "Tables") -> "Steps[None]":
        """Play one hand at every table that has one this turn."""
        raise NotImplementedError

    def banks_to_come(self, tables: "Tables", turn: int) -> "Floats":
        """[seat, table]: how often each can expect the bank after this turn, as known before its deal."""
        raise NotImplementedError

    def steps(self) -> list[str]:
        """A match and a hand in words, for someone who has never played."""
        raise NotImplementedError

    def at(self, seats: int) -> Self:
        """The settings in force at a table of this size."""
        return self

    def export(self, notes: Notes) -> dict[str, Any]:
        """What this rule set adds to an exported hand."""
        return {}

    def narrate(self, notes: Notes, names: Sequence[str]) -> tuple[list[str], list[str]]:
        """What a replay says before the cards are dealt, and after they are settled."""
        return [], []

    def settings(self) -> dict[str, Any]:
        chosen = {key: value for key, value in structs.asdict(self).items() if value is not None}
        return {"preset": self.preset, **chosen}

    if TYPE_CHECKING:
        # A bot reads the settings of whichever rule set it is playing.
        def __getattr__(self, name: str) -> Any: ...
