"""Replay is the engine fed the stored moves. This turns its arrays into plain records of each hand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.game.dealing import Deals, SeededDeals, SomeOf
from arena.game.hands import Hand
from arena.game.moves import Moves
from arena.game.rules import Notes, Rules
from arena.game.tables import NOBODY, Tables


class ReplayedTurn(NamedTuple):
    """One turn at one table, with lists by seat. `banker` is None if no hand was dealt."""

    banker: int | None
    bets: list[int]
    hands: list[Hand | None]
    chips_before: list[int]
    chips_after: list[int]
    due: list[int]
    paid: list[int]
    caught: list[bool]
    faults: list[tuple[int, str]]  # seat and decision
    notes: Notes


def replay(rules: Rules, seed: str, seats: int, deals: Sequence[int], dumped: list[bytes]) -> Tables:
    moves = Moves(rules, seats, len(deals))
    moves.load(dumped)
    distinct, place = np.unique(deals, return_inverse=True)  # a deal's rotations are shuffled only once
    dealt = SomeOf(SeededDeals(seed, distinct.tolist(), rules.turns(seats), seats), place)
    return played_again(rules, dealt, moves)


def played_again(rules: Rules, deals: Deals, moves: Moves) -> Tables:
    tables = Tables(rules, deals)
    return tables.play(lambda _, decision, who: moves.read(tables.turn, decision) * who)


def turns_by_table(tables: Tables) -> list[list[ReplayedTurn]]:
    matches: list[list[ReplayedTurn]] = [[] for _ in range(tables.count)]
    for number, (turn, notes) in enumerate(zip(tables.record, tables.notes)):
        faults: list[list[tuple[int, str]]] = [[] for _ in matches]
        for decision in tables.rules.decisions:
            for seat, table in zip(*(tables.moves.read(number, decision) == len(decision.options)).nonzero()):
                faults[table].append((int(seat), decision.name))
        arrays = (
            turn.banker,
            turn.bets,
            turn.hands,
            turn.chips_before,
            turn.chips_after,
            *turn.payments,
            turn.caught,
        )
        columns = [array.T.tolist() for array in (*arrays, *notes.values())]
        for match, faulted, row in zip(matches, faults, zip(*columns)):
            banker, bets, hands, before, after, due, paid, caught, *noted = row
            banker = None if banker == NOBODY else banker
            hands = list(map(tables.judge.hand, hands))
            match.append(
                ReplayedTurn(
                    banker, bets, hands, before, after, due, paid, caught, faulted, dict(zip(notes, noted))
                )
            )
    return matches
