"""All the matches of one review: a bot, altered in various ways, among the same opponents."""

from collections.abc import Callable, Mapping, Sequence

from arena.authoring.evaluation import Candidate, Evaluation, Part
from arena.entries.faults import BotStats
from arena.league.batch import Player
from arena.league.league import League
from arena.workers.jobs import Workers

SEED = "\0review"  # always the same, so that two reviews differ only as the bots do
YARDSTICK = 1  # its place among the players, if there is one


class Sparring:
    def __init__(
        self,
        own: Sequence[Player],
        opponents: Sequence[Player],
        league: League,
        trusted: bool,
        workers: Workers,
        progress: Callable[[int], None],
    ) -> None:
        """`own` has the bot, and then any yardstick."""
        self.league = league
        self._players = [*own, *opponents]
        self.settings = league.play_settings(trusted)
        self.workers = workers
        self._progress = progress
        self.bot = Candidate(0, range(len(own), len(self._players)))
        self.matches = 0
        self.stats = BotStats()

    def play(self, candidates: Sequence[Candidate], deals: Mapping[int, int], purpose: str) -> list[Part]:
        """So many deals at each table size. Each purpose has deals of its own."""
        evaluation = Evaluation(self._players, candidates, self.settings, f"{SEED} {purpose}")
        playing = evaluation.play(
            deals, self.workers, stepped=lambda: self._progress(self.matches + evaluation.matches)
        )
        parts = list(playing)
        self.matches += evaluation.matches
        self.stats.add(evaluation.stats[0])
        return parts
