"""Who may upload: those with a private token, given by invitation or for the join code."""

import secrets
import threading
import time
import unicodedata
from collections import defaultdict, deque
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from sqlite_utils import Database

from arena.contest.contest import Contest, Refused
from arena.course.people import Directory, Namesakes, Person
from arena.entries.code import clean_name
from arena.errors import InputError
from arena.store import contest as stored
from arena.store import people
from arena.store.database import transaction
from arena.tasks.marking.roster import identify, is_listed

LONGEST_CHOSEN_NAME = 40
MOST_ENTRANTS = 900  # to whom the join code is open, which leaves room in a league for its own bots
MOST_GUESSES, MOST_JOINS, WINDOW_SECONDS = 100, 300, 600  # from one address
USUAL_ADDRESS = "http://127.0.0.1:8000"


class Invitation(NamedTuple):
    name: str
    token: str
    link: str
    person: str | None = None  # as the roster has them
    id: str | None = None


def new_token() -> str:
    return secrets.token_hex(20)


def link_for(address: str, token: str) -> str:
    """A browser sends nothing after the #, so the token is in no log and no referrer."""
    return f"{address.rstrip('/')}/enter#{token}"


def is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(_digest(given), _digest(secret))


def entrant_with(db: Database, token: str) -> str | None:
    return stored.holder_of(db, _digest(token))


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def _folded(name: str) -> str:
    return "".join(
        each for each in unicodedata.normalize("NFKC", name).casefold() if each.isprintable() and each != " "
    )


def invite(db: Database, names: Sequence[str], address: str | None = None) -> list[Invitation]:
    """Each one's old link is cancelled. With no names, for everyone on the roster who has none."""
    with transaction(db):
        directory, known = Directory(people.people(db)), people.bot_names(db)
        address = address or stored.note(db, "address") or USUAL_ADDRESS
        wanted = [] if names else sorted(directory.people.keys() - set(stored.invited(db)))
        alike = {_folded(name): name for name in sorted(known, reverse=True)}
        for name in map(clean_name, names):
            meant = name if name in known else _person_named(directory, name)
            if not meant and (like := alike.setdefault(_folded(name), name)) != name:
                # A link opens a bot's code, so a name that is only like another is never taken for it.
                fix = "type that to renew their link, or choose another name"
                raise InputError(f"{name} is too like {like}; {fix}")
            wanted.append(meant or name)
        invitations = []
        for name in dict.fromkeys(wanted):
            token, person = new_token(), directory.people.get(name)
            stored.set_token(db, name, _digest(token))
            invitations.append(
                Invitation(name, token, link_for(address, token), *(person[:2] if person else ()))
            )
        return invitations


def _person_named(directory: Directory, name: str) -> str | None:
    """Their alias, if they are on the roster."""
    if not name:
        raise InputError("a name is empty")
    [found] = identify(directory, [Person(name)])
    if isinstance(found, Namesakes):
        raise InputError(f"several people are named {name}; give the id")
    return found.bot if found else None


class SignUp:
    """Lets in whoever knows the join code."""

    def __init__(self, contest: Contest, code: str | None) -> None:
        self._contest, self._code, self._lock = contest, code, threading.Lock()
        self._recent: dict[tuple[str, str], deque[float]] = defaultdict(deque)

    @property
    def is_open(self) -> bool:
        return self._code is not None and not self._contest.closed

    def join(self, db: Database, name: str, code: str, address: str) -> str:
        """Gives the new entrant's token."""
        if not self.is_open:
            raise Refused(403, "Nobody can join now. Ask the organiser for a link.")
        with self._lock, transaction(db):
            self._check_code(code, address)
            name = self._free_name(db, name)
            if len(stored.invited(db)) >= MOST_ENTRANTS:
                raise Refused(403, f"The contest is full, at {MOST_ENTRANTS} entrants.")
            self._recent["join", address].append(time.monotonic())
            stored.set_token(db, name, _digest(token := new_token()), joined=True)
            return token

    def _check_code(self, code: str, address: str) -> None:
        for key, times in list(self._recent.items()):
            while times and times[0] < time.monotonic() - WINDOW_SECONDS:
                times.popleft()
            if not times:
                del self._recent[key]
        for kind, most, what in (
            ("guess", MOST_GUESSES, "wrong codes"),
            ("join", MOST_JOINS, "new entrants"),
        ):
            if len(self._recent[kind, address]) >= most:
                raise Refused(
                    429, f"Your network has had {most} {what} in ten minutes. Wait, or ask for a link."
                )
        if not is_same(_folded(code), _folded(self._code or "")):
            self._recent["guess", address].append(time.monotonic())
            raise Refused(403, "That is not the join code.")

    def _free_name(self, db: Database, wanted: str) -> str:
        name = " ".join(clean_name(wanted).split())
        if not _folded(name) or len(name) > LONGEST_CHOSEN_NAME or "\ufffd" in name:
            raise Refused(400, f"A name is 1 to {LONGEST_CHOSEN_NAME} characters of plain text.")
        on_roster = is_listed(Directory(people.people(db)), name)
        if on_roster or _folded(name) in map(_folded, [*people.bot_names(db), *self._contest.own_bots]):
            raise Refused(409, "That name is taken. If it is yours, ask the organiser for a new link.")
        return name
