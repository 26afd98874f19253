"""A Jupyter notebook as a module, and the files that its cells write. Every line stays where it was in its
cell."""

import ast
import re
import shlex
import warnings
import zlib
from contextlib import suppress
from itertools import takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from arena.entries.code import CELL, FROM_NOTEBOOK, MAIN, WRITTEN_MAIN, BadBot

RUN_THEIR_CODE = ("time", "capture", "prun")
WRITE = ("writefile", "file")
WITHOUT_A_SIGN = (
    r"\s*+(pip|conda|ls|cd|pwd|cat|mkdir|matplotlib|run) .*+\s*+"  # IPython takes these on a line alone
)
PROFILER_OPTIONS = r"^(\s*+(-[lsTD]\s*+\S++|-[rq]))*+\s*+"
RUNS = "run_line_magic('run'"  # what %run becomes
CHANGES_A_PART = (
    r"(?m)^(\w++)(?:(?:\.\w++|\[[^\]\n]*+\])++[ \t]*+[-+*/|]?=(?!=)"
    r"|\.(?:update|append|extend|insert|add|remove|pop|clear)\()"
)
MOST_WORK = 5_000_000  # characters, as the transformer reads a cell again for each command in it
MOST_NESTED = 10


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


class Converted(NamedTuple):
    source: bytes
    written: dict[str, bytes]  # by path


def convert(notebook: bytes) -> Converted:
    try:
        cells = msgspec.json.decode(notebook.decode("utf-8-sig"), type=_Notebook).cells
    except (ValueError, RecursionError):
        raise BadBot("the notebook is damaged; save it again, or hand in its code as a .py file") from None
    converter = _Converter()
    parts = [
        f"{CELL}{number}\n{converter.python(_text(cell), number)}\n"
        for number, cell in enumerate(cells, 1)
        if cell.cell_type == "code"
    ]
    body = "".join(parts)
    written = {path: text.encode() for path, text in converter.written.items()}
    bots = [path for path, text in converter.written.items() if path.endswith(".py") and _makes_bot(text)]
    if bots and not (_makes_bot(body) or changes_bot(body)):  # the notebook only writes its bot out
        if len(bots) > 1 and MAIN not in bots:
            raise BadBot(f"the notebook writes a bot to both {bots[0]} and {bots[1]}; leave in only one")
        return Converted(written.pop(MAIN if MAIN in bots else bots[0]), written)
    uses = "\n".join(re.findall(r"(?:import|from|run)(.*)", body))
    unused = [path for path in bots if not re.search(rf"\b{re.escape(path[:-3])}\b", uses)]
    if unused and converter.written[unused[0]].strip() not in body:
        raise BadBot(f"the notebook defines one Bot, and writes another to {unused[0]}; leave in only one")
    start = [
        *converter.futures,
        f"__import__('arena.notebook').notebook.set_up(globals(), {converter.colab})",
    ]
    if "__file__" in body:  # by which code tells that it is not in a notebook
        start.append("globals().pop('__file__', None)")
    if MAIN in written:
        written[f"{WRITTEN_MAIN}.py"] = written.pop(MAIN)
        body = re.sub(r"(?m)^([ \t]*)from bot import", rf"\1from {WRITTEN_MAIN} import", body)
        body = re.sub(r"(?m)^([ \t]*)import bot\b( as \w+)?", _renamed_import, body)
    return Converted(FROM_NOTEBOOK + "\n".join([*start, body]).encode(), written)


def _renamed_import(found: re.Match[str]) -> str:
    return f"{found[1]}import {WRITTEN_MAIN}{found[2] or ' as bot'}"


def _text(cell: _Cell) -> str:
    return "".join(cell.source).replace("\r\n", "\n").replace("\r", "\n")


def changes_bot(source: str) -> bool:
    """As `Bot.limit = 4` does, to one that it has run or imported; or `LIMITS["draw"] = 4`, to its module."""
    changed = set(re.findall(CHANGES_A_PART, source))
    imports = re.findall(r"(?m)^from (\w++) import ([^\n]*+)", source)
    of_bots = [(module, names) for module, names in imports if "Bot" in names or "*" in names]
    came_with_it = {name for pair in of_bots for name in re.findall(r"\w++", " ".join(pair))}
    if RUNS in source or any("*" in names for _, names in of_bots):
        own = re.findall(r"(?m)^(?:\w++(?=[ \t]*+=)|(?:import|from) [^\n]*+)", source)
        came_with_it |= changed - set(re.findall(r"\w++", " ".join(own)))
    shares_variables = f"{RUNS}, '-i" in source and re.search(r"(?m)^\w++[ \t]*+=(?!=)", source)
    return bool(shares_variables or changed & {"Bot", *came_with_it})


def _makes_bot(source: str) -> bool:
    defines = r"(?m)^[ \t]*(class[ \t]+Bot\b|def[ \t]+Bot\b|Bot[ \t]*=|from \S+ import .*\bBot\b(?! as))"
    return bool(re.search(defines, source))


