"""One entrant's private page."""

from arena.entries.code import safe_file_name
from arena.report.page.rendering import templates
from arena.tasks.marking.feedback import Feedback

MOST_NAME_BYTES = 75


def render(feedback: Feedback) -> str:
    return templates.get_template("feedback.html").render(feedback=feedback)


def file_name(feedback: Feedback) -> str:
    """The person's own alias keeps it apart from everyone else's."""
    mark = feedback.mark
    whose = " ".join(dict.fromkeys(filter(None, (mark.id, mark.name)))) if mark.name != mark.bot else ""
    name = f"{whose.encode()[:MOST_NAME_BYTES].decode(errors='ignore')} {feedback.alias}".strip()
    return f"{safe_file_name(name)}.html"
