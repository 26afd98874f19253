"""The bot's side: puts questions to the instances of its class, and turns their answers into numbers."""

import random
import reprlib
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from math import inf, nan
from numbers import Real
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from arena.game.codes import Floats, Ints, Mask
from arena.game.decisions import REQUIRED, Decision
from arena.strategy.history import Fetch, Histories
from arena.strategy.layout import Game, question_layout
from arena.strategy.view import Questions, View, alone
from arena.strategy.views import Views

# What to do about a fault, given its row: raise, or give the number to answer with.
OnFault = Callable[[BaseException, int, View], int]


class Written(str):
    """An answer as another language writes it."""


def _shown(answer: object) -> str:
    if isinstance(answer, Written):
        return answer
    try:
        return reprlib.repr(answer) + (" (is a return missing?)" if answer is None else "")
    except ValueError:  # Python will not print one
        return "a huge number"


class IllegalAnswer(Exception):
    """Its arguments are the decision and the answer."""

    def __str__(self) -> str:
        decision, answer = self.args
        return (
            f"{decision.name} returned {_shown(answer)}; allowed: "
            f"{decision.allowed().lower() if isinstance(answer, Written) else decision.allowed()}"
        )


class WrongShape(IllegalAnswer):
    """Its arguments are the decision, the answer and the number of questions."""

    def __str__(self) -> str:
        decision, answer, views = self.args
        shape = getattr(answer, "shape", None)
        given = f"shape {shape}" if shape else _shown(answer)
        return f"{decision.name} returned {given}; expected an answer for each of the views: shape ({views},)"


class Incomplete(Exception):
    """The class Bot, or one of its methods, is missing."""

    def __init__(self, name: str, instead: Sequence[str] = ()) -> None:
        super().__init__(f"the bot has no {name}")
        self.name, self.instead = name, instead


def seed_generators(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed % 2**32)


class OwnGenerators:
    """Within it, `random` and `numpy.random` follow a seed. Outside it, the caller's carry on undisturbed."""

    def __init__(self, seed: int) -> None:
        self._states = random.Random(seed).getstate(), np.random.RandomState(seed % 2**32).get_state()

    def __enter__(self) -> None:
        theirs = random.getstate(), np.random.get_state()
        random.setstate(self._states[0])
        np.random.set_state(self._states[1])
        self._states = theirs

    def __exit__(self, *_: object) -> None:
        self.__enter__()  # which swaps them back


class Answering(Protocol):
    """A bot's side of some matches."""

    methods: list[str]
    batched: bool

    def answer(self, number: int, rows: bytes, answers: memoryview, on_fault: OnFault) -> None:
        """Fill `answers` in order, with the index of the option chosen for each row."""


class OtherLanguage:
    """A bot that an engine runs. It stands where a Python bot's class does."""

    move_seconds = inf  # after which the engine stops a decision, so as to say where it was

    def __call__(self) -> Any:
        raise TypeError("only a Python bot can be made on its own")

    def sit(self, game: Game, matches: int, fetch: Fetch) -> Answering:
        raise NotImplementedError


class EngineFault(Exception):
    """Its arguments are the kind of error, and the whole story in its own language's terms."""

    def __str__(self) -> str:
        return str(self.args[1])


class EngineOutOfMemory(EngineFault, MemoryError):
    pass


class EngineOutOfTime(EngineFault):
    pass


class EngineExit(EngineFault):
    pass


def sit(make: Callable[[], Any], game: Game, matches: int, fetch: Fetch) -> Answering:
    if isinstance(make, OtherLanguage):
        return make.sit(game._replace(rules=game.rules.at(game.seats)), matches, fetch)
    return Instances(make, game, matches, fetch)


def view_at(row: int, decision: str, rows: bytes, game: Game) -> View:
    """For the report of a fault."""
    size = question_layout(game.seats).size
    return alone(decision, rows[row * size : (row + 1) * size], game, [])


