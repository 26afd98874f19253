"""A change as code for the bot's own file, which is searched only to spell that as its author does."""

import re
from typing import NamedTuple

from arena.authoring.advice.changes import Change
from arena.authoring.advice.wording import Habit
from arena.entries.code import MAIN, WASM, BotCode
from arena.game.decisions import Decision
from arena.game.situations import Code

MOST_SEARCHED = 500_000  # bytes
# It may keep notes, or hide a name that the line uses.
NEEDS_A_SUBCLASS = r"\bself\.|\bglobal\b|\bsuper\(|\b(max|sorted|sum|map|zip)[ \t]*+(=(?!=)|,[\w ,]{0,40}=)"
NOT_A_PLAIN_CLASS = r"\bdef Bot\b|\bBot[ \t]*+=[^\n(]{0,80}(\(|lambda)|\bsuper\(Bot\b"
NEW_METHOD = "Add this method, above your others:"
AT_THE_END = "Add this at the very end of your code. It extends your Bot, whose own methods still run first:"


class Snippet(NamedTuple):
    where: str  # to put it
    code: str


def condition_of(change: Change) -> Code:
    parts = [code for condition in change.situation for code in condition.code] or [Code.anywhere("True")]
    python, js, arrays = zip(*parts)
    return Code(
        python=" and ".join(python),
        js=" && ".join(js),
        arrays=" & ".join(f"({each})" for each in arrays) if len(parts) > 1 else arrays[0],
    )


def code_for(
    bot: BotCode, change: Change, decision: Decision, habit: Habit, earlier: int = 0
) -> Snippet | None:
    """None for a compiled bot. So many `earlier` changes to the same decision have been put in."""
    if bot.main == WASM:
        return None
    source = bot.files[bot.main][:MOST_SEARCHED].decode(errors="replace")
    default = Code.anywhere(str(decision.options[0]))
    if bot.main == MAIN:
        return _in_python(change, default, habit._replace(has_method=habit.has_method or earlier > 0), source)
    return _in_javascript(change, default, habit, re.sub(r"(?m)//.*+|^\s*+/?\*.*+", "", source), earlier)


def _in_python(change: Change, default: Code, habit: Habit, source: str) -> Snippet:
    """One line, if that can go first. Otherwise a subclass, which asks the bot just as the review did."""
    name = change.decision
    line = f"return {change.answer.code.python}"
    if change.situation:
        line = f"if {condition_of(change).python}: {line}"
    is_a_class = not re.search(NOT_A_PLAIN_CLASS, source)
    if habit.batched or (is_a_class and re.search(NEEDS_A_SUBCLASS, source)) or "def draw(" not in source:
        return _subclass(change, default, habit, line)
    if not habit.has_method:
        body = [line, f"return {default.python}"] if change.situation else [line]
        return Snippet(NEW_METHOD, "\n    ".join([f"def {name}(self, view):", *body]))
    parameters = re.findall(rf"\bdef {name}\(\s*+\w++\s*+,\s*+([^\W\d]\w*+)", source)
    return _at_the_top(line, name, parameters[-1] if parameters else "view")


def _subclass(change: Change, default: Code, habit: Habit, line: str) -> Snippet:
    name = change.decision
    if habit.batched:
        own = f"super().{name}(views)" if habit.has_method else f"np.full(len(views), {default.arrays})"
        chosen = f"np.where({condition_of(change).arrays}, {change.answer.code.arrays}, answers)"
        start, body = ["import numpy as np"], [f"answers = {own}", f"return {chosen}"]
    else:
        own = f"super().{name}(view)" if habit.has_method else default.python
        start, body = [], [f"answer = {own}", line, *["return answer"] * bool(change.situation)]
    method = f"    def {name}(self, {'views' if habit.batched else 'view'}):"
    return Snippet(
        AT_THE_END, "\n".join([*start, "class Bot(Bot):", method, *(f"        {each}" for each in body)])
    )


def _in_javascript(change: Change, default: Code, habit: Habit, source: str, earlier: int) -> Snippet:
    name = change.decision
    line = f"return {change.answer.code.js};"
    if change.situation:
        line = f"if ({condition_of(change).js}) {line}"
    if not habit.has_method and earlier:
        return _at_the_top(line, name, "view")
    if not habit.has_method:
        start, end = _around_a_method(name, source)
        body = [line, f"return {default.js};"] if change.situation else [line]
        return Snippet(
            NEW_METHOD if start == name else "Add this at the end of your file:", _function(start, body, end)
        )
    if exported := re.search(rf"\b(\w++) as {name}\b", source):
        name = exported[1]
    heading = rf"\b{name}\s*+(?:[:=]\s*+(?:function\s*+)?)?\(?([^\W\d]\w{{0,40}})\)?\s*+(?:=>\s*+)?{{"
    parameters = set(re.findall(heading, source))
    if len(parameters) == 1 and not re.search(r"(?m)\bthis\.|^(let|var) ", source):
        return _at_the_top(line, name, parameters.pop())
    return _wrapper(name, line, source, earlier)


def _wrapper(name: str, line: str, source: str, earlier: int) -> Snippet:
    """A function in the place of the author's, which asks that first, just as the review did."""
    number = len(set(re.findall(rf"\bold_{name}\d*+", source))) + earlier + 1
    old = f"old_{name}{number if number > 1 else ''}"
    owner, start, end = "this.", name, "" if re.search(r"\bclass\b", source) else ","
    if found := re.search(rf"\b(export )?(?:function|const|let|var) {name}\b", source):
        owner, start, end = "", f"{found[1] or ''}function {name}", ""
    elif found := re.search(rf"(?m)^(\w++(?:\.\w++)?\.){name} *+=", source):
        owner, start, end = (
            "this." if "prototype" in found[1] else found[1],
            f"{found[1]}{name} = function ",
            ";",
        )
    elif re.search(rf"\bstatic {name}\b", source):
        start = f"static {name}"
    body = [f"const answer = {owner}{old}(view);", line, "return answer;"]
    where = f"Where {name} is defined, change its name to {old}. Then add this just before it:"
    return Snippet(where, _function(start, body, end))


def _function(start: str, body: list[str], end: str) -> str:
    return "\n  ".join([f"{start}(view) {{", *body]) + f"\n}}{end}"


def _at_the_top(line: str, name: str, parameter: str) -> Snippet:
    return Snippet(f"Put this at the top of {name}:", re.sub(r"\bview\b", parameter, line))


def _around_a_method(name: str, code: str) -> tuple[str, str]:
    """For the shape that the bot has. `catch` cannot be the name of a function."""
    if re.search(r"\bclass\b", code):
        return name, ""
    if found := re.search(r"\b(\w++\.prototype)\.draw\b|\b(module\.)?exports\b", code):
        return f"{found[1] or 'module.exports'}.{name} = function ", ";"
    if not re.search(r"\b(function|const|let|var)\s++draw\b", code) or re.search(r"export\s++default", code):
        return name, ","
    if re.search(r"\bexport\b", code):
        return f"function my_{name}", f"\nexport {{ my_{name} as {name} }};"
    return f"globalThis.{name} = function ", ";"
