"""An entrant's own pages, and the same for curl."""

from functools import cache
from importlib.metadata import distributions
from typing import Any

from flask import Blueprint, request

from arena.contest import own_work, reviews, uploads
from arena.contest.admission import link_for
from arena.contest.contest import Refused
from arena.report.page.replays import replay
from arena.store.entrants import Entrant
from arena.store.uploads import uploads_of
from arena.web.site import ENTRANT_COOKIE, contest, entrant, page, reading, writing

routes = Blueprint("entrants", __name__)
NUMBER = "int(min=1, max=1000000000000)"


@routes.post("/api/submissions")
def upload() -> tuple[dict[str, Any], int]:
    who = entrant()
    file = request.files.get("file")
    if file is None:
        raise Refused(400, "Send the bot as the multipart field `file`, as curl -F file=@bot.py does.")
    with writing() as db:
        return {
            "id": uploads.receive(db, contest(), who, file.filename or "", file.read()),
            "status": "waiting",
        }, 202


@routes.post(f"/me/versions/<{NUMBER}:version>")
def go_back(version: int) -> tuple[dict[str, Any], int]:
    who = entrant()
    with writing() as db:
        return {"id": uploads.receive(db, contest(), who, f"version {version}", b"", version)}, 202


@routes.get("/api/me")
def me() -> dict[str, Any]:
    who = entrant()
    with reading() as db:
        own = uploads_of(db, contest().id, who.id)
    return {"name": who.name, "submissions": [upload._asdict() | {"name": who.name} for upload in own]}


@routes.get("/me")
def home() -> str:
    who = entrant()
    with reading() as db:
        source = uploads.source_to_edit(db, contest(), who)
    values = {
        "link": link_for(request.host_url, request.cookies.get(ENTRANT_COOKIE, "")),
        "address": request.host_url.rstrip("/"),
        "limits": uploads,
    }
    return page("me.html", name=who.name, source=source, packages=_packages(), **values, **_progress(who))


@routes.get("/me/progress")
def progress() -> str:
    return page("progress.html", **_progress(entrant()))


def _progress(who: Entrant) -> dict[str, Any]:
    with reading() as db:
        return {
            "uploads": uploads_of(db, contest().id, who.id),
            "versions": own_work.own_versions(db, contest(), who),
        }


@cache
def _packages() -> list[str]:
    return sorted({f"{package.name} {package.version}" for package in distributions()}, key=str.casefold)


@routes.get("/me/feedback")
def feedback() -> str:
    who = entrant()
    with reading() as db:
        played = own_work.own_round(db, contest(), who)
    return page("my_feedback.html", name=who.name, played=played, **_review(who))


@routes.get("/me/review")
def review() -> str:
    return page("my_review.html", **_review(entrant()))


@routes.post("/me/review")
def ask_for_review() -> dict[str, Any]:
    who = entrant()
    with writing() as db:
        reviews.ask_for_review(db, contest(), who)
    return {}


def _review(who: Entrant) -> dict[str, Any]:
    with reading() as db:
        wanted, made = reviews.review_of(db, contest(), who)
        return {"review": made, "wanted": wanted, "playing": own_work.version_in_play(db, contest(), who)}


@routes.get(f"/me/rounds/<{NUMBER}:round_number>/matches/<{NUMBER}:number>")
def match(round_number: int, number: int) -> str:
    who = entrant()
    with reading() as db:
        run, found = own_work.own_match(db, contest(), who, round_number, number)
    replays = [replay(found, run.league.rules, found.bots.index(who.name))]
    return page("my_match.html", name=who.name, round=run.id, replays=replays)
