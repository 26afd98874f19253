"""Serves a contest until it is interrupted."""

import socket
import time
from collections.abc import Callable
from contextlib import closing
from ipaddress import ip_address
from itertools import count
from pathlib import Path
from typing import NamedTuple

from arena.contest.admission import SignUp, link_for
from arena.contest.contest import new_token, own_bots_of
from arena.contest.opening import open_contest
from arena.contest.runner import Supervisor
from arena.contest.store import contests
from arena.contest.tries import Tries
from arena.contest.watch import Watch
from arena.contest.web.app import create_app
from arena.contest.web.board import LiveBoard
from arena.contest.web.connections import serve_in_background
from arena.contest.web.results_file import ResultsFile
from arena.contest.web.site import Site
from arena.errors import ArenaError, Tell
from arena.league.file import LeagueFile
from arena.running.worker_options import WorkerOptions
from arena.store import locks
from arena.store.database import for_writing

REFRESH_SECONDS = 0.5
TURNS_BETWEEN_LOOKS = 4
EXPOSED = (
    "This is plain HTTP: anyone on the network between can read private links, your own too, and the "
    "code that "
    "is uploaded. That may do for one room. Otherwise put it behind a proxy with TLS, as the host's "
    "guide shows."
)


class Options(NamedTuple):
    host: str
    port: int
    address: str | None
    join_code: str | None
    new_link: bool
    confirmed: bool  # that a contest with a result may be reopened


def serve(
    database: Path, file: LeagueFile, options: Options, ready: Callable[[str, str], None], tell: Tell
) -> None:
    """`ready` is given the board's address and the organiser's link."""
    own = own_bots_of(database, file, tell)
    WorkerOptions().workers(database, file.path)  # for its guards
    with (
        _listening(options.host, options.port) as listener,
        for_writing(database, create=True) as db,
        locks.holding(db, "serve", f"another server is using {database}"),
        closing(
            Supervisor(contest := open_contest(db, database, file, own, tell, options.confirmed))
        ) as runner,
        closing(Tries(contest)) as tries,
    ):
        given = options.address and options.address.rstrip("/")
        address = given or _address_of(listener)
        facts = contests.facts(db, contest.id)
        token = (not options.new_link and facts.organiser_token) or new_token()
        contests.change(db, contest.id, address=address, organiser_token=token)
        site = Site(
            contest=contest,
            board=LiveBoard(contest),
            sign_up=SignUp(contest, options.join_code),
            runner=runner,
            watch=Watch(contest),
            results=ResultsFile(contest),
            organiser_token=token,
            address=given,
            cookie_key=facts.cookie_key or token,
            tries=tries,
        )
        serve_in_background(create_app(site), listener)
        ready(address, link_for(address, token))
        if not ip_address(listener.getsockname()[0]).is_loopback:
            tell(EXPOSED)
        _keep_going(site, tell)


def _keep_going(site: Site, tell: Tell) -> None:
    trouble = None
    told: list[str] = []
    for turn in count():
        time.sleep(REFRESH_SECONDS)
        try:
            for warning in site.watch.look() if turn % TURNS_BETWEEN_LOOKS == 0 else ():
                tell(warning)
            site.runner.revive()
            site.board.refresh()
            site.results.keep_only(site.board.shown.key)
            for words in (words for words in site.board.news if words not in told):
                tell(words)
            told = site.board.news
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
