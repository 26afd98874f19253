"""Judges hands and pays them. Whatever needs to know what a hand is worth asks `rules.judge`."""

from functools import cache, cached_property
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np

from arena.game.codes import NO_HAND, TWO_CARD_CODES, Ints, Mask, cards_of, encode
from arena.game.hands import IN_WORDS, Aces, Hand, Kind, KindInWords, classify

HEIGHTS = 16  # more than any kind has


Ties = Literal["push", "difference"]


class Worth(NamedTuple):
    """All that decides what hands pay. The better hand has the greater strength."""

    strength: Ints
    deng: Ints

    def at(self, index: object) -> "Worth":
        return Worth(self.strength[index], self.deng[index])  # type: ignore[call-overload]


class Judge:
    """Its arrays are indexed by hands' codes. The entry that NO_HAND finds means nothing."""

    def __init__(self, kinds: tuple[Kind, ...], aces: Aces, ties: Ties) -> None:
        """`kinds` run from best to worst."""
        self.kinds = kinds
        self.aces = aces
        self.ties = ties
        self.hand = cache(self._hand)
        by_ranks = []  # rank 0 stands for no third card
        for *ranks, one_suit in product(range(14), range(1, 14), range(1, 14), (False, True)):
            found = classify(tuple(sorted(filter(None, ranks))), bool(one_suit), aces)
            kind = kinds.index(found.kind)
            by_ranks.append(((len(kinds) - kind) * HEIGHTS + found.height, found.deng, found.points, kind))
        third, second, first = np.ogrid[-1:52, :52, :52]
        suited = (first % 4 == second % 4) & ((third < 0) | (third % 4 == first % 4))
        row = (((third // 4 + 1) * 13 + second // 4) * 13 + first // 4) * 2 + suited
        columns = np.array(by_ranks, np.int8).T.take(row.ravel(), axis=1)
        self.strength: Ints = columns[0]
        self.deng: Ints = columns[1]
        self.points: Ints = columns[2]
        self.kind: Ints = columns[3]  # its index in `kinds`
        self.pok: Mask = self.kind == kinds.index("pok")
        self._packed = self.strength.astype(np.int16) << 3 | self.deng

    def _hand(self, code: int) -> Hand | None:
        if code == NO_HAND:
            return None
        return Hand(
            cards_of(code),
            self.kinds[self.kind.item(code)],
            self.points.item(code),
            self.deng.item(code),
            self.aces,
        )

    @cached_property
    def own_hands(self) -> list[Hand | None]:
        """By code, each hand of two cards, and then None for NO_HAND."""
        return [*map(self.hand, range(TWO_CARD_CODES)), None]

    def __reduce__(self) -> tuple[Any, ...]:
        return judge_of, (self.kinds, self.aces, self.ties)

    def described(self) -> list[tuple[Kind, KindInWords]]:
        return [(kind, IN_WORDS[kind]) for kind in self.kinds]

    def fine_points(self) -> str:
        aces = {
            "low": "Straights run from A-2-3 to J-Q-K, and three aces are the lowest tong.",
            "high": "Straights run from 2-3-4 to Q-K-A, and three aces are the best tong.",
            "both": "Straights run from A-2-3 to Q-K-A, and three aces are the best tong.",
        }
        ties = {
            "push": "Between equal hands nothing is paid, whatever their deng or number of cards.",
            "difference": "Of two equal hands, the one with more deng wins the bet times the difference.",
        }
        return f"{aces[self.aces]} K-A-2 is no straight. {ties[self.ties]}"

    def worth(self, hands: Ints) -> Worth:
        packed = self._packed.take(hands)  # one look-up is quicker than two
        return Worth((packed >> 3).astype(np.int8), (packed & 7).astype(np.int8))

    def pays(self, player: Worth, banker: Worth) -> Ints:
        """The multiple of the bet that the player gains: the winner's deng, unless it is a tie."""
        wins = (player.strength > banker.strength).view(np.int8)
        loses = (player.strength < banker.strength).view(np.int8)
        if self.ties == "difference":  # on a tie each pays the other's deng
            return player.deng * (1 - loses) - banker.deng * (1 - wins)
        return player.deng * wins - banker.deng * loses

    def payoff(self, player: Hand, banker: Hand) -> int:
        return int(self.pays(*(self.worth(np.array([encode(hand)])) for hand in (player, banker)))[0])

    def payoff_table(self) -> tuple[Ints, Ints]:
        """Hands that are worth the same are one class. Gives each code's class, and [player's, banker's]."""
        _, examples, class_of = np.unique(self._packed, return_index=True, return_inverse=True)
        return class_of, self.pays(self.worth(examples[:, None]), self.worth(examples)).astype(np.int16)


@cache
def judge_of(kinds: tuple[Kind, ...], aces: Aces, ties: Ties) -> Judge:
    return Judge(kinds, aces, ties)
