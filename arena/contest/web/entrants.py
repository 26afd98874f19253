"""An entrant's own pages, and the same for curl."""

import io
import re
from typing import Any

from flask import Blueprint, Response, request, send_file

from arena.authoring.report.comparison import of_versions
from arena.contest import editor, own_work, reviews, uploads
from arena.contest.admission import link_for, owner_of
from arena.contest.completion import completions
from arena.contest.conflicts import Seen, all_there_is
from arena.contest.contest import Refused
from arena.contest.store.uploads import uploads_of
from arena.contest.uploads import Sent
from arena.contest.web import monaco
from arena.contest.web.site import (
    address,
    confirmed,
    contest,
    entrant,
    entrants_token,
    page,
    reading,
    sent_file,
    site,
    token_of,
    writing,
)
from arena.report.page.replays import replay
from arena.store.entrants import Entrant

routes = Blueprint("entrants", __name__)
NUMBER = "int(min=1, max=1000000000000)"
WORK = f"/me/<any(versions, uploads):kind>/<{NUMBER}:number>"


@routes.post("/api/submissions")
def upload() -> tuple[dict[str, Any], int]:
    who = entrant()
    name, content = sent_file()
    from_editor = "editor" in request.form and not confirmed()
    return _receive(who, Sent(name, content, entrants_token(), _seen(), from_editor=from_editor))


@routes.post(f"/me/versions/<{NUMBER}:version>")
def go_back(version: int) -> tuple[dict[str, Any], int]:
    return _receive(entrant(), Sent(f"version {version}", b"", entrants_token(), _seen(), version))


def _receive(who: Entrant, sent: Sent) -> tuple[dict[str, Any], int]:
    with writing() as db:
        return {"id": uploads.receive(db, contest(), who, sent), "status": "waiting"}, 202


def _seen() -> Seen | None:
    if "replaces" not in request.args:
        return None
    numbers = request.args["replaces"], request.args.get("seen", "0")
    if not all(re.fullmatch("[0-9]{1,15}", number) for number in numbers):
        raise Refused(400, "`replaces` is the newest version that you have seen, or 0.")
    return Seen(*map(int, numbers))


@routes.get("/api/me")
def me() -> dict[str, Any]:
    who = entrant()
    with reading() as db:
        own = own_work.own_place(db, contest(), who)
        return {
            "name": who.name,
            "place": own and own.place,
            "submissions": own_work.own_uploads(db, contest(), who),
        }


def _work(who: Entrant, kind: str, number: int) -> editor.Work:
    with reading() as db:
        return (editor.own_version if kind == "versions" else editor.own_upload)(db, contest(), who, number)


@routes.get("/me")
@routes.get(f"{WORK}/edit")
def home(kind: str | None = None, number: int = 0) -> str:
    who = entrant()
    language = request.args.get("starter")
    with reading() as db:
        on_page = all_there_is(db, contest(), who)
        newest = editor.open_editor(db, contest(), who)
        owner = owner_of(db, entrants_token()) or who
    if kind:
        opened = editor.editor_with(_work(who, kind, number))
    elif language in editor.FILES:
        opened = editor.starter_editor(contest(), language)
    else:
        opened = newest
    link = link_for(address(), token_of("entrant"))
    return page(
        "me.html",
        editor=opened,
        files=editor.FILES,
        page_data={
            "owner": f"{site().cookie('drafts')} {owner.id}",  # a person, whose group may change
            "isChosen": opened is not newest,
            "seenByEditor": opened.seen.as_query(),
            "seenByPage": on_page.as_query(),
            "completions": completions(contest().league.rules),
            "starters": {
                file: editor.starter_editor(contest(), name).text for name, file in editor.FILES.items()
            },
            "monaco": monaco.PATH,
        },
        link=link,
        address=address(),
        limits=uploads,
        **_progress(who),
    )


@routes.get(WORK)
def view(kind: str, number: int) -> str:
    who = entrant()
    return page(
        "my_code.html",
        who=who,
        work=_work(who, kind, number),
        path=f"/me/{kind}/{number}",
        most=editor.MOST_IN_EDITOR,
    )


@routes.get(f"{WORK}/download")
def download(kind: str, number: int) -> Response:
    work = _work(entrant(), kind, number)
    return send_file(io.BytesIO(work.content), "application/octet-stream", True, work.file)


@routes.get("/me/progress")
def progress() -> str:
    return page("progress.html", **_progress(entrant()))


def _progress(who: Entrant) -> dict[str, Any]:
    with reading() as db:
        return {
            "who": who,
            "uploads": uploads_of(db, contest().id, who.id),
            "versions": own_work.own_versions(db, contest(), who),
            "place": own_work.own_place(db, contest(), who),
            "in_words": of_versions,
        }


@routes.get("/me/feedback")
def feedback() -> str:
    who = entrant()
    return page("my_feedback.html", **_round(who), **_review(who))


@routes.get("/me/round")
def latest_round() -> str:
    who = entrant()
    return page("my_round.html", who=who, **_round(who))


def _round(who: Entrant) -> dict[str, Any]:
    with reading() as db:
        return {
            "played": own_work.own_round(db, contest(), who),
            "failed": own_work.setback_faults(db, contest(), who),
            "place": own_work.own_place(db, contest(), who),
        }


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
        return {
            "who": who,
            "review": made,
            "wanted": wanted,
            "playing": own_work.version_in_play(db, contest(), who),
        }


@routes.get(f"/me/rounds/<{NUMBER}:round_number>/matches/<{NUMBER}:number>")
def match(round_number: int, number: int) -> str:
    who = entrant()
    with reading() as db:
        run, found = own_work.own_match(db, contest(), who, round_number, number)
    replays = [replay(found, run.league.rules, found.bots.index(who.name))]
    return page("my_match.html", who=who, round=run.id, replays=replays, void=found.void)
