"""A Jupyter notebook's code cells, as one module."""

import re

import msgspec

from arena.entries.code import BadBot


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def as_module(notebook: bytes) -> bytes:
    """IPython's own commands, such as %pip and !ls, are left out."""
    try:
        cells = msgspec.json.decode(notebook.decode("utf-8-sig"), type=_Notebook).cells
    except (ValueError, RecursionError):
        raise BadBot("the notebook is damaged; save it again, or hand in its code as a .py file") from None
    sources = ("".join(cell.source) for cell in cells if cell.cell_type == "code")
    python = (source for source in sources if not re.match(r"\s*%%(?!writefile|file|time|capture)", source))
    return "\n\n".join(
        re.sub(r"(?m)^([ \t]*)(%%?|!)[a-z].*", r"\1pass", source) for source in python
    ).encode()
