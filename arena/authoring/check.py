"""An author's strict trial of a bot."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path

from arena.entries.code import BotCode
from arena.entries.limits import STRICT, Limits
from arena.game.presets import PRESETS
from arena.game.rules import RankBy
from arena.league.league import League
from arena.league.trial import BOT_SEED, Trial, TrialResult, hold_trials
from arena.sandbox.child import explain
from arena.sandbox.loading import load
from arena.sandbox.settings import PlaySettings
from arena.scoring.measures import MEASURES
from arena.strategy.instances import seed_generators
from arena.strategy.local import LocalAgent
from arena.workers.jobs import Workers


def check_trials(code: BotCode, league: League | None, trusted: bool) -> list[Trial]:
    """Every table size of each rule set. The first and last are played twice, to see if the bot repeats."""
    if league:
        kinds = [(league.rules, seats) for seats in league.seats]
    else:
        presets = sorted(PRESETS.values(), key=lambda kind: -kind.most_seats)
        kinds = [(kind(), seats) for kind in presets for seats in range(2, kind.most_seats + 1)]
    limits = league.limits if league else Limits()

    def rank_by(seats: int) -> RankBy:
        return league.rank_by if league else list(MEASURES)[seats % 2]  # so that both are tried

    return [
        Trial(
            code,
            PlaySettings(rules, limits, trusted, STRICT, rank_by(seats), rehearsal=trusted),
            seats,
            thorough=(rules, seats) in (kinds[0], kinds[-1]),
        )
        for rules, seats in kinds
    ]


def check(
    codes: Sequence[BotCode], league: League | None, trusted: bool, workers: Workers
) -> Iterator[tuple[str, TrialResult]]:
    """Each bot's name and result."""
    return hold_trials(workers, ((code.name, check_trials(code, league, trusted)) for code in codes))


def debug(code: BotCode, league: League | None) -> str | None:
    """Play in this very process, so that `print` and `breakpoint` work. Gives the first fault's traceback."""
    with tempfile.TemporaryDirectory(prefix="arena-") as scratch, chdir(scratch):
        folder = Path(scratch, "bot")
        code.write_to(folder)
        try:
            seed_generators(BOT_SEED)
            make = load(str(folder))
            for trial in check_trials(code, league, trusted=True):
                seed_generators(BOT_SEED)
                for game in trial.games:
                    game.play(
                        LocalAgent(make, game.rules, game.seats, len(game.deals), trial.settings.rank_by)
                    )
        except (Exception, SystemExit) as error:
            return code.as_its_author_knows(explain(error), folder)
    return None
