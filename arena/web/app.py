"""Puts the routes together, with what holds for all of them."""

from flask import Flask, Response, jsonify, make_response, request
from werkzeug.exceptions import HTTPException

from arena.contest.contest import Refused
from arena.contest.uploads import MOST_BYTES, TOO_LARGE
from arena.errors import ArenaError, InputError
from arena.web import entrants, organiser, public
from arena.web.site import Site, page

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
FORM_BYTES = 100_000  # beside a file


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["arena"] = site
    app.config.update(MAX_CONTENT_LENGTH=MOST_BYTES + FORM_BYTES, MAX_FORM_PARTS=10)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for module in (public, entrants, organiser):
        app.register_blueprint(module.routes)
    app.after_request(_with_headers)
    for kind in (ArenaError, HTTPException):
        app.register_error_handler(kind, _refusal)
    return app


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _refusal(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = TOO_LARGE if error.code == 413 else error.description
    elif isinstance(error, Refused):
        status = error.status
        message = str(error)
    elif isinstance(error, InputError) and request.blueprint == "organiser":
        status = 400
        message = str(error)
    else:  # its words may have the server's paths
        status, message = 503, "The database cannot be used just now, so nothing was changed. Try again."
    as_page = request.method == "GET" and not request.path.startswith("/api/")
    response = make_response(
        page("enter.html", problem=message) if as_page else jsonify(error=message), status
    )
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
