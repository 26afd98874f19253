"""Ways to write a change into a JavaScript bot, the simplest first. Which works is found by playing."""

import json
import re
from collections.abc import Iterator
from itertools import count
from textwrap import indent

from arena.authoring.advice.changes import Change, Snippet
from arena.authoring.advice.purity import only_answers
from arena.authoring.advice.wording import Habit

COMMENT = r"//[^\n]*+|/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"
NOT_WITHIN_A_NAME = r"(?<![\w$.])"
DECLARING = r"(?:export )?(?:function|const|let|var) |static |(?:\w{1,40}\.){1,2}"


def line_for(change: Change) -> str:
    line = f"return {change.answer.code.js};"
    return f"if ({change.condition.js}) {line}" if change.situation else line


def snippets(source: str, change: Change, default: object, habit: Habit) -> Iterator[Snippet]:
    line = line_for(change)
    code = re.sub(COMMENT, lambda comment: " " * len(comment[0]), source)  # with all else in the same places
    if not habit.has_method:
        body = [line, *([f"return {json.dumps(default)};"] if change.situation else [])]
        yield from _new_method(source, code, change.decision, body)
        return
    exported = re.search(rf"\b(\w++) as {change.decision}\b", code)
    name = exported[1] if exported else change.decision
    yield from _at_the_top(source, code, name, line)
    yield from _wrappers(source, code, name, line)
    yield _around_the_method(source, change.decision, line)


def _definition(name: str, code: str) -> re.Match[str] | None:
    """With the words before its name, and then its name. None unless there is just one."""
    follows = r"(?=\s*+(?:\([^()]{0,80}\)\s*+{|[:=]\s*+(?:function\b|\(|\w++\s*+=>)))"
    found = list(re.finditer(rf"{NOT_WITHIN_A_NAME}({DECLARING})?({name}){follows}", code))
    if name == "catch":  # which is also a part of `try`
        tried = {each.end() for each in re.finditer(r"\btry\b(?s:.){0,2000}?}\s*+(?=catch\b)", code)}
        found = [each for each in found if each.start() not in tried]
    return found[0] if len(found) == 1 else None


def _at_the_top(source: str, code: str, name: str, line: str) -> Iterator[Snippet]:
    found = _definition(name, code)
    heading = r"\s*+(?:[:=]\s*+(?:function\s*+)?)?\(?([^\W\d]\w*+)\)?\s*+(?:=>\s*+)?{"
    opening = found and re.compile(heading).match(code, found.end())
    if opening and only_answers(_body(code, opening.end()), opening[1], "js") and not _is_called(name, code):
        line = re.sub(r"\bview\b", opening[1], line)
        place = opening.end()
        yield Snippet(f"Put this at the top of {name}:", line, f"{source[:place]}\n{line}\n{source[place:]}")


def _body(code: str, start: int) -> str:
    depth = 1
    for brace in re.compile("[{}]").finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return code[start : brace.start()]
    return code[start:]


def _is_called(name: str, code: str) -> bool:
    """By another of the bot's methods, which must still get the old answer."""
    return bool(re.search(rf"(?:\bthis\.|{NOT_WITHIN_A_NAME}){name}\([^()]*+\)(?!\s*+{{)", code))


def _around_the_method(source: str, name: str, line: str) -> Snippet:
    """For a class that inherits it, or a file that has several of that name."""
    body = ["const answer = old.call(this, view);", line, "return answer;"]
    method = _function(f"Bot.prototype.{name} = function ", body, ";")
    added = "{\n" + indent(f"const old = Bot.prototype.{name};\n{method}", "  ") + "\n}"
    return Snippet("Add this at the end of your main file:", added, f"{source}\n{added}\n")


def _wrappers(source: str, code: str, name: str, line: str) -> Iterator[Snippet]:
    """A function in the place of the author's, which asks that first, just as the review did."""
    found = _definition(name, code)
    if not found:
        return
    names = (f"old_{name}{number if number > 1 else ''}" for number in count(1))
    old = next(each for each in names if each not in code)
    before, after = source[: found.start()], f"{found[1] or ''}{old}{source[found.end() :]}"
    for owner, start, end in _spellings(name, found[1] or ""):
        added = _function(start, [f"const answer = {owner}{old}(view);", line, "return answer;"], end)
        if _is_called(name, code):
            calls = rf"\b{name}(?=\()"
            where = (
                f"Where {name} is defined, change its name to {old}, and wherever your own code calls it. "
                f"Then add this just before it:"
            )
            yield Snippet(where, added, f"{re.sub(calls, old, before)}{added}\n{re.sub(calls, old, after)}")
        where = f"Where {name} is defined, change its name to {old}. Then add this just before it:"
        yield Snippet(where, added, f"{before}{added}\n{after}")


def _spellings(name: str, declaring: str) -> list[tuple[str, str, str]]:
    """Each has how the old function is reached, and how the new one starts and ends."""
    if declaring.endswith("."):
        return [("this." if "prototype" in declaring else declaring, f"{declaring}{name} = function ", ";")]
    if declaring and declaring != "static ":
        return [("", f"{'export ' if 'export' in declaring else ''}function {name}", "")]
    return [("this.", declaring + name, end) for end in ("", ",")]  # in a class, and in an object


def _new_method(source: str, code: str, name: str, body: list[str]) -> Iterator[Snippet]:
    """`catch` cannot be the name of a function."""
    draw = _definition("draw", code)
    declaring = (draw and draw[1]) or ""
    if draw and declaring in ("", "static "):
        for end in ("", ","):
            added = _function(declaring + name, body, end)
            changed = f"{source[: draw.start()]}{added}\n{source[draw.start() :]}"
            yield Snippet("Add this method, just above draw:", added, changed)
    owners = [declaring] if declaring.endswith(".") else []
    owners += ["module.exports."] if "exports" in code else ["globalThis.", "Bot.prototype."]
    endings = [_function(f"{owner}{name} = function ", body, ";") for owner in owners]
    if re.search(r"\bexport\b", code):
        endings.insert(0, _function(f"function my_{name}", body, f"\nexport {{ my_{name} as {name} }};"))
    for added in endings:
        yield Snippet("Add this at the end of your main file:", added, f"{source}\n{added}\n")


def _function(start: str, body: list[str], end: str) -> str:
    return "\n  ".join([f"{start}(view) {{", *body]) + f"\n}}{end}"
