"""Ways to write a change into a Python bot, the simplest first. Which of them works is found by playing."""

import re
from collections.abc import Iterator
from textwrap import indent

from arena.authoring.advice.changes import Change, Snippet
from arena.authoring.advice.purity import only_answers
from arena.authoring.advice.wording import Habit

AT_THE_END = "Add this at the very end of your main file. Your own methods still run first:"
BUILT_IN = r"\b(max|sorted|sum|map|zip)\("


def line_for(change: Change) -> str:
    line = f"return {change.answer.code.python}"
    return f"if {change.condition.python}: {line}" if change.situation else line


def snippets(source: str, change: Change, default: object, habit: Habit) -> Iterator[Snippet]:
    if not habit.batched:
        yield from (_at_the_top if habit.has_method else _new_method)(source, change, default)
    used = sorted(set(re.findall(BUILT_IN, line_for(change))))
    # The bot may have a variable of the same name.
    restoring = [f"from builtins import {', '.join(used)}"] if used and not habit.batched else []
    for first in dict.fromkeys([(), tuple(restoring)]):
        *simpler, safest = _at_the_end(change, default, habit, list(first))
        for code in [safest] if _is_called(change.decision, source) else [*simpler, safest]:
            yield Snippet(AT_THE_END, code, f"{source}\n\n{code}\n")


def _definitions(name: str, source: str) -> list[re.Match[str]]:
    """Each has its margin, its name for the view, and then the margin of its body if that is on new lines."""
    heading = rf"^([ \t]++)def {name}\( *+\w++ *+, *+(\w++)[^\n#)]*+\)[^\n#:]*+:"
    return list(re.finditer(rf"(?m){heading}(?:[ \t]*+(?:#.*+)?\r?\n(?=\s*?^([ \t]++)\S))?", source))


def _the_definition(name: str, source: str) -> re.Match[str] | None:
    """Unless the author could take another for it."""
    is_alone = len(re.findall(rf"\bdef {name}\b", source)) == 1
    return next(iter(_definitions(name, source)), None) if is_alone else None


def _at_the_top(source: str, change: Change, default: object) -> Iterator[Snippet]:
    found = _the_definition(change.decision, source)
    if not (found and (margin := found[3])) or _is_called(change.decision, source):
        return
    place = found.end()
    body = re.split(rf"(?m)^(?!{margin})[ \t]*+[^\s#)\]}}]", source[place:], maxsplit=1)[0]
    if only_answers(body, found[2], "python"):
        line = re.sub(r"\bview\b", found[2], line_for(change))
        changed = f"{source[:place]}{margin}{line}\n{source[place:]}"
        yield Snippet(f"Put this at the top of {change.decision}:", line, changed)


def _is_called(name: str, source: str) -> bool:
    """By another of the bot's methods, which must still get the old answer."""
    return bool(re.search(rf"\bself\.{name}\(", source))


def _new_method(source: str, change: Change, default: object) -> Iterator[Snippet]:
    found = _the_definition("draw", source)
    if found and "\t" not in found[1]:
        body = [line_for(change), *([f"return {default}"] if change.situation else [])]
        code = _function(f"{change.decision}(self, view)", body)
        place = found.start()
        changed = f"{source[:place]}{indent(code, found[1])}\n{source[place:]}"
        yield Snippet("Add this method just above draw, indented as far as draw is:", code, changed)


def _at_the_end(change: Change, default: object, habit: Habit, first: list[str]) -> Iterator[str]:
    """Each asks the bot, just as the review did, and then overrules it."""
    name = change.decision
    view = "views" if habit.batched else "view"
    start = "import numpy as np\n" if habit.batched else ""

    def method(own: str, more: str = "") -> str:
        if habit.batched:
            own = own if habit.has_method else f"np.full(len(views), {default})"
            chosen = f"np.where({change.condition.arrays}, {change.answer.code.arrays}, answers)"
            body = [f"answers = {own}", f"return {chosen}"]
        else:
            own = own if habit.has_method else str(default)
            body = [f"answer = {own}", line_for(change), *(["return answer"] if change.situation else [])]
        return _function(f"{name}(self, {view}{more})", [*first, *body])

    yield start + _class("Bot(Bot)", method(f"super().{name}({view})"))
    # For a bot that names its own class, as in super(Bot, self).
    patch = method(f"old(self, {view})", f", old=Bot.{name}" if habit.has_method else "")
    yield f"{start}{patch}\nBot.{name} = {name}"
    # For one whose methods call each other, or that a function makes.
    wrapper = _class(
        "Changed",
        *(["batched = True"] if habit.batched else []),
        _function("__init__(self, make=Bot)", ["self.bot = make()"]),
        _function("__getattr__(self, name)", ["return getattr(self.bot, name)"]),
        method(f"self.bot.{name}({view})"),
    )
    yield f"{start}{wrapper}\nBot = Changed"


def _function(heading: str, body: list[str]) -> str:
    return "\n    ".join([f"def {heading}:", *body])


def _class(heading: str, *members: str) -> str:
    return "\n".join([f"class {heading}:", *(indent(member, "    ") for member in members)])
