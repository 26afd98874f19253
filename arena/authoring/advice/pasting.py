"""Finds the code for each change. It is pasted into the bot, which must then play just as was measured."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from arena.authoring.advice import in_javascript, in_python
from arena.authoring.advice.changes import Change, ChangedBot, Snippet
from arena.authoring.advice.wording import Habit
from arena.entries.code import MAIN, WASM, BotCode
from arena.league.batch import Confined
from arena.league.trial import BOT_SEED, MUST_FIT
from arena.league.trial_game import TrialGame
from arena.sandbox.agent import SandboxedBot
from arena.sandbox.handle import Launcher
from arena.sandbox.settings import PlaySettings
from arena.strategy.layout import Game
from arena.workers.jobs import Workers

MOST_SEARCHED = 500_000  # bytes
MOST_MATCHES, SECONDS = 300, 1
UNTESTED = (
    "No code was found that can be pasted in as it is. Work this rule into {}, after any notes that it makes:"
)


class Outcome(NamedTuple):
    hands: bytes  # a hash of all that happened
    faults: int


class SomeMatches(NamedTuple):
    code: BotCode
    changes: Sequence[Change]
    settings: PlaySettings
    game: TrialGame

    @property
    def megabytes(self) -> float:
        return self.settings.limits.memory_mb

    def run(self, launcher: Launcher) -> Outcome:
        rules, seats, deals = self.game
        bot = SandboxedBot(launcher, self.code, self.settings, seats, len(deals), BOT_SEED, on_trial=True)
        bot.sit(deals)
        bot.seated()
        game = Game(rules, seats, self.settings.rank_by)
        tables = self.game.play(ChangedBot(game, bot, self.changes, tries_others=False))
        bot.close()
        hands = np.array([(turn.bets, turn.hands, turn.chips_after, turn.caught) for turn in tables.record])
        return Outcome(sha256(hands.tobytes()).digest(), bot.stats.faults)


def snippets_for(
    bot: Confined,
    changes: Sequence[tuple[Change, Habit]],
    settings: PlaySettings,
    seats: int,
    workers: Workers,
) -> Iterator[Snippet | None]:
    """Each goes on top of those before it. A compiled bot gets None."""
    code = bot.code
    language = in_python if code.main == MAIN else in_javascript
    defaults = {name: options[0] for name, options in settings.rules.decisions}
    game = TrialGame(settings.rules, seats, range(_matches_for(bot, settings, seats)))

    def outcome(played: BotCode, overruling: Sequence[Change] = ()) -> Outcome:
        [found] = workers.results([SomeMatches(played, overruling, settings, game)])
        return found

    def plays_as(snippet: Snippet, measured: Outcome) -> bool:
        pasted = outcome(_with_source(code, snippet.source))
        return pasted.hands == measured.hands and pasted.faults <= measured.faults

    can_paste = len(code.files[code.main]) <= MOST_SEARCHED
    source = code.files[code.main].decode(errors="surrogateescape")
    made: list[Change] = []
    for change, habit in changes:
        if code.main == WASM:
            yield None
            continue
        habit = habit._replace(
            has_method=habit.has_method or any(each.decision == change.decision for each in made)
        )
        made.append(change)
        found = None
        if can_paste:
            measured = outcome(code, made)
            ways = language.snippets(source, change, defaults[change.decision], habit)
            found = next((snippet for snippet in ways if plays_as(snippet, measured)), None)
        can_paste = found is not None  # as the next would go on top of it
        source = found.source if found else source
        yield found or Snippet(UNTESTED.format(change.decision), language.line_for(change), source)


def _with_source(code: BotCode, source: str) -> BotCode:
    return code._replace(files=code.files | {code.main: source.encode(errors="surrogateescape")})


def _matches_for(bot: Confined, settings: PlaySettings, seats: int) -> int:
    """Fewer for a bot that is slow or large."""
    match_seconds = 2 * settings.rules.turns(seats) * bot.needs.decision_seconds
    in_time = SECONDS / max(match_seconds, 1e-9)
    in_memory = (settings.limits.memory_mb - bot.needs.base_mb) / max(bot.needs.match_mb, 1e-9)
    return max(int(min(MOST_MATCHES, in_time, in_memory)), MUST_FIT)
