"""Runs a JavaScript bot. Each call answers many questions, so that crossing over costs little."""

import json
import random
import re
import sys
from base64 import b64decode
from contextlib import suppress
from importlib.resources import files
from itertools import count
from math import inf
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from arena.entries.code import MAIN_WAS
from arena.entries.file_types import JAVASCRIPT
from arena.game.decisions import DECISIONS, REQUIRED
from arena.game.presets import PRESETS
from arena.languages.javascript import engines, packing
from arena.languages.javascript.modules import OURS, Module
from arena.strategy.history import Fetch, Histories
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

PARTS = ("globals.js", "unseen.js", "modules.js", "shapes.js", "views.js", "host.js")
HOST = "((host) => [{}].forEach((part) => part(host)))({{}})".format(
    ",\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in PARTS)
)
MAIN = "bot.js"
SLICE_SECONDS = 0.03  # a little over the host's
MOST_FRAMES = 10
UNREAD = "the arena cannot read this line, though it may be good; write it in a plainer way"
FROZEN = "; if that is part of the view, change a copy, as in [...view.legal_bets]"
ENDS_EARLY = "the file ends too soon; is a closing bracket missing?"


def warm_up() -> None:
    engines.new_engine().run(Module("import a from './a.js'; a(require)", is_main=True).as_function())
    for preset in PRESETS.values():
        packing.judged(preset().judge)


def load(folder: Path, compiled: bytes = b"") -> "JavaScript":
    """`compiled` is empty, as only WebAssembly is compiled beforehand."""
    return JavaScript(folder)


class JavaScript(OtherLanguage):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._engine = engines.new_engine()
        self._engine.run(HOST)
        self._files: list[tuple[range, Path]] = []  # the lines at which the engine has each
        self._numbers = count()
        self._in_use = WeakValueDictionary[int, _Matches]()
        self.call("seedRandom", random.getrandbits(31))
        was = folder / MAIN_WAS
        self._main = was.read_text("utf-8", "replace") if was.is_file() else MAIN
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = path.relative_to(folder).as_posix()
            if path.suffix == ".json":
                self.call("addFile", name, _text_of(path))
            elif path.suffix in JAVASCRIPT:
                self._add(self._main if name == MAIN else name, _text_of(path))
            else:
                self.call("addOther", name)

    def _add(self, name: str, source: str) -> None:
        source = re.sub(r"\A#!", "//", source)
        first = (self._files[-1][0].stop if self._files else HOST.count("\n")) + 3
        lines = range(first, first + source.removesuffix("\n").count("\n") + 1)
        self._files.append((lines, self._folder / name))
        by_package = name.endswith(".js") and self._package_type(name) == "module"
        module = Module(source, name == self._main, name.endswith(".mjs"), by_package)
        if module.may_be_broken and (error := engines.syntax_error(source)):
            message, line = error
            message = ENDS_EARLY if line > len(lines) or message.endswith("''") else message
            self.call(
                "addFile", name, "", first, message.removeprefix("SyntaxError: "), min(line, len(lines))
            )
        elif unread := module.unread_line():
            self.call("addFile", name, "", first, UNREAD, min(unread, len(lines)))
        else:
            self.call("addFile", name, module.as_function(), first)

    def _package_type(self, name: str) -> object:
        packages = (self._folder / folder / "package.json" for folder in Path(name).parents)
        with suppress(StopIteration, ValueError, AttributeError):
            return json.loads(_text_of(next(filter(Path.is_file, packages)))).get("type")
        return None

    def fault(self, kind: str, story: str) -> EngineFault:
        """With the author's own files and lines, and without the arena's."""
        message, *frames = re.split(r"\n +at ", story.strip())
        own = []
        for frame in frames:
            if found := re.fullmatch(r"(.*?) ?\(?<input>:(\d+)(?::\d+)?\)?", frame.strip()):
                line = int(found[2])
                places = (f"{path}:{line - lines.start + 1}" for lines, path in self._files if line in lines)
                title = "<top>" if found[1] in ("", "run", "<eval>") else found[1]
                own += [f"    at {title} ({place})" for place in places if title != OURS]
        message = " ".join(message.split("\n"))
        if re.match(
            r"TypeError: ('(\d+|length)' is read-only|could not delete|object is not extensible)", message
        ):
            message += FROZEN
        story = "\n".join([message, *own[:MOST_FRAMES]])
        kinds = {"InternalError: out of memory": EngineOutOfMemory, "Exit: ": EngineExit}
        made = next((made for start, made in kinds.items() if story.startswith(start)), EngineFault)
        return made(kind, story)

    def call(self, step: str, *arguments: str | int, seconds: float = inf) -> Any:
        """What the host could not catch is the end of the process."""
        try:
            return self._engine.call("__arenaHost", step, *arguments, seconds=seconds)
        except engines.Uncaught as error:
            _, story = self.fault("", str(error)).args
            if story.startswith("InternalError: interrupted"):
                story = story.replace("InternalError: interrupted", "It was stopped")
                raise EngineOutOfTime("", story) from None
            raise EngineOutOfMemory("", story) from None

    def play(self, number: int, decision: str) -> bool:
        """Gives whether it stopped at the end of a decision, and not of a constructor."""
        try:
            if self.call("play", number, decision, seconds=self.move_seconds + SLICE_SECONDS) != "promises":
                return True
            self._engine.run_promises()
            return False
        finally:
            self._pass_on_output()

    def unseen_fault(self) -> EngineFault | None:
        """Since it last answered. A promise that it has left would run at no moment that it can count on."""
        news = self.call("unseenError", self._engine.run_promises())
        return self.fault(*json.loads(news)["error"]) if news else None

    def _pass_on_output(self) -> None:
        with suppress(EngineFault):
            sys.stdout.write(self.call("printed"))

    def sit(self, game: Game, matches: int, fetch: Fetch) -> "_Matches":
        number = next(self._numbers)
        self.call("useRules", packing.judged(game.rules.judge))
        if not number:
            self.call("load", self._main, json.dumps(list(DECISIONS)))
            self._engine.run_promises()
        facts = {"matches": matches, "inUse": list(self._in_use)}
        news = self.call("sit", number, json.dumps(packing.game_settings(game) | facts))
        self._engine.run_promises()  # of the first bot's constructor
        news = self.call("unseenError", 0) or news
        self._pass_on_output()
        if number:
            self._engine.collect_garbage()
        if news is None:
            raise Incomplete("Bot")
        found = json.loads(news) or json.loads(self.call("methods", number))
        if "error" in found:
            raise self.fault(*found["error"])
        for name in REQUIRED:
            if name not in found["methods"]:
                raise Incomplete(name)
        made = _Matches(self, number, game, Histories(game, matches, fetch), found["methods"])
        self._in_use[number] = made
        return made


