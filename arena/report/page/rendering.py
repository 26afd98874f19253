"""The templates, which the report, the feedback pages and the server share."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from arena.game.decisions import DECISIONS
from arena.report import faults, review
from arena.report.board import margin, places, score
from arena.report.text import counted

REPORT_TEMPLATES = PackageLoader(__package__)
templates = Environment(
    loader=REPORT_TEMPLATES,
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
templates.globals.update(
    score=score,
    margin=margin,
    places=places,
    counted=counted,
    faults=faults,
    decisions=DECISIONS,
    reviews=review,
)
