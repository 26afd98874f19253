"""Runs a JavaScript bot in QuickJS. Each call answers many questions, so that crossing over costs little."""

import json
import random
import re
import sys
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from math import inf
from pathlib import Path
from typing import Any, get_args

import numpy as np
import quickjs

from arena.game.codes import Ints
from arena.game.decisions import REQUIRED
from arena.game.hands import Kind
from arena.game.judge import Judge
from arena.game.presets import PRESETS
from arena.game.rules import Rules
from arena.game.tables import NOBODY
from arena.languages.modules import as_function
from arena.strategy.fields import PAST_HAND, VIEW, Rows
from arena.strategy.history import Fetch
from arena.strategy.instances import (
    EngineExit,
    EngineFault,
    EngineOutOfMemory,
    EngineOutOfTime,
    IllegalAnswer,
    Incomplete,
    OnFault,
    OtherLanguage,
    Written,
    view_at,
)
from arena.strategy.layout import Game, past_layout, question_layout

HOST = files(__package__).joinpath("host.js").read_text("utf-8")
STACK_BYTES = 700_000
SLICE_SECONDS = 0.03  # a little over the host's
MOST_FRAMES = 10
# Where these appear, a bot may read fields that it does not name.
READS_ANYTHING = re.compile(
    r"stringify|console|Object\s*\.|Reflect|structuredClone|\{\s*\.\.\.|,\s*\.\.\.\w+\s*\}|\bin\b|\[\s*[`'\"]"
    r"|\$\{|['\"]\s*\+|\+\s*['\"]"
)
Column = tuple[str, Ints]  # JavaScript for one value, with {} for each number; and [row, number]


def warm_up() -> None:
    as_function("")  # which compiles its patterns
    for preset in PRESETS.values():
        _hand_numbers(preset().judge)


def load(folder: Path) -> "JavaScript":
    return JavaScript(folder)


class JavaScript(OtherLanguage):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._context = quickjs.Context()
        self._context.set_max_stack_size(STACK_BYTES)
        self._host = self._context.eval(HOST)(
            random.getrandbits(31), self._context.parse_json(json.dumps(get_args(Kind)))
        )
        # The engine gives all code one name, so each file is put at lines of its own.
        self._files: list[tuple[range, str]] = []
        self.words: set[str] = set()
        self.reads_anything = False
        self._has_played = False
        line = HOST.count("\n") + 2
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = path.relative_to(folder).as_posix()
            if path.suffix == ".json":
                text = path.read_text("utf-8-sig", "replace")
                self.words.update(re.findall(r"[a-z_]+", text))
                self._host("addData", name, text)
            elif path.suffix in (".js", ".mjs", ".cjs"):
                line = self._add(name, path.read_text("utf-8-sig", "replace").replace("\0", " "), line)

    def _add(self, name: str, source: str, line: int) -> int:
        lines = range(line, line + source.count("\n") + 3)
        self._files.append((lines, name))
        self.words.update(re.findall(r"\w+", source))
        self.reads_anything |= bool(READS_ANYTHING.search(re.sub(r"(?m)(^|\s)//.*", "", source)))
        try:
            self._host("add", name, self._context.eval("\n" * (line - 1) + as_function(source)))
        except quickjs.JSException as error:
            self._host("add", name, None, str(error))
        return lines.stop

    def fault(self, kind: str, story: str) -> EngineFault:
        """With the author's own files and lines, and without the arena's."""
        message, *frames = re.split(r"\n +at ", story.strip())
        own = []
        for frame in frames:
            if found := re.fullmatch(r"(.*?) ?\(?<input>:(\d+)(?::\d+)?\)?", frame.strip()):
                line = int(found[2])
                places = (
                    f"{self._folder / name}:{line - lines.start + 1}"
                    for lines, name in self._files
                    if line in lines
                )
                own += [f"    at {found[1] or '<top>'} ({place})" for place in places]
        story = "\n".join([message, *own[:MOST_FRAMES]])
        kinds = {"InternalError: out of memory": EngineOutOfMemory, "Exit: ": EngineExit}
        return next((made for start, made in kinds.items() if story.startswith(start)), EngineFault)(
            kind, story
        )

    def call(self, function: Any, *arguments: object) -> Any:
        """What the host could not catch is the end of the process."""
        try:
            return function(*arguments)
        except quickjs.JSException as error:
            _, story = self.fault("", str(error)).args
            if story.startswith("InternalError: interrupted"):
                raise EngineOutOfTime(
                    "", story.replace("InternalError: interrupted", "It was stopped")
                ) from None
            raise EngineOutOfMemory("", story) from None

    def timed(self, function: Any, *arguments: object) -> None:
        self._context.set_time_limit(self.move_seconds + SLICE_SECONDS if self.move_seconds < inf else -1)
        try:
            self.call(function, *arguments)
        finally:
            self._context.set_time_limit(-1)
            self._pass_on_output()

    def _pass_on_output(self) -> None:
        with suppress(quickjs.JSException, UnicodeError):
            sys.stdout.write(self._host("printed"))

    def sit(self, game: Game, matches: int, fetch: Fetch) -> "_Matches":
        rules = game.rules
        if self._has_played:
            self._context.gc()
        self._has_played = True
        settings = {
            "rules": rules.settings(),
            "rank_by": game.rank_by,
            "bet_sizes": list(rules.bet_sizes),
            "options": {name: list(options) for name, options in rules.decisions},
        }
        blank = question_layout(game.seats).blank(1)
        views = {
            name: _source(self.columns(name, blank, game), self._shared()) for name, _ in rules.decisions
        }
        past = _source(_past_columns(past_layout(game.seats).blank(1), rules), frozen=True)
        steps = self.call(self._host, "sit", matches, json.dumps(settings), json.dumps(views), past)
        self._pass_on_output()
        if steps is None:
            raise Incomplete("Bot")
        if isinstance(steps, str):
            raise self.fault(*json.loads(steps))
        return _Matches(self, steps, game, fetch)

    def reads(self, name: str) -> bool:
        return self.reads_anything or name in self.words

    def _shared(self) -> list[str]:
        sources = {"rules": "rules", "rank_by": "rank_by", "history": "histories[n[at]]"}
        return [f"{name}: {source}" for name, source in sources.items() if self.reads(name)]

    def columns(self, decision: str, rows: Rows, game: Game) -> dict[str, Column]:
        """Only for the fields that the bot can read, as making the rest would take most of its time."""
        found = {}
        for name, field in VIEW.items():
            if self.reads(name):
                values = field.values(rows, decision, game.rules)
                found[name] = _column(name, field.kind, field.by_seat, values, game.rules)
        return found


