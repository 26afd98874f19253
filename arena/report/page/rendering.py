"""The page's templates, on which the products build their own."""

import re

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from arena.game.decisions import DECISIONS
from arena.report import faults
from arena.report.board import places
from arena.report.text import counted
from arena.report.verdict import margin, mark_of, own_result, score, verdict


def longest_word(name: str) -> int:
    """A browser finds the words of Thai, and of other scripts with no spaces, by itself."""
    return max(map(len, re.findall(r"[^\s_\-\u0e00-\U0010ffff]+", name)), default=0)


def templates_of(*packages: str, **names: object) -> Environment:
    """Those of `packages`, and then the page's own. Each of `names` can be used in them all."""
    found = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, __package__)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    found.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    found.globals.update(
        score=score,
        margin=margin,
        places=places,
        verdict=verdict,
        mark_of=mark_of,
        own_result=own_result,
        counted=counted,
        longest_word=longest_word,
        faults=faults,
        decisions=DECISIONS,
        **names,
    )
    return found


templates = templates_of()
