"""Pages for everyone, and the ways in."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from flask import Blueprint, Response, jsonify, request

from arena.contest.admission import entrant_with, is_same
from arena.contest.contest import Refused
from arena.entries.starters import starter
from arena.web.rendering import pages
from arena.web.site import ENTRANT_COOKIE, ORGANISER_COOKIE, page, reading, require_own_page, site, writing

routes = Blueprint("public", __name__)
COOKIE_SECONDS = 90 * 24 * 3600


@routes.get("/")
def board() -> str:
    return page("live.html", shown=site().board.shown, status=status())


@routes.get("/projector")
def projector() -> str:
    return page("projector.html", shown=site().board.shown, status=status(), address=request.host)


@routes.get("/api/status")
def status() -> dict[str, Any]:
    now = site().board.status
    deadline = site().contest.file.deadline
    times = {"finished": now.finished, "deadline": deadline, "now": datetime.now(UTC)}
    return now._asdict() | {key: time and time.isoformat() for key, time in times.items()}


@routes.get("/api/board")
def parts() -> dict[str, Any]:
    shown = site().board.shown
    return {"round": shown.round, "parts": shown.parts}


@routes.get("/api/standings")
def standings() -> Response:
    return jsonify(site().board.shown.standings)


@routes.get("/site.js")
def script() -> Response:
    return Response(_script(), mimetype="text/javascript")


@cache
def _script() -> str:
    return pages.get_template("site.js").render()


@routes.get("/starter.py")
def starter_file() -> Response:
    return Response(
        starter(site().contest.league.rules),
        mimetype="text/plain",
        headers={"Content-Disposition": "attachment; filename=my_bot.py"},
    )


@routes.get("/enter")
def entrance() -> str:
    return page("enter.html")


@routes.post("/enter")
def enter() -> Response:
    require_own_page()
    token = request.form.get("token", "").strip().rpartition("#")[2]
    if is_same(token, site().organiser_token):
        return _let_in(ORGANISER_COOKIE, token, "/organiser")
    with reading() as db:
        if entrant_with(db, site().contest, token) is None:
            raise Refused(401, "That link is wrong, or has been cancelled. Ask the organiser for a new one.")
    return _let_in(ENTRANT_COOKIE, token, "/me")


@routes.post("/join")
def join() -> Response:
    require_own_page()
    with writing() as db:
        token = site().sign_up.join(
            db, request.form.get("name", ""), request.form.get("code", ""), request.remote_addr or ""
        )
    return _let_in(ENTRANT_COOKIE, token, "/me")


@routes.post("/leave")
def leave() -> Response:
    require_own_page()
    response = jsonify(go="/")
    for cookie in (ENTRANT_COOKIE, ORGANISER_COOKIE):
        response.delete_cookie(cookie)
    return response


def _let_in(cookie: str, token: str, home: str) -> Response:
    response = jsonify(go=home)
    response.set_cookie(
        cookie, token, COOKIE_SECONDS, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response
