"""Try it: one match against the house, which enters nothing."""

from typing import Any

from flask import Blueprint

from arena.authoring.report import watching
from arena.contest.admission import owner_of
from arena.contest.contest import Refused
from arena.contest.editor import FILES
from arena.contest.web.site import contest, entrant, entrants_token, page, reading, sent_file, site
from arena.entries.code import BotCode
from arena.report.page.replays import replay

routes = Blueprint("trying", __name__, url_prefix="/api/tries")


def _person() -> int:
    """Each member of a group has their own tries."""
    who = entrant()
    with reading() as db:
        return (owner_of(db, entrants_token()) or who).id


@routes.post("")
def add() -> tuple[dict[str, Any], int]:
    person = _person()
    name, content = sent_file()
    if name not in FILES.values():
        raise Refused(400, "Only one file, called bot.py or bot.js, can be tried.")
    return {"id": site().tries.add(person, BotCode("bot", {name: content}))}, 202


@routes.get("/<number>")
def outcome(number: str) -> dict[str, Any]:
    tried, ahead = site().tries.find(_person(), number)
    watched = tried.outcome
    if watched is None:
        return {"waiting": True, "ahead": ahead}
    if isinstance(watched, str):
        raise Refused(503, watched)
    league = contest().league
    told = watching.tell(watched, tried.code, league.limits)
    match = replay(watched.match, league.rules, watched.seat, start=told.first_hand) | {"blurb": told.result}
    return {
        "page": page("tried.html", told=told, replays=[match] if told.steps else []),
        "problem": told.problem,
        "line": told.line,
    }
