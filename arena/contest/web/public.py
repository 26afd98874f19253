"""Pages for everyone, and the ways in."""

import io
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distributions
from typing import Any

from flask import Blueprint, Response, jsonify, request, send_file

from arena.contest import uploads
from arena.contest.admission import entrant_with, is_same, owner_of
from arena.contest.contest import Refused, read_about
from arena.contest.web.rendering import as_html, pages, qr_code
from arena.contest.web.site import (
    address,
    confirmed,
    contest,
    page,
    reading,
    require_own_page,
    site,
    token_of,
    writing,
)
from arena.entries.starters import SCRIPTS, starter
from arena.errors import InputError, MustConfirm
from arena.store.entrants import Entrant
from arena.strategy.fields import VIEW

routes = Blueprint("public", __name__)
COOKIE_SECONDS = 90 * 24 * 3600


@routes.get("/")
def board() -> str:
    return page("live.html", shown=site().board.shown, status=status())


@routes.get("/projector")
def projector() -> str:
    return page(
        "projector.html", shown=site().board.shown, status=status(), address=address(), qr_code=qr_code
    )


@routes.get("/rules")
def rules() -> str:
    in_js = request.args.get("language") == "js"
    return page("game.html", fields=VIEW, limits=uploads, packages=_packages(), in_js=in_js)


@cache
def _packages() -> list[str]:
    return sorted({f"{package.name} {package.version}" for package in distributions()}, key=str.casefold)


@routes.get("/seal")
def seal() -> str:
    return page("seal.html")


@routes.get("/about")
def about() -> str:
    if not contest().file.keys.about:
        raise Refused(404, "This contest has no page of its own.")
    try:
        return page("about.html", about=as_html(read_about(contest().file)))
    except (InputError, OSError):  # whose words have the server's paths
        raise Refused(404, "This page's file is missing or cannot be read. Tell the organiser.") from None


@routes.get("/deadline")
def deadline() -> str:
    return page("deadline.html")


@routes.get("/announcements")
def announcements() -> str:
    return page("announcements.html")


@routes.get("/api/status")
def status() -> dict[str, Any]:
    now = site().board.status
    times = {"finished": now.finished, "deadline": contest().file.keys.deadline, "now": datetime.now(UTC)}
    return (
        now._asdict()
        | {key: time and time.isoformat() for key, time in times.items()}
        | {"key": site().board.shown.key}
    )


@routes.get("/api/board")
def parts() -> dict[str, Any]:
    shown = site().board.shown
    return {"round": shown.round, "key": shown.key, "parts": shown.parts}


@routes.get("/api/standings")
def standings() -> Response:
    return jsonify(site().board.shown.standings)


@routes.get("/api/playoff")
def playoff() -> Response:
    return jsonify(site().board.shown.playoff)


@routes.get("/results.zip")
def results() -> Response:
    now = site().board.status
    if not (now.final and now.round):
        raise Refused(404, "The file will be here once the final's result is public.")
    return send_file(
        site().results.of(now.round, site().board.shown.key),
        as_attachment=True,
        download_name="results.zip",
        conditional=False,
    )


@routes.get("/site.js")
def script() -> Response:
    return Response(_script(), mimetype="text/javascript")


@cache
def _script() -> str:
    return pages.get_template("site.js").render()


@routes.get("/starter.py", defaults={"language": "python"})
@routes.get("/starter.js", defaults={"language": "js"})
def starter_file(language: str) -> Response:
    code = starter(contest().league.rules, language)
    return send_file(io.BytesIO(code.encode()), "text/plain", True, SCRIPTS[language])


@routes.get("/enter")
def entrance() -> str:
    return page("enter.html")


@routes.post("/enter")
def enter() -> Response:
    require_own_page()
    token = request.form.get("token", "").strip().rpartition("#")[2]
    if is_same(token, site().organiser_token):
        return _let_in("organiser", token, "organiser")
    with reading() as db:
        owner, signed_in = owner_of(db, token), owner_of(db, token_of("entrant"))
    if owner is None:
        raise Refused(401, "That link is wrong, or has been cancelled. Ask the organiser for a new one.")
    if signed_in and signed_in.id != owner.id and not confirmed():
        raise MustConfirm(f"{_signed_in_as(signed_in)} Sign in as {owner.name} instead?")
    return _let_in("entrant", token, "me")


@routes.post("/join")
def join() -> Response:
    require_own_page()
    with writing() as db:
        if (signed_in := entrant_with(db, contest(), token_of("entrant"))) and not confirmed():
            raise MustConfirm(f"{_signed_in_as(signed_in)} Join as someone new?")
        form = request.form
        token = site().sign_up.join(db, form.get("name", ""), form.get("code", ""), request.remote_addr or "")
    return _let_in("entrant", token, "me")


@routes.post("/leave")
def leave() -> Response:
    require_own_page()
    if not confirmed():
        raise MustConfirm("You will need your private link to come back. Sign out?")
    response = jsonify(go=".")
    for role in ("entrant", "organiser"):
        response.delete_cookie(site().cookie(role), site().root or "/")
    return response


def _signed_in_as(who: Entrant) -> str:
    return f"This browser is signed in as {who.name}. Without that private link you cannot get back in."


def _let_in(role: str, token: str, home: str) -> Response:
    response = jsonify(go=home)
    response.set_cookie(
        site().cookie(role),
        token,
        COOKIE_SECONDS,
        path=site().root or "/",
        httponly=True,
        samesite="Lax",
        secure=request.is_secure,
    )
    return response
