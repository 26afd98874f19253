"""A change as code for the bot's own file, which is searched only to spell that as its author does."""

import re

from arena.authoring.advice.changes import Change
from arena.authoring.advice.wording import Habit
from arena.entries.code import MAIN, WASM, BotCode
from arena.game.decisions import Decision
from arena.game.situations import Code

MOST_SEARCHED = 500_000  # bytes


def condition_of(change: Change) -> Code:
    parts = [code for condition in change.situation for code in condition.code] or [Code.anywhere("True")]
    python, js, arrays = zip(*parts)
    return Code(
        python=" and ".join(python),
        js=" && ".join(js),
        arrays=" & ".join(f"({each})" for each in arrays) if len(parts) > 1 else arrays[0],
    )


def code_for(bot: BotCode, change: Change, decision: Decision, habit: Habit) -> str | None:
    """A line for the method, or the whole of one that it lacks. None for a compiled bot."""
    if bot.main == WASM:
        return None
    source = bot.files[bot.main][:MOST_SEARCHED].decode(errors="replace")
    default = Code.anywhere(str(decision.options[0]))
    if bot.main == MAIN:
        line, method = (_for_arrays if habit.batched else _in_python)(change, default)
        parameter = rf"\bdef {decision.name}\(\s*+\w++\s*+,\s*+([^\W\d]\w*+)"
    else:
        line, method = _in_javascript(change, default, source)
        declared = rf"\b{decision.name}\s*+(?:[:=]\s*+(?:function\s*+)?)?"
        parameter = declared + r"\(?([^\W\d]\w{0,40})\)?\s*+(?:{|=>)"
    if not habit.has_method:
        return method
    names = set(re.findall(parameter, source))
    return re.sub(r"\bviews?\b", names.pop(), line) if len(names) == 1 else line


def _in_python(change: Change, default: Code) -> tuple[str, str]:
    body = [f"return {change.answer.code.python}"]
    if change.situation:
        body = [f"if {condition_of(change).python}: {body[0]}", f"return {default.python}"]
    return body[0], "\n    ".join([f"def {change.decision}(self, view):", *body])


def _for_arrays(change: Change, default: Code) -> tuple[str, str]:
    answer = change.answer.code.arrays
    body = [f"answers = np.full(len(views), {default.arrays if change.situation else answer})"]
    if change.situation:
        body.append(f"answers = np.where({condition_of(change).arrays}, {answer}, answers)")
    return body[-1], "\n    ".join([f"def {change.decision}(self, views):", *body, "return answers"])


def _in_javascript(change: Change, default: Code, source: str) -> tuple[str, str]:
    body = [f"return {change.answer.code.js};"]
    if change.situation:
        body = [f"if ({condition_of(change).js}) {body[0]}", f"return {default.js};"]
    start, end = _around_a_method(change.decision, source)
    return body[0], "\n  ".join([f"{start}(view) {{", *body]) + f"\n}}{end}"


def _around_a_method(name: str, source: str) -> tuple[str, str]:
    """For the shape that the bot has. `catch` cannot be the name of a function."""
    code = re.sub(r"(?m)//.*+|^\s*+/?\*.*+", "", source)
    if re.search(r"\bclass\b", code):
        return name, ""
    if found := re.search(r"\b(\w++\.prototype)\.draw\b|\b(module\.)?exports\b", code):
        return f"{found[1] or 'module.exports'}.{name} = function ", ";"
    if not re.search(r"\b(function|const|let|var)\s++draw\b", code) or re.search(r"export\s++default", code):
        return name, ","
    if re.search(r"\bexport\b", code):
        return f"function my_{name}", f"\nexport {{ my_{name} as {name} }};"
    return f"globalThis.{name} = function ", ";"
