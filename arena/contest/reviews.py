"""Reviews take seconds, so an entrant asks for one, and the runner makes it when it can."""

from typing import Any

import msgspec
import numpy as np
from sqlite_utils import Database

from arena.store import contest as stored
from arena.store import submissions
from arena.store.database import transaction
from arena.tasks.authoring.review import Review
from arena.tasks.marking.feedback import review_or_why_not
from arena.workers.jobs import Workers

WANTED, MADE = "wants review: ", "review: "  # and then the entrant's name


def ask_for_review(db: Database, name: str) -> None:
    if not is_wanted(db, name) and review_of(db, name) is None:
        stored.set_note(db, WANTED + name, True)


def is_wanted(db: Database, name: str) -> bool:
    return bool(stored.note(db, WANTED + name))


def review_of(db: Database, name: str) -> Review | str | None:
    """Of the version in play."""
    made, versions = stored.note(db, MADE + name), submissions.versions(db, name)
    if not (made and versions and made["sha256"] == versions[-1].sha256):
        return None
    kind: Any = Review | str
    found: Review | str = msgspec.convert(
        made["review"], kind, dec_hook=lambda _, lists: np.array(lists, float)
    )
    return found


def make_next_review(db: Database, workers: Workers) -> bool:
    """Gives whether anyone was waiting."""
    for name in [key.removeprefix(WANTED) for key in stored.notes_like(db, f"{WANTED}%")][:1]:
        code = submissions.find(db, name)
        found = code and review_or_why_not(code._replace(name="your bot"), False, workers)
        with transaction(db):
            plain = msgspec.to_builtins(found, enc_hook=np.ndarray.tolist)
            stored.set_note(db, MADE + name, code and {"sha256": code.sha256, "review": plain})
            stored.set_note(db, WANTED + name, None)
        return True
    return False