def _parsed(source: str) -> ast.Module | None:
    with (
        suppress(SyntaxError, ValueError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.parse(source)
    return None


class _Converter:
    def __init__(self) -> None:
        self.written: dict[str, str] = {}
        self.futures: list[str] = []  # a module must have them first
        self.colab: list[str] = []
        self._work = 0

    def python(self, cell: str, number: int, depth: int = 0) -> str:
        """A cell that is not Python even then is left to fail when it is loaded, at its own line."""
        if cell.strip() in ("ls", "pwd"):  # which are Python too
            return ""
        if not (tree := _parsed(cell)):
            if re.fullmatch(WITHOUT_A_SIGN, cell):
                cell = f"%{cell.strip()}"
            cell = self._transformed(cell, number)
            tree = _parsed(cell)
        if tree is None or depth > MOST_NESTED:
            return cell
        lines = cell.split("\n")
        self._note_imports(tree, lines)
        if "get_ipython" in cell:
            _require_no_lost_variable(tree, number)
        for node in ast.walk(tree) if "get_ipython" in cell else ():
            if isinstance(node, ast.Call) and (magic := _magic(node)):
                before = lines[node.lineno - 1].encode()[: node.col_offset].decode()
                if (code := self._in_place_of(magic, number, depth)) is not None:
                    lines[node.lineno - 1] = before + code
        return "\n".join(lines)

    def _transformed(self, cell: str, number: int) -> str:
        from IPython.core.inputtransformer2 import TransformerManager

        self._work += len(cell) * (
            1 if cell.lstrip().startswith("%%") else 1 + len(re.findall(r"[%!?]", cell))
        )
        if self._work > MOST_WORK and not cell.lstrip().startswith("%%"):
            raise BadBot(
                f"cell {number} has too many % and ! commands for its length; move them to another cell"
            )
        try:
            transformed = TransformerManager().transform_cell(cell)  # type: ignore[no-untyped-call]
        except (SyntaxError, ValueError, RuntimeError, IndexError):
            return cell
        return _on_the_same_lines(cell.split("\n"), transformed.removesuffix("\n").split("\n"))

    def _note_imports(self, tree: ast.Module, lines: list[str]) -> None:
        """Only at the top level: a notebook that tries for Colab can do without it."""
        for node in tree.body:
            names = []
            if isinstance(node, ast.ImportFrom):
                names = [node.module or "", *(f"{node.module}.{alias.name}" for alias in node.names)]
            elif isinstance(node, ast.Import):
                names = [alias.name for alias in node.names]
            if "__future__" in names and node.lineno == node.end_lineno:
                self.futures.append(ast.unparse(node))
                lines[node.lineno - 1] = ""
            if wanted := [name for name in names if name.startswith("google.colab")]:
                self.colab = sorted({*self.colab, "google", "google.colab", *wanted})

    def _in_place_of(self, magic: list[str], number: int, depth: int) -> str | None:
        name, line, *body = magic
        if name in WRITE and body:
            return self._write(line, body[0], number)
        if name not in RUN_THEIR_CODE:
            return None
        if body:
            named = name == "capture" and re.search(r"(?:^|\s)([A-Za-z_]\w*)\s*$", line)
            start = f"{named[1]} = get_ipython().run_line_magic('capture', '')" if named else ""
            return f"{start}\n{self.python(body[0], number, depth + 1)}"
        code = re.sub(PROFILER_OPTIONS, "", line) if name == "prun" else line.strip()
        return self.python(code, number, depth + 1).strip() or "pass"

    def _write(self, line: str, text: str, number: int) -> str:
        """Gives the code for its cell."""
        try:
            words = shlex.split(line)
        except ValueError:
            words = []
        names = [word for word in words if word not in ("-a", "--append")]
        if len(names) != 1:
            raise BadBot(f"cell {number}, line 1: %%writefile takes the name of one file")
        if "{" in line or "$" in line:
            raise BadBot(f"cell {number}, line 1: %%writefile takes a file's own name, and no variable")
        path = PurePosixPath(names[0].removeprefix("/content/"))  # which is where Colab works
        if path.is_absolute() or ".." in path.parts or not path.parts:
            return "pass"
        appends = len(words) > 1
        if appends and str(path) not in self.written:
            raise BadBot(
                f"cell {number}, line 1: it adds to {path}, which no earlier cell writes; leave out -a"
            )
        whole = self.written[str(path)] = self.written[str(path)] + text if appends else text
        stored_as = f"{WRITTEN_MAIN}.py" if str(path) == MAIN else str(path)
        return f"get_ipython().wrote({stored_as!r}, {zlib.crc32(whole.encode())})"


def _require_no_lost_variable(tree: ast.Module, cell: int) -> None:
    """Within a function, IPython drops whatever `%time x = ...` assigns."""
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    outermost = [*tree.body, *(node for each in classes for node in each.body)]
    functions = (node for node in outermost if isinstance(node, ast.FunctionDef))
    for call in (node for function in functions for node in ast.walk(function) if isinstance(node, ast.Call)):
        name, line, *_ = _magic(call) or ("", "")
        if name in RUN_THEIR_CODE and re.match(r"[\w, ]++=(?!=)", line):
            raise BadBot(
                f"cell {cell}, line {call.lineno}: in a function, %{name} sets no variable; remove it"
            )


def _magic(call: ast.Call) -> list[str] | None:
    """Its name, its line, and its cell if it takes one."""
    match call.func:
        case ast.Attribute(ast.Call(ast.Name("get_ipython")), "run_line_magic" | "run_cell_magic"):
            texts = [part.value for part in call.args if isinstance(part, ast.Constant)]
            if len(texts) == len(call.args) > 1 and call.lineno == call.end_lineno:
                return list(map(str, texts))
    return None


def _on_the_same_lines(before: list[str], after: list[str]) -> str:
    """The transformer drops blank lines at the start, and joins a command that goes on to the next line."""
    lines = list(takewhile(lambda line: not line.strip(), before))
    for line in after:
        lines.append(line)
        while "get_ipython()" in line and len(lines) < len(before) and before[len(lines) - 1].endswith("\\"):
            lines.append("")
    return "\n".join(lines)
