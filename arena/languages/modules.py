"""Turns a JavaScript module into a function of `require` and `exports`, as the engine cannot load modules.

Every line stays where it was, so that errors name the author's own.
"""

import json
import re
from collections.abc import Callable, Iterator

NAME = r"[\w$\u0080-\uffff]+"
# Comments, strings, templates and regular expressions, in which no word is code.
TEXT = (
    r"//.*|/\*(?s:.*?)(?:\*/|\Z)"
    r"""|"(?:\\(?s:.)|[^"\\\n])*+"|'(?:\\(?s:.)|[^'\\\n])*+'|`(?:\\(?s:.)|[^`\\])*+`"""
    r"|(?:(?<=[(,=:&|!?])|(?<=[(,=:&|!?] )|(?<=return ))/(?:\\.|\[(?:\\.|[^\]\\\n])*+\]|[^/\\\n])++/"
)
START = r"(?<![\w$.])"
SOURCE = r"""["'](?P<path>_+)["']"""
IMPORT = (
    rf"{START}import\b\s*+(?:(?P<default>{NAME})\s*,?\s*)?"
    rf"(?:\*\s*as\s+(?P<whole>{NAME})|{{(?P<names>[^}}]*)}})?"
    rf"\s*(?:from\s*)?{SOURCE}(?:\s*(?:with|assert)\s*{{[^}}]*}})?"
)
EXPORT_LIST = (
    rf"{START}export\s*(?:\*(?:\s*as\s+(?P<whole>{NAME}))?|{{(?P<names>[^}}]*)}})(?:\s*from\s*{SOURCE})?"
)
EXPORT_NAMED = (
    rf"{START}export\s+(?P<default>default\s+)?"
    rf"(?=(?:async\s+)?(?:class\s|function\b\s*\*?)\s*(?!extends\b)(?P<name>{NAME}))"
)
EXPORT_VARIABLES = rf"{START}export\s+(?=(?P<kind>const|let|var)\b)"
EXPORT_DEFAULT = (
    rf"{START}export\s+default\b(?!\s+(?:async\s+)?(?:class\s|function\b\s*\*?)\s*(?!extends\b){NAME})"
)


def as_function(source: str) -> str:
    source = re.sub(r"\A#!.*", "", source)
    module = _Module(source)
    changes: dict[str, Callable[[re.Match[str]], str]] = {
        IMPORT: module.imported,
        EXPORT_LIST: module.listed,
        EXPORT_NAMED: module.named,
        EXPORT_VARIABLES: module.variables,
        EXPORT_DEFAULT: lambda _: "exports.default =",
    }
    edits = [
        (*found.span(), change(found))
        for pattern, change in changes.items()
        for found in re.finditer(pattern, module.code)
    ]
    body = []
    done = 0
    for start, stop, text in sorted(edits):
        body += [source[done:start], text, "\n" * source.count("\n", start, stop)]
        done = stop
    # Getters, so that each export shows its latest value.
    getters = ", ".join(f"get {name}() {{ return {value} }}" for name, value in module.exported.items())
    return (
        f"(function (require, module, exports) "
        f"{{ require.offer({{ {getters} }}, {json.dumps(module.changing)}); "
        f'{"".join(body)}{source[done:]}\n; return typeof Bot === "undefined" ? null : Bot }})'
    )


def _blanked(text: re.Match[str]) -> str:
    if text[0].startswith(("//", "/*")):
        return re.sub(".", " ", text[0])
    return f'"{"_" * (len(text[0]) - 2)}"'


class _Module:
    """Each method gives what takes the place of one statement's start."""

    def __init__(self, source: str) -> None:
        self._source = source
        self.code = re.sub(TEXT, _blanked, source)  # of the same length
        self.exported: dict[str, str] = {}
        self.changing: list[str] = []

    def _required(self, found: re.Match[str], names: list[str]) -> str:
        return f"require({json.dumps(self._source[slice(*found.span('path'))])}, {json.dumps(names)})"

    def imported(self, found: re.Match[str]) -> str:
        pairs = _pairs(found["names"] or "")
        module = self._required(found, [theirs for theirs, _ in pairs])
        parts = [module]
        if found["default"]:
            parts.append(f"const {found['default']} = {module}.default ?? {module}")
        if found["whole"]:
            parts.append(f"const {found['whole']} = {module}")
        parts += [f"const {ours} = {module}.{theirs}" for theirs, ours in pairs]
        return "; ".join(parts) + ";"

    def listed(self, found: re.Match[str]) -> str:
        module = found["path"] and self._required(found, [])
        if found["whole"]:
            self.exported[found["whole"]] = module
        elif found["names"] is None:
            return f"Object.assign(exports, {module});"
        for own, name in _pairs(found["names"] or ""):
            self.exported[name] = f"{module}.{own}" if module else own
        return f"{module};" if module else ""

    def named(self, found: re.Match[str]) -> str:
        self.exported["default" if found["default"] else found["name"]] = found["name"]
        return ""

    def variables(self, found: re.Match[str]) -> str:
        for name, has_value in _declared(self.code, found.end("kind")):
            self.exported[name] = name
            word = rf"{START}{re.escape(name)}(?![\w$])"
            assigned = re.findall(
                rf"{word}\s*(?:[-+*/%|&?]{{0,2}}=(?![=>])|\+\+|--)|(?:\+\+|--){word}", self.code
            )
            if found["kind"] != "const" and len(assigned) > has_value:
                self.changing.append(name)
        return ""


def _pairs(names: str) -> list[tuple[str, str]]:
    """Of `a, b as c`."""
    return [(words[0], words[-1]) for words in map(str.split, names.split(",")) if words]


def _declared(code: str, start: int) -> Iterator[tuple[str, bool]]:
    """The names of one declaration, and whether each is given a value."""
    first = re.compile(rf"\s*(?:({NAME})\s*(=)?|[{{\[]([^;]*?)[}}\]]\s*=)")
    marks = re.compile(r"[(\[{}\]),;]|(?<=[\w$\")\]}])[ \t\r]*+\n(?=\s*+[\w$])")
    while found := first.match(code, start):
        if found[1]:
            yield found[1], bool(found[2])
        for name in re.findall(rf"(?:^|[,:.{{\[])\s*({NAME})\s*(?=[,=}}\]]|$)", found[3] or ""):
            yield name, True
        depth = 0
        for mark in marks.finditer(code, found.end(1) if found[1] else found.end()):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if not depth and mark[0] not in ")]}":
                break
        else:
            return
        if mark[0] != ",":
            return
        start = mark.end()
