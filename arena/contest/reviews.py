"""Reviews take seconds, so an entrant asks for one, and the runner makes it when it can."""

from typing import Any

import msgspec
import numpy as np
from sqlite_utils import Database

from arena.authoring.review import Review, Reviewer
from arena.contest.contest import Contest
from arena.contest.own_work import version_in_play
from arena.contest.store import reviews
from arena.store.entrants import Entrant
from arena.store.files import load_code
from arena.workers.jobs import Workers


def ask_for_review(db: Database, contest: Contest, entrant: Entrant) -> None:
    if version := version_in_play(db, contest, entrant):
        reviews.ask(db, contest.id, version.id)


def review_of(db: Database, contest: Contest, entrant: Entrant) -> tuple[bool, Review | str | None]:
    """Of the version in play: whether it was asked for, and then the review or why there is none."""
    version = version_in_play(db, contest, entrant)
    asked, made = reviews.find(db, contest.id, version.id) if version else (False, None)
    kind: Any = Review | str
    return asked, made and msgspec.json.decode(
        made, type=kind, dec_hook=lambda _, lists: np.array(lists, float)
    )


def make_next_review(db: Database, contest: Contest, workers: Workers) -> bool:
    """Gives whether anyone was waiting."""
    wanted = reviews.next_wanted(db, contest.id)
    if wanted:
        submission, files = wanted
        house = [entry.code for entry in contest.own if entry.house and entry.code]
        reviewer = Reviewer(contest.league, False, workers, lambda _: None, house=house)
        found = reviewer.review_or_why_not(load_code(db, "", files))
        reviews.save(
            db, contest.id, submission, msgspec.json.encode(found, enc_hook=np.ndarray.tolist).decode()
        )
    return bool(wanted)
