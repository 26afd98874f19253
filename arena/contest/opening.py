"""Brings a contest into line with its league file, as its server starts."""

from hashlib import sha256
from pathlib import Path

from sqlite_utils import Database

from arena.contest import sealing
from arena.contest.contest import Contest, as_served, new_token
from arena.contest.field import uninvited
from arena.contest.states import note_if_announced
from arena.contest.store import contests
from arena.contest.store.contests import Earlier, Facts
from arena.contest.store.rounds import count_only, latest_round
from arena.errors import InputError, MustConfirm, Tell
from arena.league.field import playoff_house_of
from arena.league.file import LeagueFile
from arena.league.league import Entry
from arena.report.text import listed
from arena.running.roster import roster_of
from arena.store import seals
from arena.store.database import as_stored, files_of, now, transaction


def open_contest(
    db: Database, database: Path, file: LeagueFile, own: list[Entry], tell: Tell, confirmed: bool = True
) -> Contest:
    """This is the only time that its deadline, freeze or settings can change."""
    served = as_served(file)
    house = playoff_house_of(served, files_of(database), tell)
    with transaction(db):
        number = contests.open_contest(db, file, (entry.name for entry in own))
        contest = Contest(number, database, served, own, house)
        facts = contests.facts(db, number)
        if facts.settings is None and not latest_round(db, number):
            _begin(db, contest, tell)
        if not contest.closed:
            _reopen(db, contest, facts, confirmed, tell)
        _note_settings(db, contest, facts)
        _set_freeze(db, contest, facts, tell)
        if not contest.closed:
            sealing.fit_seal(db, contest)
        elif not (facts.final or facts.final_in_hand):
            sealing.fit_seal(db, contest, field=[])
        elif why := sealing.why_renew(db, contest, field=[]):
            tell(f"The final stays as it is. To be played again it would need another seal, as {why}.")
        note_if_announced(db, contest)
    if groups := sorted({each.group for each in roster_of(db).owners(contest.assignment) if each.group}):
        tell(f"The members of each of the roster's groups share one bot: {listed(groups)}.")
    return contest


def _begin(db: Database, contest: Contest, tell: Tell) -> None:
    """The first time that it is served."""
    for assignment, path in contests.namesakes(db, contest.id):
        if path == contest.file.path.resolve() or not path.exists():
            had = f'assignment = "{assignment}"' if assignment else "no assignment"
            raise InputError(
                f"{contest.file.path}: the contest {contest.league.name} was begun with {had}, and its seal, "
                f"uploads and result go with that. Put that back, "
                f"or give this another `name` to begin a new one"
            )
    for other in contests.earlier(db, contest.id):
        _require_distinct(contest, other)
        tell(f"This is a new contest. The one called {other.name} stays as it is.")
    if others := uninvited(db, contest):
        raise InputError(
            f"{contest.file.path}: bots that were given to `arena submit` would play in this contest: "
            f"{listed(others)}. To enter them, add submissions = true. "
            f'To leave them out, add assignment = "contest"'
        )
    if unused := seals.waiting(db, contest.file):
        seals.give_to_contest(db, unused, contest.id)
        tell(f"The seal {unused.commitment} was for `arena run`. The board lists it, beside the final's own.")


def _require_distinct(contest: Contest, other: Earlier) -> None:
    """Stops if what looks like a new contest may well be the other, under another name."""
    is_its_own = "name" in contest.file.given and other.has_result
    if contest.closed:
        doubt = "its deadline has passed, so nobody could enter it"
    elif not other.path.exists() and not is_its_own:
        doubt = f"the file of the contest {other.name} has been moved or deleted"
    else:
        return
    raise InputError(
        f"{contest.file.path}: this would begin a new contest, though {doubt}. "
        f'To go on with {other.name}, have name = "{other.name}" in it. '
        f"To begin another, give it an `assignment` of its own"
    )


def _reopen(db: Database, contest: Contest, facts: Facts, confirmed: bool, tell: Tell) -> None:
    if facts.final and not confirmed:
        raise MustConfirm(
            f"The final has been played, but {contest.file.path} now leaves uploads open. "
            f"Reopen the contest, and set its result aside?"
        )
    if final := facts.final or facts.final_in_hand:
        contests.change(db, contest.id, reopened_hidden=bool(facts.frozen_since))
        tell(
            f"The contest is open again, so its final (run {final}) no longer counts. "
            f"To have it back, put the deadline back before anyone uploads. "
            f"If the board is then frozen, reveal it."
        )
    count_only(db, contest.id, None)


def _note_settings(db: Database, contest: Contest, facts: Facts) -> None:
    league = contest.league
    played_by = league.rules.settings(), league.limits, league.seats, league.rank_by
    settings = sha256(repr(played_by).encode()).hexdigest()
    if facts.settings not in (None, settings):
        contests.forget_verdicts(db, contest.id)
    token = facts.organiser_token or new_token()
    contests.change(
        db, contest.id, settings=settings, organiser_token=token, cookie_key=facts.cookie_key or token
    )


def _set_freeze(db: Database, contest: Contest, facts: Facts, tell: Tell) -> None:
    """After the deadline only the host's word lifts it, whatever the league file says."""
    freeze = contest.file.keys.freeze and as_stored(contest.file.keys.freeze)
    if facts.frozen_since and freeze != facts.freeze:
        if contest.closed:
            return tell("The board stays frozen as it was, until you press Reveal the standings.")
        tell("The freeze has changed, so the board may now show practice rounds that were hidden.")
    # A reveal is for one freeze and one result. A contest from 0.3.0 has no freeze stored.
    is_new = (
        facts.freeze not in (None, freeze) or facts.final or facts.final_in_hand or (freeze or "") > now()
    )
    contests.change(db, contest.id, freeze=freeze, revealed=facts.revealed and (contest.closed or not is_new))
    if facts.revealed and contests.facts(db, contest.id).frozen_since:
        tell("The freeze is in the past, so the board is frozen again until you press Reveal the standings.")
