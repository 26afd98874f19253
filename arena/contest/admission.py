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

from arena.contest.contest import Contest, Refused, new_token
from arena.contest.store import contests, links
from arena.entries.code import clean_name
from arena.errors import InputError
from arena.running.contests import contests_of
from arena.running.roster import Identity, Joined, Roster, roster_of
from arena.store import entrants
from arena.store.database import transaction
from arena.store.entrants import Entrant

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

    @property
    def hash(self) -> str:
        return _digest(self.token)


def link_for(address: str, token: str) -> str:
    """A browser sends nothing after the #, so the token is in no log and no referrer."""
    return f"{address.rstrip('/')}/enter#{token}"


def is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(_digest(given), _digest(secret))


def owner_of(db: Database, token: str) -> Entrant | None:
    return links.owner(db, _digest(token))


def entrant_with(db: Database, contest: Contest, token: str) -> Entrant | None:
    """A link is one person's, and leads to their group if they have one."""
    own = owner_of(db, token)
    return (
        own
        if own is None or own.joined
        else entrants.with_id(db, roster_of(db).receiver(contest.assignment, own.id))
    )


def _digest(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def _folded(name: str) -> str:
    return "".join(
        letter
        for letter in unicodedata.normalize("NFKC", name).casefold()
        if letter.isprintable() and letter != " "
    )


def invite(
    db: Database,
    names: Sequence[str],
    address: str | None = None,
    renew: bool = False,
    keep_links: bool = False,
) -> list[Invitation]:
    """Each one's old link is cancelled, unless it is to `keep_links`. With no names, for everyone on the
    roster who has none.

    To `renew` is to mean the bots of those very names, even if they were chosen with the join code.
    """
    with transaction(db):
        roster = roster_of(db)
        people = roster.identities()
        same = roster.same_people()
        invited = {same.get(entrant, entrant) for entrant in links.invited(db)}
        everyone = entrants.all_entrants(db)
        uninvited = people.keys() - invited
        wanted = [] if names else [entrant for entrant in everyone if entrant.id in uninvited]
        league_bots = {_folded(name): name for name in contests_of(db).league_bot_names()}
        alike = {_folded(entrant.name): entrant.name for entrant in reversed(everyone)}
        for name in map(clean_name, names):
            if not name:
                raise InputError("a name is empty")
            meant = _to_renew(db, name) if renew else _to_invite(roster, name, keep_links)
            if meant is None:
                if bot := league_bots.get(_folded(name)):
                    raise InputError(f"{bot} is one of a league's own bots; choose another name")
                if (like := alike.setdefault(_folded(name), name)) != name:
                    # A link opens a bot's code, so a name that is only like another is never taken for it.
                    fix = "renew their link if they are the same, or choose another name"
                    raise InputError(f"{name} is too like {like}; {fix}")
            wanted.append(meant or entrants.with_id(db, entrants.add(db, name)))
        address = address or contests.latest_address(db) or USUAL_ADDRESS
        once = {entrant.id: entrant for entrant in wanted if not (keep_links and entrant.id in invited)}
        for earlier in (earlier for earlier, entrant in same.items() if entrant in once):
            links.cancel(db, earlier)
        return [_new_link(db, entrant, people.get(entrant.id), address) for entrant in once.values()]


def _to_invite(roster: Roster, name: str, on_page: bool) -> Entrant | None:
    try:
        return roster.entrant_meant(name)
    except Joined as error:
        renew = "press Renew link" if on_page else "add --renew"
        raise InputError(
            f"{error}; choose another name, or {renew} to give that entrant a new link"
        ) from None


def _to_renew(db: Database, name: str) -> Entrant:
    entrant = entrants.labelled(db, name)
    if entrant is None:
        raise InputError(f"no entrant is named {name}, so there is no link to renew")
    return entrant


def _new_link(db: Database, entrant: Entrant, person: Identity | None, address: str) -> Invitation:
    if entrant.group_name:
        raise InputError(f"{entrant.name} is a group; invite its members")
    token = new_token()
    links.give(db, entrant.id, _digest(token))
    if person:
        links.vouch_for(db, entrant.id)
    link = link_for(address, token)
    return Invitation(entrant.name, token, link, person and person.name, person and person.number)


class SignUp:
    """Lets in whoever knows the join code."""

    def __init__(self, contest: Contest, code: str | None) -> None:
        self._contest = contest
        self._code = code
        self._lock = threading.Lock()
        self._recent: dict[tuple[str, str], deque[float]] = defaultdict(deque)

    @property
    def has_code(self) -> bool:
        return self._code is not None

    @property
    def is_open(self) -> bool:
        return self.has_code and not self._contest.closed

    def join(self, db: Database, name: str, code: str, address: str) -> str:
        """Gives the new entrant's token."""
        if not self.is_open:
            raise Refused(403, "Nobody can join now. Ask the organiser for a link.")
        with self._lock, transaction(db):
            self._check_code(code, address)
            name = self._free_name(db, name)
            if len(links.invited(db)) >= MOST_ENTRANTS:
                raise Refused(403, f"The contest is full, at {MOST_ENTRANTS} entrants.")
            self._recent["join", address].append(time.monotonic())
            token = new_token()
            links.give(db, entrants.add(db, name, joined=True), _digest(token))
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
        # Only labels count. If people's real names did, the answer would show who is on the roster.
        labels = [entrant.name for entrant in entrants.all_entrants(db)]
        if _folded(name) in map(_folded, [*labels, *self._contest.own_bots]):
            raise Refused(409, "That name is taken. If it is yours, ask the organiser for a new link.")
        return name
