"""Puts the routes together, with what holds for all of them."""

from typing import Any

from flask import Flask, Response, jsonify, make_response, request
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix

from arena.contest.conflicts import Conflict
from arena.contest.contest import Refused
from arena.contest.uploads import most_bytes, too_large
from arena.contest.web import entrants, monaco, organiser, public, trying
from arena.contest.web.site import Site, contest, page
from arena.errors import ArenaError, InputError, MustConfirm

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; font-src data:; worker-src blob:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
FORM_BYTES = 100_000  # beside a file


def create_app(site: Site) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["arena"] = site
    app.config.update(MAX_CONTENT_LENGTH=most_bytes(site.contest) + FORM_BYTES, MAX_FORM_PARTS=10)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for module in (public, entrants, trying, monaco, organiser):
        app.register_blueprint(module.routes)
    app.after_request(_with_headers)
    for kind in (ArenaError, HTTPException):
        app.register_error_handler(kind, _refusal)
    app.wsgi_app = _behind_a_proxy(app.wsgi_app, site.root)  # type: ignore[method-assign]
    return app


def _behind_a_proxy(app: Any, root: str) -> Any:
    """Only a proxy on this machine is believed about who is calling. It may pass the root on, or take it
    off."""
    proxied = ProxyFix(app)

    def serve(environ: dict[str, Any], start_response: Any) -> Any:
        if f"{environ['PATH_INFO']}/".startswith(f"{root}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"][len(root) :] or "/"
        is_local = environ.get("REMOTE_ADDR") in ("127.0.0.1", "::1")
        return (proxied if is_local else app)(environ, start_response)

    return serve


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if not response.cache_control.immutable:
        response.headers["Cache-Control"] = "no-store"
    return response


def _refusal(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status = error.code or 500
        message = too_large(contest()) if error.code == 413 else error.description
    elif isinstance(error, Refused):
        status = error.status
        message = str(error)
    elif isinstance(error, MustConfirm):
        status = 409
        message = str(error)
    elif isinstance(error, InputError) and request.blueprint == "organiser":
        status = 400
        message = str(error)
    else:  # its words may have the server's paths
        status, message = 503, "The database cannot be used just now, so nothing was changed. Try again."
    as_page = request.method == "GET" and not request.path.startswith("/api/")
    answer: dict[str, Any] = {"error": message}
    if isinstance(error, MustConfirm):
        answer["confirm"] = True
    if isinstance(error, Conflict):
        answer["newest"] = error.seen.as_query()
    response = make_response(page("enter.html", problem=message) if as_page else jsonify(answer), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
