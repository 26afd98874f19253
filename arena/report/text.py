"""Keeps strangers' text as text, wherever it is shown."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from tabulate import tabulate

from arena.entries.code import is_plain

FORMULA = r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@－＝＋＠﹣﹦﹢﹫])"""


def for_terminal(text: str) -> str:
    return _escaped(text, ascii)


def _escaped(text: str, quoted: Callable[[str], str]) -> str:
    return re.sub(
        r"[^\n\t -~]", lambda found: found[0] if is_plain(found[0]) else quoted(found[0])[1:-1], text
    )


def for_markdown(text: str) -> str:
    # An underscore within a word is no emphasis, and names are full of them.
    marks = r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=\w|/)"
    return html.escape(re.sub(marks, r"\\\g<0>", text), quote=False)


def for_spreadsheet(cell: object) -> object:
    """Where the list separator is a semicolon, Excel starts a new cell at each, whatever the quotes."""
    if isinstance(cell, str):
        return re.sub(FORMULA, "'", cell)
    return str(cell).lower() if isinstance(cell, bool) else cell


def as_csv(rows: Iterable[Iterable[object]], escaped: bool = True) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(for_spreadsheet, row) if escaped else row for row in rows)
    return text.getvalue().removesuffix("\n")


def as_json(value: object) -> str:
    return _escaped(json.dumps(value, indent=2, ensure_ascii=False), json.dumps)


def table(columns: dict[str, Sequence[object]], right: Iterable[str] = (), style: str = "simple") -> str:
    """The columns named in `right` are aligned right."""
    align = ["right" if heading in right else "left" for heading in columns]
    rows = list(zip(*columns.values()))
    return tabulate(rows, list(columns), style, disable_numparse=True, colalign=align if rows else None)


def listed(words: Sequence[str], most: int = 4) -> str:
    if len(words) > most + 1:
        words = [*words[:most], f"{len(words) - most} others"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def duration(seconds: float) -> str:
    unit, size = next(
        (pair for pair in (("hour", 3600), ("minute", 60)) if seconds >= 2 * pair[1]), ("second", 1)
    )
    return counted(max(int(float(f"{seconds / size:.2g}")), 1), unit)


def records(rows: Sequence[Mapping[str, object]], hide_empty: bool = False) -> str:
    if not rows:
        return ""
    keys = [key for key in rows[0] if not hide_empty or any(row[key] is not None for row in rows)]
    numbers = [key for key in keys if all(type(row[key]) in (int, float) for row in rows)]
    return table(
        {key: [f"{row[key]:,}" if key in numbers else row[key] for row in rows] for key in keys}, numbers
    )


def ordinal(number: int) -> str:
    ending = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"