def _text_of(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace").replace("\0", "\\u0000")  # which would end the text


class _Matches:
    batched = False

    def __init__(
        self, bot: JavaScript, number: int, game: Game, histories: Histories, found: list[str]
    ) -> None:
        self._bot = bot
        self._number = number
        self._game = game
        self._histories = histories
        self._turns_sent = 0
        self.methods = [decision.name for decision in game.rules.decisions if decision.name in found]

    def answer(self, number: int, rows: bytes, answers: memoryview, on_fault: OnFault) -> None:
        decision = self._game.rules.decisions[number]
        asked = question_layout(self._game.seats).parse(rows)
        # It cannot be fetched when it is read, as the engine cannot call Python while it is being timed.
        for turn in self._histories.as_turns(asked["match"], asked["hands_settled"])[self._turns_sent :]:
            self._bot.call("addTurn", self._number, *packing.turn(past_layout(self._game.seats).parse(turn)))
            self._turns_sent += 1
        self._bot.call(
            "begin", self._number, len(asked), *packing.questions(asked, decision.name, self._game.rules)
        )
        done = 0
        while done < len(asked):
            stopped, has_decided = None, False
            try:
                has_decided = self._bot.play(self._number, decision.name)
            except EngineFault as error:
                stopped = error
            packed, faults = json.loads(self._bot.call("news", self._number, done))
            given = np.frombuffer(b64decode(packed), np.uint16)
            start = done
            for row, kind, story in faults:
                np.asarray(answers)[done:row] = given[done - start : row - start]  # in case it is the last
                fault = self._bot.fault(kind, story) if kind else IllegalAnswer(decision, Written(story))
                answers[row] = on_fault(fault, row, view_at(row, decision.name, rows, self._game))
                done = row + 1
            np.asarray(answers)[done : start + len(given)] = given[done - start :]
            done = start + len(given)
            if stopped:
                on_fault(stopped, done, view_at(min(done, len(asked) - 1), decision.name, rows, self._game))
            last = done - 1
            unseen = has_decided and self._bot.unseen_fault()
            if unseen and not (faults and faults[-1][0] == last):
                answers[last] = on_fault(unseen, last, view_at(last, decision.name, rows, self._game))
