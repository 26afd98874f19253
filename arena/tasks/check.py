"""An author's strict trial of a bot."""

import tempfile
from contextlib import chdir
from pathlib import Path

from arena.game.presets import PRESETS
from arena.host.code import BotCode
from arena.host.loading import load
from arena.league.league import League
from arena.league.schedule import tables_per_bot
from arena.league.trial import BOT_SEED, Sitting
from arena.strategy.agent import seed_generators
from arena.strategy.local import LocalPlayer

TABLES = 300  # in all, shared among the table sizes


def check_sittings(league: League | None) -> list[Sitting]:
    """Every table size of each rule set. The first and the last come again, to see if the bot repeats."""
    if league:
        kinds = [(league.rules, seats) for seats in league.seats]
    else:
        presets = sorted(PRESETS.values(), key=lambda kind: -kind.most_seats)
        kinds = [(kind(), seats) for kind in presets for seats in range(2, kind.most_seats + 1)]
    sittings = [Sitting(*each, min(TABLES // len(kinds), tables_per_bot(*each))) for each in kinds]
    return sittings + list(dict.fromkeys([sittings[0], sittings[-1]]))


def debug(code: BotCode, sittings: list[Sitting]) -> None:
    """Play in this very process, so that `print` and `breakpoint` work. The first fault is raised."""
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch, chdir(scratch):
        folder = Path(scratch, "bot")
        code.write_to(folder)
        seed_generators(BOT_SEED)
        make = load(str(folder))
        for sitting in dict.fromkeys(sittings):
            seed_generators(BOT_SEED)
            sitting.play(LocalPlayer(make, sitting.rules, sitting.seats, sitting.tables))
