"""What Jupyter and Colab give a notebook, for one that plays as a bot. Stored bots import this by name."""

import ast
import os
import re
import shlex
import sys
import threading
import zlib
from contextlib import suppress
from pathlib import Path
from types import CoroutineType, ModuleType
from typing import Any, NoReturn

from arena.entries.code import MAIN, WRITTEN_MAIN

# These change the notebook's variables or its folder in ways that only a live session can.
REFUSED = {
    "store",
    "reset",
    "reset_selective",
    "xdel",
    "pylab",
    "macro",
    "rerun",
    "cython",
    "run",
    "pushd",
    "popd",
}


TIMEIT_OPTIONS = r"^([ \t]*(-[nrp][ \t]*\d+|-[tcqo]+))*[ \t]*"


class _NoResult:
    """It can be shown. To use it in any other way might make another bot than the author saw."""

    def __init__(self, source: str) -> None:
        self._source = source

    def __repr__(self) -> str:
        return f"<the result of {self._source}>"

    def show(self) -> None:
        pass

    def _refuse(self, *_: object) -> NoReturn:
        raise RuntimeError(f"{self._source} gives no result in the arena, so that cannot be used; remove it")

    __bool__ = __len__ = __iter__ = __getitem__ = __contains__ = __getattr__ = __eq__ = _refuse


