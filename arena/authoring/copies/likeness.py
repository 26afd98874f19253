"""A fingerprint of a bot's code that comments, layout and the names in it do not change."""

import ast
import re
from hashlib import sha256

from arena.authoring.copies.similarity import is_own_name, words_of
from arena.capped import OverCap, capped
from arena.entries.code import SOURCES, BotCode
from arena.game.decisions import DECISIONS

MOST_BYTES = 1_000_000  # of a module that is parsed; a larger one must match exactly
PROTOCOL = {"Bot", "batched", "__init__", *DECISIONS}
NAME_FIELDS = {
    ast.arg: "arg",
    ast.Name: "id",
    ast.Attribute: "attr",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
}


def fingerprint(code: BotCode) -> str:
    """One that is too hard to read must match exactly."""
    try:
        return capped(_fingerprint, code)
    except OverCap:
        return code.sha256


def _fingerprint(code: BotCode) -> str:
    """Of its main file, and of the other files that this or they name."""
    used = [code.main]
    for path in used:
        words = _words(code.files[path].decode(errors="replace")) if path.endswith(SOURCES) else set()
        used += [other for other in sorted(code.files) if other not in used and _is_named(other, words)]
    parts = (_plain_form(path, code.files[path]) for path in used)
    return sha256(b"\0".join(parts)).hexdigest()


def _plain_form(path: str, content: bytes) -> bytes:
    if path.endswith(".js") and len(content) <= MOST_BYTES:
        numbers: dict[str, str] = {}
        words = words_of(path, content)
        return " ".join(
            numbers.setdefault(word, f"n{len(numbers)}")
            if is_own_name(word) and word not in PROTOCOL and word[0] != "."
            else word
            for word in words
        ).encode()
    return _normalised(content) if path.endswith(".py") else content


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _is_named(path: str, words: set[str]) -> bool:
    """By itself, by a folder that it is in, as a package is, or by its kind, as in `*.npy`."""
    return any(_words(part) <= words for part in re.split("[/.]", re.sub(r"\.(py|js)$", "", path)) if part)


def _normalised(source: bytes) -> bytes:
    try:
        return (
            ast.dump(_renamed(_without_notes(ast.parse(source)))).encode()
            if len(source) <= MOST_BYTES
            else source
        )
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return source


def _without_notes(tree: ast.AST) -> ast.AST:
    """Docstrings and annotations go, and the protocol's methods are put in one order."""
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node) is not None
        ):
            del node.body[0]
        if isinstance(node, ast.ClassDef):
            node.body.sort(
                key=lambda method: name if (name := getattr(method, "name", "")) in PROTOCOL else ""
            )
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return tree


def _renamed(tree: ast.AST) -> ast.AST:
    """The names that it gives to things become numbers, in order of appearance in each function."""
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for number, function in enumerate(functions):
        _number(function, (ast.arg, ast.Name), f"{number}.")
    _number(tree, (ast.Name, ast.Attribute, ast.FunctionDef, ast.ClassDef), "")
    return tree


def _number(tree: ast.AST, kinds: tuple[type, ...], prefix: str) -> None:
    places = [(node, NAME_FIELDS[type(node)]) for node in ast.walk(tree) if type(node) in kinds]
    given = {
        getattr(node, field) for node, field in places if not isinstance(getattr(node, "ctx", None), ast.Load)
    }
    numbers: dict[str, str] = {}
    for node, field in places:
        if (name := getattr(node, field)) in given and name not in PROTOCOL and name.isidentifier():
            setattr(node, field, numbers.setdefault(name, f"{prefix}{len(numbers)}"))
