"""An entrant's own pages, and the same for curl."""

from functools import cache
from importlib.metadata import distributions
from typing import Any

from flask import Blueprint, request

from arena.contest import overview, reviews, uploads
from arena.contest.admission import link_for
from arena.contest.contest import Refused
from arena.report.page.replays import replay
from arena.store.contest import uploads_of
from arena.web.site import ENTRANT_COOKIE, entrant, page, reading, site, writing

routes = Blueprint("entrants", __name__)
NUMBER = "int(min=1, max=1000000000000)"


@routes.post("/api/submissions")
def upload() -> tuple[dict[str, Any], int]:
    name, file = entrant(), request.files.get("file")
    if file is None:
        raise Refused(400, "Send the bot as the multipart field `file`, as curl -F file=@bot.py does.")
    with writing() as db:
        return {
            "id": uploads.receive(db, site().contest, name, file.filename or "", file.read()),
            "status": "waiting",
        }, 202


@routes.post(f"/me/versions/<{NUMBER}:version>")
def go_back(version: int) -> tuple[dict[str, Any], int]:
    name = entrant()
    with writing() as db:
        return {"id": uploads.receive(db, site().contest, name, f"version {version}", b"", version)}, 202


@routes.get("/api/me")
def me() -> dict[str, Any]:
    name = entrant()
    with reading() as db:
        return {"name": name, "submissions": [each._asdict() for each in uploads_of(db, name)]}


@routes.get("/me")
def home() -> str:
    name, token = entrant(), request.cookies.get(ENTRANT_COOKIE, "")
    with reading() as db:
        source = uploads.source_to_edit(db, name)
    values = {
        "link": link_for(request.host_url, token),
        "address": request.host_url.rstrip("/"),
        "limits": uploads,
    }
    return page("me.html", name=name, source=source, packages=_packages(), **values, **_progress(name))


@routes.get("/me/progress")
def progress() -> str:
    return page("progress.html", **_progress(entrant()))


def _progress(name: str) -> dict[str, Any]:
    with reading() as db:
        return {"uploads": uploads_of(db, name), "versions": overview.own_versions(db, name)}


@cache
def _packages() -> list[str]:
    return sorted({f"{each.name} {each.version}" for each in distributions()}, key=str.casefold)


@routes.get("/me/feedback")
def feedback() -> str:
    name = entrant()
    with reading() as db:
        played = overview.own_round(db, name)
    return page("my_feedback.html", name=name, played=played, **_review(name))


@routes.get("/me/review")
def review() -> str:
    return page("my_review.html", **_review(entrant()))


@routes.post("/me/review")
def ask_for_review() -> dict[str, Any]:
    name = entrant()
    with writing() as db:
        reviews.ask_for_review(db, name)
    return {}


def _review(name: str) -> dict[str, Any]:
    with reading() as db:
        versions = overview.own_versions(db, name)
        return {
            "review": reviews.review_of(db, name),
            "wanted": reviews.is_wanted(db, name),
            "versions": versions,
        }


@routes.get(f"/me/rounds/<{NUMBER}:round_number>/matches/<{NUMBER}:number>")
def match(round_number: int, number: int) -> str:
    name = entrant()
    with reading() as db:
        run, found = overview.own_match(db, name, round_number, number)
    return page(
        "my_match.html",
        name=name,
        round=run.id,
        replays=[replay(found, run.league.rules, found.bots.index(name))],
    )
