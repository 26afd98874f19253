"""Turns a JavaScript module into a function of `require` and `exports`, as the engine cannot load modules
itself.

Every line stays where it was, so that errors name the author's own.
"""

import re

START = r"(?m)(?:^|(?<=[;}]))([ \t]*)"
SOURCE = r"""["']([^"'\n]+)["']"""
IMPORT = (
    rf"{START}import\b\s*(?:([\w$]+)\s*,?\s*)?(?:\*\s*as\s+([\w$]+)|({{[^}}]*}}))?"
    rf"\s*(?:from\s*)?{SOURCE}(?:\s*(?:with|assert)\s*{{[^}}]*}})?"
)
EXPORT_LIST = rf"{START}export\s*(\*|{{[^}}]*}})(?:\s*from\s*{SOURCE})?"
EXPORT_NAMED = (
    rf"{START}export\s+(default\s+)?"
    r"(?=(?:async\s+)?(?:class|function\s*\*?|const|let|var)\s+(?!extends\b)([\w$]+))"
)
EXPORT_DEFAULT = rf"{START}export\s+default\b"


def as_function(source: str) -> str:
    exported: dict[str, str] = {}

    def imported(found: re.Match[str]) -> str:
        _, default, whole, names, path = found.groups()
        module = f"require({path!r})"
        parts = [module]
        if default:
            parts.append(f"const {default} = {module}.default ?? {module}")
        if whole or names:
            parts.append(f"const {whole or re.sub(r'[ ]+as[ ]+', ': ', _on_one_line(names))} = {module}")
        return _in_place_of(found, "; ".join(parts) + ";")

    def listed(found: re.Match[str]) -> str:
        _, names, path = found.groups()
        if names == "*":
            return _in_place_of(found, f"Object.assign(exports, require({path!r}));")
        for words in filter(None, map(str.split, _on_one_line(names)[1:-1].split(","))):
            exported[words[-1]] = f"require({path!r}).{words[0]}" if path else words[0]
        return _in_place_of(found, "")

    def named(found: re.Match[str]) -> str:
        exported["default" if found[2] else found[3]] = found[3]
        return _in_place_of(found, "")

    body = re.sub(r"\A#!.*", "", source)
    for pattern, change in ((IMPORT, imported), (EXPORT_LIST, listed), (EXPORT_NAMED, named)):
        body = re.sub(pattern, change, body)
    body = re.sub(EXPORT_DEFAULT, lambda found: _in_place_of(found, "exports.default ="), body)
    ending = "".join(f"exports.{name} = {value};" for name, value in exported.items())
    return (
        f"(function (require, module, exports) "
        f'{{ {body}\n;{ending} return typeof Bot === "undefined" ? null : Bot }})'
    )


def _on_one_line(names: str) -> str:
    return " ".join(re.sub("//.*", "", names).split())


def _in_place_of(found: re.Match[str], text: str) -> str:
    return found[1] + text + "\n" * found[0].count("\n")
