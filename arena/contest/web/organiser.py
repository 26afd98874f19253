"""The organiser's page."""

from typing import Any

from flask import Blueprint, request
from sqlite_utils import Database

from arena.contest import admission, hosting, overview
from arena.contest.contest import Refused
from arena.contest.store import contests, links
from arena.contest.store.uploads import waiting
from arena.contest.web.site import (
    address,
    confirmed,
    contest,
    page,
    reading,
    require_organiser,
    site,
    writing,
)
from arena.errors import InputError, MustConfirm
from arena.report.audit import as_text
from arena.running.audit import audit
from arena.store.database import transaction
from arena.store.entrants import Entrant, with_id
from arena.store.runs import find_run

routes = Blueprint("organiser", __name__, url_prefix="/organiser")
routes.before_request(require_organiser)
LONGEST_ANNOUNCEMENT = 2000


@routes.get("")
def home() -> str:
    return page("organiser.html", **_overview())


@routes.get("/overview")
def live_part() -> str:
    return page("overview.html", **_overview())


def _overview() -> dict[str, Any]:
    with reading() as db:
        return {
            "entrants": overview.entrant_rows(db, contest()),
            "troubles": site().watch.warnings + overview.troubles(db, contest()),
            "waiting": len(waiting(db, contest().id)),
            "status": site().board.status,
        }


@routes.get("/board")
def unfrozen_board() -> str:
    return page("unfrozen.html", shown=site().board.private)


@routes.get("/audit")
def audit_page() -> str:
    """It reads everyone's code, so it is made only when it is asked for."""
    number = site().board.private.round
    with reading() as db:
        words = (
            as_text(audit(db, find_run(db, number)), on_page=True)
            if number
            else "There will be one after the first round."
        )
    return page("audit.html", audit=words)


@routes.post("/invite")
def invite() -> dict[str, Any]:
    names = [name for name in request.form.get("names", "").splitlines() if name.strip()]
    with writing() as db:
        try:
            invited = admission.invite(db, names, address(), keep_links=True)
        except InputError as error:
            raise Refused(400, f"Nobody was invited: {error}") from None
    kept = "Whoever has a link already keeps it. To replace one, use Renew link below."
    return _links(invited) | {"say": kept if not invited or len(invited) < len(names) else ""}


@routes.post("/renew")
def renew() -> dict[str, Any]:
    with writing() as db, transaction(db):
        who = _chosen(db)
        if who.id in links.invited(db) and not confirmed():
            raise MustConfirm(f"Cancel the link that {who.name} has now, and make a new one?")
        return _links(admission.invite(db, [who.name], address(), renew=True))


def _chosen(db: Database) -> Entrant:
    return with_id(db, request.form.get("entrant", 0, int))


def _links(invited: list[admission.Invitation]) -> dict[str, Any]:
    return {"links": {each.hash: f"{each.person or each.name}: {each.link}" for each in invited}}


def _done(words: str) -> dict[str, Any]:
    site().board.refresh()
    return {"say": words}


@routes.post("/withdraw")
def withdraw() -> dict[str, Any]:
    with writing() as db:
        who = _chosen(db)
        hosting.withdraw(db, contest(), who, confirmed())
    may_return = (
        "" if contest().closed else " It returns if they upload something new, unless you renew their link."
    )
    return _done(f"Withdrew {who.name}.{may_return}")


@routes.post("/reinstate")
def reinstate() -> dict[str, Any]:
    with writing() as db:
        words = hosting.reinstate(db, contest(), _chosen(db), confirmed())
    return _done(words)


@routes.post("/round")
def play_now() -> dict[str, Any]:
    with writing() as db:
        words = hosting.ask_for_round(db, contest(), confirmed())
    return _done(words)


@routes.post("/reveal")
def reveal() -> dict[str, Any]:
    with writing() as db:
        hosting.reveal(db, contest(), confirmed())
    return _done("The board is no longer frozen.")


@routes.post("/announce")
def announce() -> dict[str, Any]:
    words = request.form.get("words", "").strip()
    if not 0 < len(words) <= LONGEST_ANNOUNCEMENT:
        raise Refused(400, f"An announcement is 1 to {LONGEST_ANNOUNCEMENT:,} characters.")
    with writing() as db:
        contests.announce(db, contest().id, words)
    return _done("It is on every page.") | {"clear": True}


@routes.post("/take-down")
def take_down() -> dict[str, Any]:
    with writing() as db:
        contests.take_down(db, contest().id, request.form.get("announcement", 0, int))
    return _done("It has been taken down.")
