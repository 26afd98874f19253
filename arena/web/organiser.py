"""The organiser's page."""

from functools import lru_cache
from typing import Any

from flask import Blueprint, request

from arena.contest import admission, overview
from arena.contest.rounds import ask_for_round
from arena.report.audit import as_text
from arena.store import submissions
from arena.store.contest import waiting
from arena.store.runs import find_run
from arena.tasks.running.audit import audit
from arena.web.site import page, reading, require_organiser, site, writing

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
        found = {"entrants": overview.entrant_rows(db), "troubles": overview.troubles(db, site().contest)}
        return found | {
            "waiting": len(waiting(db)),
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
        invited = admission.invite(db, names, request.host_url)
    lines = [f"{each.person or each.name}: {each.link}" for each in invited]
    return {
        "say": "\n".join(lines) or "Everyone on the roster has a link. Type a name to invite someone else."
    }


@routes.post("/withdraw")
def withdraw() -> dict[str, Any]:
    with writing() as db:
        submissions.withdraw(db, name := request.form.get("name", ""))
    return {"say": f"Withdrew {name}. It returns if they upload something new, unless you renew their link."}


@routes.post("/round")
def play_now() -> dict[str, Any]:
    with writing() as db:
        ask_for_round(db, site().contest)
    return {"say": "A round will start as soon as it can."}
