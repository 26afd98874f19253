"""What every route shares."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from flask import current_app, request
from sqlite_utils import Database

from arena.contest.admission import SignUp, entrant_with, is_same
from arena.contest.contest import Contest, Refused
from arena.contest.runner import Supervisor
from arena.contest.tries import Tries
from arena.contest.uploads import DISK_FULL
from arena.contest.watch import Watch
from arena.contest.web.board import LiveBoard
from arena.contest.web.rendering import pages
from arena.contest.web.results_file import ResultsFile
from arena.store.database import for_reading, for_writing
from arena.store.entrants import Entrant


class Site(NamedTuple):
    contest: Contest
    board: LiveBoard
    sign_up: SignUp
    runner: Supervisor
    watch: Watch
    results: ResultsFile
    organiser_token: str
    address: str | None  # that entrants use, if the host has given it
    cookie_key: str  # which outlasts a new link for the host
    tries: Tries

    @property
    def root(self) -> str:
        """The path that it is served under, with no slash at the end."""
        return urlsplit(self.address or "").path.rstrip("/")

    def cookie(self, role: str) -> str:
        """A browser sends a host's cookies to all its ports, so each contest has its own names."""
        return f"arena-{role}-{sha256(f'cookie {self.cookie_key}'.encode()).hexdigest()[:10]}"


def site() -> Site:
    found: Site = current_app.extensions["arena"]
    return found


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


def contest() -> Contest:
    return site().contest


def require_own_page() -> None:
    """Another site's form or script cannot send this header, as no route allows it across origins."""
    if request.method not in ("GET", "HEAD") and request.headers.get("X-Arena") != "page":
        raise Refused(403, "That did not come from this site's own pages.")


def address() -> str:
    return site().address or request.host_url.rstrip("/")


def token_of(role: str) -> str:
    return request.cookies.get(site().cookie(role), "")


def page(template: str, **values: Any) -> str:
    shared = {
        "site": site(),
        "root": site().root,
        "league": contest().league,
        "deadline": contest().file.keys.deadline,
        "is_entrant": bool(token_of("entrant")),
        "is_organiser": bool(token_of("organiser")),
        "who": None,
    }
    return pages.get_template(template).render(shared | values)


def entrants_token() -> str:
    return (request.authorization and request.authorization.token) or token_of("entrant")


def entrant() -> Entrant:
    """Whoever is asking. A page that was opened as someone else is refused."""
    with reading() as db:
        found = entrant_with(db, contest(), entrants_token())
    if found is None:
        raise Refused(
            401,
            "This needs your private link or token. If it was cancelled, ask the organiser for a new one.",
        )
    if not (request.authorization and request.authorization.token):
        require_own_page()
    if request.headers.get("X-Arena-Entrant", str(found.id)) != str(found.id):
        raise Refused(
            409,
            f"This browser is now signed in as {found.name}, so nothing was sent. Use your own link again.",
        )
    return found


def sent_file() -> tuple[str, bytes]:
    file = request.files.get("file")
    if file is None:
        raise Refused(400, "Send the bot as the multipart field `file`, as curl -F file=@bot.py does.")
    return file.filename or "", file.read()


def confirmed() -> bool:
    return request.form.get("confirmed") == "yes"


def require_organiser() -> None:
    if not is_same(token_of("organiser"), site().organiser_token):
        raise Refused(401, "This needs the organiser's link, which the server prints when it starts.")
    require_own_page()
