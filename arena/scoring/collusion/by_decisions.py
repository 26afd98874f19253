"""Whether a bot decides differently when one particular rival is at its table, in spots that are otherwise
alike."""

from collections.abc import Sequence

import numpy as np

from arena.game.codes import NO_HAND, TWO_CARD_CODES, Ints, Mask
from arena.game.decisions import DECISIONS, REQUIRED, Decision
from arena.game.tables import NOBODY, Tables
from arena.scoring.collusion.by_draws import Evidence
from arena.scoring.collusion.by_results import Suspect
from arena.scoring.measures import Measure

# Spots are alike if they fall in the same bins.
HANDS_LEFT = (1, 2, 3, 6, 10, 15)
LEADS = (-6, -3, -1.5, -0.5, -0.001, 0.001, 0.5, 1, 1.5, 2, 3)  # in largest bets
LEAST_CASES, LEAST_SPREAD, ERRORS = 8, 0.15, 4
# Changes are in standard deviations of the bot's own answers. Honest bots that adapt reach about 0.7.
PLAIN_CHANGE = 1.2
SLIGHT_CHANGE, LARGE_GAIN = 0.3, 0.42  # which will do together; the gain is in points, over the league


class _Choices:
    """One bot's answers to one decision. Arrays are by answer."""

    def __init__(
        self, tables: Tables, decision: Decision, table: Ints, seat: Ints, scores: Ints, hands: Ints
    ) -> None:
        """`table` and `seat` are by match of the bot's. `scores` and `hands` are [turn, table, seat]."""
        turn, self.match = np.nonzero(tables.asked[decision.name][:, seat, table])
        table = table[self.match]
        seat = seat[self.match]
        options = len(decision.options)
        digits = tables.moves.digits(tables.moves.packed[turn, seat, table], decision)
        self.answers = digits % options / max(options - 1, 1)  # a fault is the default move
        self.vary = bool(len(turn)) and self.answers.min() < self.answers.max()
        if not self.vary:
            return
        row = np.arange(len(turn))
        scores = scores[turn, table]
        held = hands[turn, table]
        is_other = np.arange(tables.seats) != seat[:, None]
        self.banker = np.array([played.banker for played in tables.record])[turn, table]
        self.leads = scores == scores.max(axis=1, keepdims=True)
        best_other = np.where(is_other, scores, scores.min()).max(axis=1)
        self.lead = (scores[row, seat] - best_other) / tables.rules.bet_sizes[-1]
        self.left = np.digitize(len(tables.record) - 1 - turn, HANDS_LEFT)
        if DECISIONS[decision.name].with_hand:
            points = tables.judge.points[held[row, seat] % TWO_CARD_CODES]
            drew = (held >= TWO_CARD_CODES) & is_other
            spot: tuple[Ints | Mask, ...] = (
                points,
                drew.sum(axis=1),
                drew[row, self.banker],
                self.lead > 0,
                self.left < 2,
            )
        else:
            seated = (held != NO_HAND).sum(axis=1)
            spot = self.left, np.digitize(self.lead, LEADS), self.leads[row, self.banker], seated
        self.spot = _numbered(seat == self.banker, *spot)

    def change(self, rivals_seats: Ints) -> float:
        """The largest that chance cannot explain. `rivals_seats` is by match, with NOBODY where it was
        absent."""
        if not self.vary:
            return 0.0
        rival = rivals_seats[self.match]
        met = rival != NOBODY
        cases = np.bincount(self.spot, ~met)
        usual = np.bincount(self.spot, self.answers * ~met) / cases.clip(1)
        judged = met & (cases[self.spot] >= LEAST_CASES)
        if not judged.any():
            return 0.0
        # A favour may be kept for when the rival has the bank or the lead, or for the end.
        rival_leads = self.leads[np.arange(len(rival)), rival]
        occasion = _numbered(rival == self.banker, rival_leads, self.lead >= 0, self.left < 3)[judged]
        surprise = (self.answers - usual[self.spot])[judged]
        count = np.bincount(occasion).clip(1)
        mean = np.bincount(occasion, surprise) / count
        noise = np.sqrt(np.bincount(occasion, surprise**2) + 1) / count
        return float((np.abs(mean) - ERRORS * noise).max() / max(self.answers.std(), LEAST_SPREAD))


def favours(tables: Tables, bots: Ints, suspects: Sequence[Suspect], measure: Measure) -> list[Evidence]:
    """Of the suspects, those who play differently for the taker in these matches. `bots` is [seat, table]."""
    gains = np.array([(turn.chips_after - turn.chips_before).T for turn in tables.record])
    after = gains.cumsum(axis=0)
    before = after - gains
    hands = np.array([turn.hands.T for turn in tables.record])
    found = []
    for giver in dict.fromkeys(suspect.giver for suspect in suspects):
        table, seat = np.nonzero((bots == giver).T)
        choices = {
            decision.name: _Choices(
                tables, decision, table, seat, after if decision.name == "stay" else before, hands
            )
            for decision in tables.rules.decisions
        }
        for suspect in (suspect for suspect in suspects if suspect.giver == giver):
            there = bots[:, table] == suspect.taker
            seats = np.where(there.any(axis=0), there.argmax(axis=0), NOBODY)
            change, decision = max((own.change(seats), name) for name, own in choices.items())
            if _is_favour(suspect, change, decision):
                given = round(suspect.gain * measure.points, 2)
                found.append(
                    Evidence(
                        giver,
                        suspect.taker,
                        "rival",
                        suspect.deals,
                        given,
                        0.0,
                        round(suspect.z, 1),
                        decision,
                    )
                )
    return found


def _is_favour(suspect: Suspect, change: float, decision: str) -> bool:
    if suspect.points < 0:  # two that want the bank hinder each other, which can hide one's giving way
        return change > PLAIN_CHANGE and decision not in REQUIRED
    least_gain = suspect.points * (1 - 2 / suspect.z)  # two standard errors down
    return change > PLAIN_CHANGE or (change > SLIGHT_CHANGE and least_gain > LARGE_GAIN)


def _numbered(*columns: Ints | Mask) -> Ints:
    """One small number for each combination."""
    return np.asarray(np.ravel_multi_index(columns, [int(column.max()) + 1 for column in columns]))
