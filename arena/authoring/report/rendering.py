"""Templates for any page that shows an author their faults and their review."""

from jinja2 import Environment

from arena.authoring.report import review
from arena.report.page.rendering import templates_of


def templates_with_reviews(package: str) -> Environment:
    return templates_of(package, __package__, reviews=review)