def _column(name: str, kind: str, by_seat: bool, values: Ints, rules: Rules) -> Column:
    one = {
        "number": "{}",
        "flag": "{} > 0",
        "hand": "hand({})",
        "bets": "bets({})",
        "seat": "({0} < 0 ? null : {0})",
    }[kind]
    numbers = _hand_numbers(rules.judge).take(values) if kind == "hand" else values
    if by_seat:
        return f"[{', '.join([one] * numbers.shape[1])}]", numbers
    return one, numbers[:, None]


def _past_columns(rows: Rows, rules: Rules) -> dict[str, Column]:
    return {
        name: _column(name, field.kind, field.by_seat, rows[name], rules) for name, field in PAST_HAND.items()
    }


@cache
def _hand_numbers(judge: Judge) -> Ints:
    """By code, as the host unpacks them. NO_HAND finds -1."""
    kinds = np.array([get_args(Kind).index(kind) for kind in judge.kinds], np.int32).take(judge.kind)
    points, deng = judge.points.astype(np.int32), judge.deng.astype(np.int32)
    return np.append(
        np.arange(len(kinds), dtype=np.int32) | points << 18 | deng << 22 | kinds << 25, np.int32(-1)
    )


def _source(columns: dict[str, Column], shared: Sequence[str] = (), frozen: bool = False) -> str:
    """JavaScript that makes an object of the row at `n[at]`, which starts with its match."""
    parts = list(shared)
    place = 1
    for name, (pattern, numbers) in columns.items():
        value = pattern.format(*(f"n[at + {place + step}]" for step in range(numbers.shape[1])))
        parts.append(f"{name}: freeze({value})" if frozen else f"{name}: {value}")
        place += numbers.shape[1]
    return f"{{ {', '.join(parts)} }}"


def _packed(matches: Ints, columns: dict[str, Column]) -> tuple[str, int]:
    """The rows, and how many numbers each has."""
    table = np.hstack([matches[:, None], *(numbers for _, numbers in columns.values())], dtype=np.int32)
    return b64encode(table.tobytes()).decode(), table.shape[1]


class _Matches:
    batched = False

    def __init__(self, bot: JavaScript, steps: Any, game: Game, fetch: Fetch) -> None:
        self._bot = bot
        self._steps = steps
        self._game = game
        self._fetch = fetch
        self._turns = 0
        found = json.loads(bot.call(steps, "methods"))
        for name in REQUIRED:
            if name not in found:
                raise Incomplete(name)
        self.methods = [decision.name for decision in game.rules.decisions if decision.name in found]

    def _catch_up(self) -> None:
        for turn in map(past_layout(self._game.seats).parse, self._fetch(self._turns)):
            played = np.flatnonzero(turn["banker"] != NOBODY)
            self._bot.call(
                self._steps, "remember", *_packed(played, _past_columns(turn[played], self._game.rules))
            )
            self._turns += 1

    def answer(self, number: int, rows: bytes, answers: memoryview, on_fault: OnFault) -> None:
        decision = self._game.rules.decisions[number]
        asked = question_layout(self._game.seats).parse(rows)
        if self._bot.reads("history"):
            self._catch_up()
        self._bot.call(
            self._steps,
            "begin",
            *_packed(asked["match"], self._bot.columns(decision.name, asked, self._game)),
        )
        done = 0
        while done < len(asked):
            stopped = None
            try:
                self._bot.timed(self._steps, "play", decision.name)
            except EngineFault as error:
                stopped = error
            packed, faults = json.loads(self._bot.call(self._steps, "news", done))
            given = np.frombuffer(b64decode(packed), np.uint16).copy()
            start = done
            for row, kind, story in faults:
                np.asarray(answers)[done:row] = given[
                    done - start : row - start
                ]  # in case this one is the last
                fault = self._bot.fault(kind, story) if kind else IllegalAnswer(decision, Written(story))
                answers[row] = on_fault(fault, row, view_at(row, decision.name, rows, self._game))
                done = row + 1
            np.asarray(answers)[done : start + len(given)] = given[done - start :]
            done = start + len(given)
            if stopped:
                on_fault(stopped, done, view_at(min(done, len(asked) - 1), decision.name, rows, self._game))
