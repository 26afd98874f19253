"""What Jupyter and Colab give a notebook, for one that plays as a bot. Stored bots import this by name."""

import os
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

# These change the notebook's variables in ways that only a live session can.
REFUSED = {"store", "reset", "reset_selective", "xdel", "pylab", "macro", "rerun", "cython", "run"}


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
        raise RuntimeError(
            f"{self._source} is not run in the arena, so its result cannot be used; remove that"
        )

    __bool__ = __len__ = __iter__ = __getitem__ = __contains__ = __getattr__ = __eq__ = _refuse


class _Shell:
    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables = variables

    def system(self, command: str) -> _NoResult:
        return _NoResult("a shell command")

    getoutput = system

    def run_line_magic(self, name: str, line: str) -> _NoResult:
        file = line.strip().removeprefix("-i ").strip()
        if name == "timeit":  # once, for whatever it changes; its own variables are not kept
            exec(re.sub(TIMEIT_OPTIONS, "", line, count=1), dict(self._variables))
        elif name == "run" and file.endswith(".py") and os.path.isfile(file):
            exec(compile(Path(file).read_bytes(), file, "exec"), self._variables)
        elif name in REFUSED and (name != "store" or "-r" in line):
            raise RuntimeError(f"%{name} {line} cannot be done in the arena; write it as plain Python")
        elif name in ("env", "set_env") and len(words := line.replace("=", " ", 1).split(None, 1)) == 2:
            os.environ[words[0]] = words[1]
        return _NoResult(f"%{name}")

    def run_cell_magic(self, name: str, line: str, cell: str) -> _NoResult:
        return self.run_line_magic(name, f"{line}\n{cell}" if name == "timeit" else line)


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
    for name in colab:
        sys.modules.setdefault(name, _Colab(name))
