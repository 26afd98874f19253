"""One entrant's private page."""

import re

from arena.report.page.rendering import templates
from arena.tasks.marking.feedback import Feedback

MOST_NAME_BYTES = 150


def render(feedback: Feedback) -> str:
    return templates.get_template("feedback.html").render(feedback=feedback)


def file_name(feedback: Feedback) -> str:
    """Any system can hold it. The alias keeps it apart from everyone else's."""
    mark = feedback.mark
    whose = " ".join(dict.fromkeys(filter(None, (mark.id, mark.name)))) if mark.name != mark.bot else ""
    name = f"{whose.encode()[: MOST_NAME_BYTES // 2].decode(errors='ignore')} {mark.bot}".strip()
    safe = re.sub(r'[<>:"/\\|?*]|^[.-]', lambda found: f"%{ord(found[0]):X}", name)
    return f"{safe.encode()[: MOST_NAME_BYTES + 90].decode(errors='ignore')}.html"
