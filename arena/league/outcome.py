"""What a run keeps of a batch."""

from typing import NamedTuple

import msgspec
import numpy as np

from arena.entries.faults import BotStats
from arena.game.codes import Ints
from arena.league.batch import Played
from arena.league.schedule import Block
from arena.scoring.collusion.by_draws import Gifts, gifts
from arena.scoring.habits import Habit, Highlight, habits, highlights
from arena.scoring.scores import Scores


class Outcome(NamedTuple):
    block: Block
    rotation: int
    matches: list[tuple[int, int, str, str, bytes]]  # match, deal, bots and scores by seat as JSON, moves
    scores: Scores
    stats: dict[int, BotStats]
    habits: list[Habit]
    highlights: list[Highlight]
    gifts: Gifts | None  # where entrants can meet


def outcome_of(played: Played) -> Outcome:
    batch, tables, scores, stats, _ = played
    slots = batch.lineups.seated(batch.rotation)
    bots = np.array(batch.lineups.bot_in_slot, np.uint16).take(slots)
    numbers = batch.block.matches(batch.rotation)
    entrants_meet = batch.block.entrant is None
    return Outcome(
        block=batch.block,
        rotation=batch.rotation,
        matches=list(zip(numbers, batch.block.deals, _json(bots), _json(tables.scores), tables.moves.dump())),
        scores=scores,
        stats=stats,
        habits=habits(tables, bots),
        highlights=highlights(tables, numbers, (slots == 0) | entrants_meet),
        gifts=gifts(tables, bots) if entrants_meet else None,
    )


def _json(by_seat: Ints) -> list[str]:
    return msgspec.json.Encoder().encode_lines(by_seat.T.tolist()).decode().split()