class _Shell:
    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables
        self._home = Path.cwd()
        self._stale: set[str] = set()  # the files that Jupyter would have other contents in by now
        self._is_watching = False
        self._misread: RuntimeError | None = None

    def wrote(self, path: str, checksum: int) -> None:
        """In place of %%writefile. A bot cannot write, so each file is there already, as it was left last."""
        if self._misread:  # and the notebook caught that
            raise self._misread
        if Path.cwd() != self._home:
            raise RuntimeError("%%writefile cannot come after %cd; give the file's whole path before that")
        file = self._home / path
        self._stale.discard(str(file))
        if not file.is_file() or zlib.crc32(file.read_bytes()) != checksum:
            self._stale.add(str(file))
        if self._stale and not self._is_watching:
            sys.addaudithook(self._watch)
            self._is_watching = True

    def _watch(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._stale and event == "open" and isinstance(arguments[0], str | os.PathLike):
            path = os.path.abspath(arguments[0])
            if path in self._stale:
                name = os.path.basename(path)
                self._misread = RuntimeError(
                    f"a later cell changes {name}, after this has used it; write each file once"
                )
                raise self._misread

    def system(self, command: str) -> _NoResult:
        return _NoResult("a shell command")

    getoutput = system

    def run_line_magic(self, name: str, line: str) -> _NoResult:
        if name in ("run", "cd", "env", "set_env"):
            line = self._expanded(line)
        if name == "timeit":  # once, for whatever it changes; its own variables are not kept
            exec(re.sub(TIMEIT_OPTIONS, "", line, count=1), dict(self._variables))
        elif name == "run" and (words := _file_to_run(line)):
            self._run_file(words, line.split())
        elif name == "run" and re.fullmatch(r"[\w./]+", line.strip()):
            raise FileNotFoundError(f"%run {line}: that is not one of the bot's files; hand in its folder")
        elif name == "cd":
            self._change_folder(line.removeprefix("-q").strip().strip("'\""))
        elif name == "aimport":  # one with a minus is only marked as not to be reloaded
            for module in re.findall(r"(?:^|,)\s*(\w[\w.]*)", line):
                exec(f"import {module}", self._variables)
        elif name in REFUSED and (name != "store" or "-r" in line):
            raise RuntimeError(f"%{name} {line} cannot be done in the arena; write it as plain Python")
        elif name in ("env", "set_env") and len(words := line.replace("=", " ", 1).split(None, 1)) == 2:
            os.environ[words[0]] = words[1]
        return _NoResult(f"%{name}")

    def _change_folder(self, path: str) -> None:
        """Only among the bot's own. Any other is where they were on the author's machine."""
        folder = Path(os.path.abspath(path))
        if folder.is_relative_to(self._home) and folder.is_dir():
            os.chdir(folder)

    def _expanded(self, line: str) -> str:
        """With the values of $name and {expression}. As in IPython, it stays as it is if one has none."""
        if "$" in line or "{" in line:
            from IPython.utils.text import DollarFormatter

            with suppress(Exception):
                return str(DollarFormatter().vformat(line, [], dict(self._variables)))
        return line

    def _run_file(self, words: list[str], options: list[str]) -> None:
        """As in IPython, a script has variables of its own unless it is run with -i. They are then copied."""
        path = Path(words[0])
        source = path.read_bytes()
        notebook = sys.modules["__main__"]
        own = ModuleType(path.stem if "-n" in options else "__main__")
        own.__file__ = str(path)
        is_shared = "-i" in options or path.suffix == ".ipynb"
        variables = self._variables if is_shared else vars(own)
        if path.suffix == ".ipynb":
            from arena.entries.notebooks import convert

            source = convert(source).source
        arguments = sys.argv
        sys.argv = words
        beside = [] if path.suffix == ".ipynb" else [str(path.resolve().parent)]
        sys.path[:0] = beside
        if not is_shared:
            sys.modules[own.__name__] = own  # where its pickles look for its classes
        try:
            run(source, str(path.resolve()), variables)
        except SystemExit as stop:
            if stop.code:
                raise
        finally:
            sys.argv = arguments
            sys.modules["__main__"] = notebook
            for folder in set(beside) & set(sys.path):
                sys.path.remove(folder)
        self._variables |= {name: value for name, value in variables.items() if not name.startswith("__")}

    def run_cell_magic(self, name: str, line: str, cell: str) -> _NoResult:
        return self.run_line_magic(name, f"{line}\n{cell}" if name == "timeit" else line)


def _file_to_run(line: str) -> list[str]:
    """With its arguments. Like IPython, it adds .py if need be."""
    try:
        words = shlex.split(line, comments=True)
    except ValueError:
        return []
    while words and words[0] in ("-i", "-n", "-e", "-t"):
        del words[0]
    files = (name for word in words[:1] for name in (word, f"{word}.py") if os.path.isfile(name))
    own = {MAIN: f"{WRITTEN_MAIN}.py"}  # the notebook itself is stored as bot.py
    return next(([own.get(os.path.normpath(file), file), *words[1:]] for file in files), [])


class _Colab(ModuleType):
    """Any of its parts can be imported or called, and does nothing."""

    def __getattr__(self, name: str) -> "_Colab":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Colab(f"{self.__name__}.{name}")

    def __call__(self, *_: object, **__: object) -> object:
        return {} if self.__name__.endswith("files.upload") else _NoResult(self.__name__)


def set_up(variables: dict[str, Any], colab: list[str]) -> None:
    """`colab` has the modules of Colab's that the notebook cannot do without."""
    shell = _Shell(variables)
    variables |= {"__name__": "__main__", "get_ipython": lambda: shell, "display": lambda *_, **__: None}
    variables["__IPYTHON__"] = True
    sys.path.insert(0, "")  # imports follow %cd
    for name in colab:
        sys.modules.setdefault(name, _Colab(name))


def run(source: bytes, path: str, variables: dict[str, Any]) -> None:
    """A cell may use `await` outside any function."""
    code = compile(source, path, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    if waiting := eval(code, variables):
        _wait_for(waiting)


def _wait_for(cells: "CoroutineType[Any, Any, Any]") -> None:
    import asyncio

    class Loop(asyncio.BaseEventLoop):
        """It has timers and threads. The usual one needs sockets, which a confined bot cannot open."""

        def __init__(self) -> None:
            super().__init__()
            self._selector = self
            self._woken = threading.Event()

        def select(self, seconds: float | None) -> None:
            self._woken.wait(seconds)
            self._woken.clear()

        def _write_to_self(self) -> None:
            self._woken.set()

        def _process_events(self, events: None) -> None:
            pass

    with asyncio.Runner(loop_factory=Loop) as runner:
        runner.get_loop().run_until_complete(cells)
