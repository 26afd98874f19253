"""An author's strict trial of a bot."""

import tempfile
from contextlib import chdir
from itertools import starmap
from pathlib import Path

from arena.entries.code import BotCode
from arena.game.presets import PRESETS
from arena.league.league import League
from arena.league.schedule import tables_per_bot
from arena.league.trial import BOT_SEED, Sitting
from arena.sandbox.child import explain
from arena.sandbox.loading import load
from arena.strategy.instances import seed_generators
from arena.strategy.local import LocalAgent

TABLES = 300  # in all, shared among the table sizes


def check_sittings(league: League | None) -> list[Sitting]:
    """Every table size of each rule set. The first and the last come again, to see if the bot repeats."""
    if league:
        kinds = [(league.rules, seats) for seats in league.seats]
    else:
        presets = sorted(PRESETS.values(), key=lambda kind: -kind.most_seats)
        kinds = [(kind(), seats) for kind in presets for seats in range(2, kind.most_seats + 1)]
    sittings = [Sitting(*each, min(TABLES // len(kinds), tables_per_bot(*each))) for each in kinds]
    # One hand of a full batch, which is where a bot runs out of memory or time.
    crowded = Sitting(*max(kinds, key=lambda kind: kind[1]), max(starmap(tables_per_bot, kinds)), 1)
    return [*sittings, *dict.fromkeys([sittings[0], sittings[-1]]), crowded]


def debug(code: BotCode, sittings: list[Sitting]) -> str | None:
    """Play in this very process, so that `print` and `breakpoint` work. Gives the first fault's traceback."""
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch, chdir(scratch):
        folder = Path(scratch, "bot")
        code.write_to(folder)
        try:
            seed_generators(BOT_SEED)
            make = load(str(folder))
            for sitting in dict.fromkeys(each for each in sittings if each.turns is None):
                seed_generators(BOT_SEED)
                sitting.play(LocalAgent(make, sitting.rules, sitting.seats, sitting.tables))
        except (Exception, SystemExit) as error:
            return code.as_its_author_knows(explain(error), folder)
    return None
