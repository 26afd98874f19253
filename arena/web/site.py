"""What every route shares."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from flask import current_app, request
from sqlite_utils import Database

from arena.contest.admission import SignUp, entrant_with, is_same
from arena.contest.contest import Contest, Refused
from arena.contest.runner import Supervisor
from arena.contest.uploads import DISK_FULL
from arena.store.database import for_reading, for_writing
from arena.store.entrants import Entrant
from arena.web.board import LiveBoard
from arena.web.rendering import pages

ENTRANT_COOKIE, ORGANISER_COOKIE = "arena-entrant", "arena-organiser"


class Site(NamedTuple):
    contest: Contest
    board: LiveBoard
    sign_up: SignUp
    runner: Supervisor
    organiser_token: str


def site() -> Site:
    found: Site = current_app.extensions["arena"]
    return found


def page(template: str, **values: Any) -> str:
    shared = {"site": site(), "league": site().contest.league, "deadline": site().contest.file.deadline}
    return pages.get_template(template).render(shared | {"cookies": request.cookies} | values)


@contextmanager
def reading() -> Iterator[Database]:
    with for_reading(site().contest.database) as db:
        yield db


@contextmanager
def writing() -> Iterator[Database]:
    with for_writing(site().contest.database) as db:
        try:
            yield db
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise Refused(507, DISK_FULL) from None
            raise


def entrant() -> Entrant:
    """Whoever is asking."""
    bearer = request.authorization and request.authorization.token
    with reading() as db:
        found = entrant_with(db, contest(), bearer or request.cookies.get(ENTRANT_COOKIE, ""))
    if found is None:
        raise Refused(
            401,
            "This needs your private link or token. If it was cancelled, ask the organiser for a new one.",
        )
    if not bearer:
        require_own_page()
    return found


def contest() -> Contest:
    return site().contest


def require_organiser() -> None:
    if not is_same(request.cookies.get(ORGANISER_COOKIE, ""), site().organiser_token):
        raise Refused(
            401, "This needs the organiser's link, which the server prints each time that it starts."
        )
    require_own_page()


def require_own_page() -> None:
    """Another site's form or script cannot send this header, as no route allows it across origins."""
    if request.method not in ("GET", "HEAD") and request.headers.get("X-Arena") != "page":
        raise Refused(403, "That did not come from this site's own pages.")
