"""A contest's states, and the ways between them that no round takes. docs/hosts.md has them as a table."""

from enum import StrEnum
from hashlib import sha256
from pathlib import Path

from sqlite_utils import Database

from arena.contest import sealing
from arena.contest.contest import Contest, Refused, as_served, new_token
from arena.contest.field import field_key, playing_versions, submissions_in, uninvited, whole_field
from arena.contest.store import contests, versions
from arena.contest.store.contests import Facts
from arena.contest.store.rounds import count_only, latest_round, rounds_with
from arena.errors import InputError, MustConfirm, Tell
from arena.league.field import playoff_house_of
from arena.league.file import LeagueFile
from arena.league.league import Entry
from arena.report.text import listed
from arena.running.finalists import left_out_of
from arena.running.in_play import withdraw_from
from arena.scoring.standings import CannotWin
from arena.store import seals
from arena.store.announced import guarding_results
from arena.store.database import as_stored, files_of, now, one, transaction, update
from arena.store.entrants import Entrant
from arena.store.entries import entries, mark_withdrawn
from arena.store.forgetting import forget
from arena.store.runs import Run, find_run, playoff_of


class State(StrEnum):
    """Whether the board is frozen is a fact beside these."""

    OPEN = "open"
    CLOSED = "closed"  # the deadline has passed, and the final has not begun
    PLAYING = "playing the final"  # or its play-off
    READY = "ready"  # it has ended, behind a frozen board
    ANNOUNCED = "announced"


def state_of(contest: Contest, facts: Facts) -> State:
    if not contest.closed:
        return State.OPEN
    if facts.final_in_hand:
        return State.PLAYING
    if not facts.final:
        return State.CLOSED
    return State.READY if facts.frozen_since else State.ANNOUNCED


def open_contest(
    db: Database, database: Path, file: LeagueFile, own: list[Entry], tell: Tell, confirmed: bool = True
) -> Contest:
    """As its server starts, which is the only time that its deadline, freeze or settings can change."""
    served = as_served(file)
    house = playoff_house_of(served, files_of(database), tell)
    with transaction(db):
        number = contests.open_contest(db, file, (entry.name for entry in own))
        contest = Contest(number, database, served, own, house)
        facts = contests.facts(db, number)
        if facts.settings is None and not latest_round(db, number):
            _begin(db, contest, tell)
        _note_settings(db, contest, facts)
        _set_freeze(db, contest, facts, tell)
        if not contest.closed:
            _reopen(db, contest, facts, confirmed, tell)
            sealing.fit_seal(db, contest)
        elif not (facts.final or facts.final_in_hand):
            sealing.fit_seal(db, contest, field=[])
        elif why := sealing.why_renew(db, contest, field=[]):
            tell(f"The final stays as it is. To be played again it would need another seal, as {why}.")
        _note_if_announced(db, contest)
    return contest


def _begin(db: Database, contest: Contest, tell: Tell) -> None:
    """The first time that it is served."""
    if others := uninvited(db, contest):
        raise InputError(
            f"{contest.file.path}: bots that were given to `arena submit` would play in this contest: "
            f"{listed(others)}. To enter them, add submissions = true. "
            f'To leave them out, add assignment = "contest"'
        )
    if unused := seals.waiting(db, contest.file):
        seals.give_to_contest(db, unused, contest.id)
        tell(f"The seal {unused.commitment} was for `arena run`. The board lists it, beside the final's own.")


def _note_settings(db: Database, contest: Contest, facts: Facts) -> None:
    league = contest.league
    played_by = league.rules.settings(), league.limits, league.seats, league.rank_by
    settings = sha256(repr(played_by).encode()).hexdigest()
    if facts.settings not in (None, settings):
        contests.forget_verdicts(db, contest.id)
    contests.change(db, contest.id, settings=settings, organiser_token=facts.organiser_token or new_token())


def _set_freeze(db: Database, contest: Contest, facts: Facts, tell: Tell) -> None:
    """After the deadline only the host's word lifts it, whatever the league file says."""
    freeze = contest.file.keys.freeze and as_stored(contest.file.keys.freeze)
    if facts.frozen_since and freeze != facts.freeze:
        if contest.closed:
            return tell("The board stays frozen as it was, until you press Reveal the standings.")
        tell("The freeze has been moved, so the board shows the last practice round before the new one.")
    # A reveal is for one freeze and one result. A contest from 0.3.0 has no freeze stored.
    is_new = (
        facts.freeze not in (None, freeze) or facts.final or facts.final_in_hand or (freeze or "") > now()
    )
    contests.change(db, contest.id, freeze=freeze, revealed=facts.revealed and (contest.closed or not is_new))


def _reopen(db: Database, contest: Contest, facts: Facts, confirmed: bool, tell: Tell) -> None:
    if facts.final and not confirmed:
        raise MustConfirm(
            f"The final has been played, but {contest.file.path} now leaves uploads open. "
            f"Reopen the contest, and set its result aside?"
        )
    if final := facts.final or facts.final_in_hand:
        tell(
            f"The contest is open again, so its final (run {final}) no longer counts. "
            f"To have it back, put the deadline back before anyone uploads."
        )
    count_only(db, contest.id, None)


def count_final(db: Database, contest: Contest, final: Run) -> None:
    """It has ended, with its play-off, and is now the result."""
    with transaction(db):
        count_only(db, contest.id, final.id)
        _note_if_announced(db, contest)


