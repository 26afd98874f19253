"""The organiser's page."""

from functools import lru_cache
from typing import Any

from flask import Blueprint, request
from sqlite_utils import Database

from arena.contest import admission, overview
from arena.contest.rounds import ask_for_round
from arena.report.audit import as_text
from arena.store import submissions
from arena.store.database import transaction
from arena.store.entrants import Entrant, with_id
from arena.store.runs import find_run
from arena.store.uploads import waiting
from arena.tasks.running.audit import audit
from arena.web.site import contest, page, reading, require_organiser, site, writing

routes = Blueprint("organiser", __name__, url_prefix="/organiser")
routes.before_request(require_organiser)


@routes.get("")
def home() -> str:
    return page("organiser.html", **_overview())


@routes.get("/overview")
def live_part() -> str:
    return page("overview.html", **_overview())


def _overview() -> dict[str, Any]:
    status = site().board.status
    with reading() as db:
        found = {
            "entrants": overview.entrant_rows(db, contest()),
            "troubles": overview.troubles(db, site().contest),
        }
        return found | {
            "waiting": len(waiting(db, contest().id)),
            "status": status,
            "audit": _audit_of(site().contest.database, status.round),
        }


@lru_cache(1)
def _audit_of(database: object, number: int | None) -> str:
    with reading() as db:
        return (
            as_text(audit(db, find_run(db, number))) if number else "There will be one after the first round."
        )


@routes.post("/invite")
def invite() -> dict[str, Any]:
    names = [name for name in request.form.get("names", "").splitlines() if name.strip()]
    with writing() as db:
        return _links(admission.invite(db, names, request.host_url))


@routes.post("/renew")
def renew() -> dict[str, Any]:
    with writing() as db, transaction(db):
        return _links(admission.invite(db, [_chosen(db).name], request.host_url, renew=True))


def _chosen(db: Database) -> Entrant:
    return with_id(db, request.form.get("entrant", 0, int))


def _links(invited: list[admission.Invitation]) -> dict[str, Any]:
    lines = [f"{invitation.person or invitation.name}: {invitation.link}" for invitation in invited]
    return {
        "say": "\n".join(lines) or "Everyone on the roster has a link. Type a name to invite someone else."
    }


@routes.post("/withdraw")
def withdraw() -> dict[str, Any]:
    with writing() as db:
        who = _chosen(db)
        submissions.withdraw(db, contest().assignment, who.id)
    return {
        "say": f"Withdrew {who.name}. It returns if they upload something new, unless you renew their link."
    }


@routes.post("/round")
def play_now() -> dict[str, Any]:
    with writing() as db:
        ask_for_round(db, site().contest)
    return {"say": "A round will start as soon as it can."}