class Instances:
    def __init__(self, make: Callable[[], Any], game: Game, matches: int, fetch: Fetch) -> None:
        rules, seats, _ = game
        self._make = make
        self._game = game._replace(rules=rules.at(seats))
        self._bots: list[Any] = [None] * matches
        self._histories = Histories(self._game, matches, fetch)
        self._decisions = rules.decisions
        self._indexes = [{option: index for index, option in enumerate(d.options)} for d in self._decisions]
        # The fields that it has read so far, by decision and by whether it held the bank.
        self._ready: dict[tuple[str, bool], tuple[str, ...]] = {}
        first = self._bots[0] = make()
        flag = getattr(first, "batched", False)  # a bot may use the name for its own ends
        self.batched = isinstance(flag, int | np.bool_) and bool(flag)

        for name in REQUIRED:
            if not callable(getattr(first, name, None)):
                raise Incomplete(name)
        self.methods = [
            decision.name for decision in self._decisions if callable(getattr(first, decision.name, None))
        ]

    def answer(self, number: int, rows: bytes, answers: memoryview, on_fault: OnFault) -> None:
        """Fill `answers` in order, with the index of the option chosen for each row."""
        decision = self._decisions[number]
        index_of = self._indexes[number]
        bots = self._bots
        name = decision.name
        betting = decision.name == "bet"
        drawing = decision.name == "draw"
        asked = Questions(name, rows, self._game, self._histories)
        if self.batched:
            return self._answer_all(decision, asked, answers, on_fault)
        situation = name, asked.numbers("seat")[0] == asked.numbers("banker")[0]
        ready = self._ready.get(situation, ())
        views = asked.views(ready) if situation in self._ready else asked.views_like_the_first()
        for match, view in zip(asked.numbers("match").tolist(), views):
            try:
                bot = bots[match]
                if bot is None:
                    bot = bots[match] = self._make()
                # Named outright, the two usual calls are a tenth faster.
                answer = bot.bet(view) if betting else bot.draw(view) if drawing else getattr(bot, name)(view)
                try:
                    answers[view._row] = index_of[answer]  # by equality, so 50.0 and NumPy's scalars count
                except (KeyError, TypeError):
                    raise IllegalAnswer(decision, answer) from None
            except BaseException as error:
                answers[view._row] = on_fault(error, view._row, view)
        if asked.keys():
            self._ready[situation] = tuple(sorted({*ready, *asked.keys()}))

    def _answer_all(
        self, decision: Decision, asked: Questions, answers: memoryview, on_fault: OnFault
    ) -> None:
        chosen = np.asarray(answers)
        try:
            given = getattr(self._bots[0], decision.name)(
                Views(decision.name, asked.rows, self._game, self._histories)
            )
            values = (
                given
                if isinstance(given, np.ndarray) and given.dtype.kind in "biuf"
                else np.array(given, object)
            )
            if values.shape != (len(answers),):
                raise WrongShape(decision, given, len(answers))
            indexes, legal = indexes_of(np.asarray(values), decision)
        except BaseException as error:
            chosen[:] = on_fault(error, 0, next(asked.views()))
            return
        if not legal.all():
            row = int(legal.argmin())
            illegal = IllegalAnswer(decision, values[row : row + 1].tolist()[0])
            indexes = np.where(legal, indexes, on_fault(illegal, row, next(islice(asked.views(), row, None))))
        chosen[:] = indexes


def indexes_of(values: NDArray[Any], decision: Decision) -> tuple[Ints, Mask]:
    """Each one's place among the options, and whether it is there at all."""
    if values.dtype == bool and decision.options == (False, True):
        return values.view(np.uint8), np.ones(len(values), bool)
    if values.dtype == object:
        values = np.array([value if isinstance(value, Real | np.bool_) else nan for value in values], float)
    order, ascending = _in_order(decision.options)
    places = ascending.searchsorted(values)
    return order.take(places, mode="clip"), ascending.take(places, mode="clip") == values


@cache
def _in_order(options: Sequence[int]) -> tuple[Ints, Floats]:
    numbers = np.array(options, float)
    return numbers.argsort(), np.sort(numbers)
