"""One entrant's private page."""

from arena.authoring.report.rendering import templates_with_reviews
from arena.course.feedback import Feedback
from arena.entries.code import safe_file_name

MOST_NAME_BYTES = 75
_templates = templates_with_reviews(__package__)


def render(feedback: Feedback) -> str:
    return _templates.get_template("feedback.html").render(feedback=feedback)


def file_name(feedback: Feedback) -> str:
    """The person's own alias keeps it apart from everyone else's."""
    mark = feedback.mark
    whose = " ".join(dict.fromkeys(filter(None, (mark.id, mark.name)))) if mark.name != mark.bot else ""
    name = f"{whose.encode()[:MOST_NAME_BYTES].decode(errors='ignore')} {feedback.alias}".strip()
    return f"{safe_file_name(name)}.html"
