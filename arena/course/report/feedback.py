"""One entrant's private page."""

from collections.abc import Callable, Iterable
from hashlib import sha256
from pathlib import Path

from arena.authoring.report.rendering import templates_with_reviews
from arena.course.feedback import Feedback
from arena.entries.code import safe_file_name
from arena.errors import Tell
from arena.report.text import listed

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


def write_pages(folder: Path, pages: Iterable[Feedback], progress: Callable[[int], None], tell: Tell) -> None:
    """Earlier pages for the same league go, such as those from before an anonymous week was revealed."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    written = set()
    label = ""
    for done, page in enumerate(pages, 1):
        label = _label(page)
        (folder / file_name(page)).write_text(f"{render(page)}{label}", "utf-8")
        written.add((folder / file_name(page)).stat().st_ino)  # as a Mac may spell its name in another way
        progress(done)
    others = (path for path in folder.glob("*.html") if path.is_file() and path.stat().st_ino not in written)
    stale = [path for path in others if label and path.read_bytes().endswith(label.encode())]
    for path in stale:
        path.unlink()
    if stale:
        tell(f"Deleted earlier pages that are nobody's now: {listed(sorted(path.name for path in stale))}.")


def _label(feedback: Feedback) -> str:
    return f"<!-- arena feedback {sha256(feedback.run.league.name.encode()).hexdigest()[:16]} -->"