def _note_if_announced(db: Database, contest: Contest) -> None:
    """So that a freeze that is added afterwards does not hide it again."""
    if state_of(contest, contests.facts(db, contest.id)) is State.ANNOUNCED:
        contests.change(db, contest.id, revealed=True)


def restore_final(db: Database, contest: Contest) -> bool:
    """If it was reopened and nothing has changed, the result that it had stands. Gives whether that is so."""
    with transaction(db):
        number = one(db, "select max(id) from runs where contest = ? and role = 'final'", [contest.id])
        if not (number and _would_be_played_alike(db, contest, final := find_run(db, number))):
            return False
        count_final(db, contest, final)
        later = "select id from runs where contest = ? and id > ? and role = 'practice'"
        practice = [number for [number] in db.execute(later, [contest.id, final.id])]
    forget(db, practice)  # or commands would show those in its place
    return True


def _would_be_played_alike(db: Database, contest: Contest, final: Run) -> bool:
    playoff = playoff_of(db, final, finished=True)
    seal = seals.of_run(db, final)
    if final.status != "finished" or (final.promises_playoff and not playoff):
        return False
    if (
        not (seal and seal.terms)
        or seal.changes(contest.terms)
        or (playoff and left_out_of(db, final, playoff))
    ):
        return False
    return {version.id for version in playing_versions(db, contest)} <= submissions_in(db, final)


def ask_for_round(db: Database, contest: Contest, confirmed: bool = False) -> str:
    """Gives what to tell the host."""
    with transaction(db):
        facts = contests.facts(db, contest.id)
        last = latest_round(db, contest.id)
        if not field_key(db, contest):
            raise Refused(409, "Too few bots are in play for a round, so the last one stays up.")
        if facts.final_in_hand and last and (playoff_of(db, last) or last).status != "failed":
            raise Refused(409, "The final is being played.")
        if contest.closed and (why := sealing.why_renew(db, contest, whole_field(db, contest, contest.own))):
            if not confirmed:
                raise MustConfirm(f"The final needs another seal first, as {why}. Put one on the board now?")
            sealing.renew(db, contest)
            contests.set_trouble(db, contest.id, sealing.DUTY, None)
            return "The new seal is on the board. Once entrants have seen it, press Play the final again."
        if facts.final and not confirmed:
            raise MustConfirm(
                f"The final has been played. {_newcomers(db, contest, facts.final)}"
                f"Play it again, and replace its result?"
            )
        contests.change(db, contest.id, round_wanted=True)
        return "A round will start as soon as it can."


def _newcomers(db: Database, contest: Contest, final: int) -> str:
    played = {number for [number] in db.execute("select submission from entries where run = ?", [final])}
    new = [version.name for version in playing_versions(db, contest) if version.id not in played]
    return f"These have a bot that was not in it: {listed(new, 10)}. " if played and new else ""


def reveal(db: Database, contest: Contest, confirmed: bool) -> None:
    state = state_of(contest, contests.facts(db, contest.id))
    if not confirmed:
        if state is State.READY:
            raise MustConfirm("Announce the result to everyone? This cannot be undone.")
        when = "The deadline has not passed" if state is State.OPEN else "The final has not ended"
        raise MustConfirm(
            f"Show the latest standings to everyone? This cannot be undone. {when} yet, "
            f"and its result will then be public as soon as it is known."
        )
    contests.change(db, contest.id, revealed=True)


def withdraw(db: Database, contest: Contest, who: Entrant, confirmed: bool) -> None:
    """No final is played again for it: the others keep their scores, and move up."""
    question = f"Withdraw {who.name}? It leaves the board at once. You can undo this."
    if contests.facts(db, contest.id).final_in_hand:
        question += " The final goes on, and it gets no place."
    with guarding_results(db, confirmed, question):
        withdraw_from(db, contest.assignment, who.id)


def reinstate(db: Database, contest: Contest, who: Entrant, confirmed: bool) -> str:
    """Gives what to tell the host."""
    with guarding_results(db, confirmed):
        versions.reinstate(db, contest.assignment, who.id)
        for run in rounds_with(db, who.id):
            mark_withdrawn(db, run, who.id)
        facts = contests.facts(db, contest.id)
        if facts.final_in_hand and _was_left_out(db, facts.final_in_hand, who):
            if not confirmed:
                raise MustConfirm(f"The final is being played without {who.name}. Start it again?")
            contests.change(db, contest.id, round_wanted=True)
        if facts.final and _was_left_out(db, facts.final, who):
            update(db, "entries", {"run": facts.final, "entrant": who.id}, cannot_win=CannotWin.WITHDRAWN)
            if not facts.final_in_hand:
                return (
                    f"{who.name} is back, but missed the final. It has no place unless you play that again."
                )
    return f"{who.name} is back in play."


def _was_left_out(db: Database, final: int, who: Entrant) -> bool:
    """Of its league, or of a play-off that it would have reached."""
    if not one(db, "select 1 from runs where id = ?", [final]):
        return False
    run = find_run(db, final)
    playoff = playoff_of(db, run)
    played = any(entry.entrant == who.id and entry.submission for entry in entries(db, run))
    return not played or bool(playoff and who.name in left_out_of(db, run, playoff))
