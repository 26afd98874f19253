"""Serves a contest until it is interrupted."""

import logging
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from waitress.server import create_server

from arena.contest.admission import SignUp, link_for, new_token
from arena.contest.contest import open_contest, own_bots_of
from arena.contest.runner import Supervisor
from arena.contest.uploads import MOST_BYTES
from arena.errors import ArenaError, Tell
from arena.league.file import LeagueFile
from arena.store import contests, locks
from arena.store.database import for_writing
from arena.tasks.worker_options import WorkerOptions
from arena.web.app import create_app
from arena.web.board import LiveBoard
from arena.web.site import Site

REFRESH_SECONDS = 0.5
WAITRESS: dict[str, Any] = {
    "threads": 8,
    "connection_limit": 800,
    "channel_timeout": 30,
    "asyncore_use_poll": True,
    "max_request_body_size": 3 * MOST_BYTES,  # up to here the refusal is in the arena's words
    "ident": "arena",
    # Only a proxy on this machine is believed about who is calling.
    "trusted_proxy": "127.0.0.1",
    "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
}


def serve(
    database: Path,
    file: LeagueFile,
    place: tuple[str, int],
    address: str | None,
    join_code: str | None,
    ready: Callable[[str, str], None],
    tell: Tell,
) -> None:
    """`ready` is given the board's address and the organiser's link."""
    own = own_bots_of(database, file, tell)
    WorkerOptions().workers(database, file.path)  # for its guards
    with (
        _listening(*place) as listener,
        for_writing(database, create=True) as db,
        locks.holding(db, "serve", f"another server is using {database}"),
        closing(Supervisor(contest := open_contest(db, database, file, own))) as runner,
    ):
        address = (address or _address_of(listener)).rstrip("/")
        contests.change(db, contest.id, address=address)
        site = Site(contest, LiveBoard(contest), SignUp(contest, join_code), runner, new_token())
        logging.getLogger("waitress.queue").disabled = True
        server = create_server(create_app(site), sockets=[listener], **WAITRESS)
        threading.Thread(target=server.run, daemon=True).start()
        ready(address, link_for(address, site.organiser_token))
        _keep_going(site, tell)


def _keep_going(site: Site, tell: Tell) -> None:
    trouble = None
    while True:
        time.sleep(REFRESH_SECONDS)
        try:
            site.runner.revive()
            site.board.refresh()
        except (ArenaError, OSError) as error:
            if str(error) != trouble:
                tell(trouble := str(error))


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        raise ArenaError(
            f"cannot listen on {host}, port {port}: {error.strerror}; see --host and --port"
        ) from None


def _address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"
