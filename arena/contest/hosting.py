"""What a host can do to a result, and what they are asked first."""

from sqlite_utils import Database

from arena.contest import sealing
from arena.contest.contest import Contest, Refused
from arena.contest.field import field_key, playing_versions, whole_field
from arena.contest.overview import unfrozen_round
from arena.contest.states import State, state_of
from arena.contest.store import contests, versions
from arena.contest.store.rounds import latest_round, rounds_with
from arena.errors import MustConfirm
from arena.report.text import listed
from arena.running.finalists import left_out_of
from arena.running.in_play import mark_those_out, withdraw_from
from arena.scoring.standings import CannotWin
from arena.store.announced import guarding_results
from arena.store.database import one, transaction, update
from arena.store.entrants import Entrant
from arena.store.entries import entries
from arena.store.result import result_of
from arena.store.runs import find_run, playoff_of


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
                f"{_leavers(db, contest, facts.final)}"
                f"Play it again, and replace its result?"
            )
        contests.change(db, contest.id, round_wanted=True)
        return "A round will start as soon as it can."


def _newcomers(db: Database, contest: Contest, final: int) -> str:
    played = dict(db.execute("select entrant, sha256 from entries where run = ?", [final]))
    new = [each.name for each in playing_versions(db, contest) if played.get(each.entrant) != each.sha256]
    return f"These have a bot that was not in it: {listed(new, 10)}. " if played and new else ""


def _leavers(db: Database, contest: Contest, final: int) -> str:
    field = {entry.name for entry in whole_field(db, contest, contest.own)}
    gone = [row.bot for row in result_of(db, find_run(db, final)).placed if row.bot not in field]
    return f"These have a place now, and would not play: {listed(gone, 10)}. " if gone else ""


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
        versions.reinstate(db, contest.assignment, who.id, unfrozen_round(db, contest))
        for run in rounds_with(db, who.id):
            mark_those_out(db, run, who.id)
        facts = contests.facts(db, contest.id)
        if facts.final_in_hand and was_left_out(db, facts.final_in_hand, who):
            if not confirmed:
                raise MustConfirm(f"The final is being played without {who.name}. Start it again?")
            contests.change(db, contest.id, round_wanted=True)
        if facts.final and bar_if_left_out(db, facts.final, who) and not facts.final_in_hand:
            return f"{who.name} is back, but missed the final. It has no place unless you play that again."
    return f"{who.name} is back in play."


def bar_if_left_out(db: Database, final: int, who: Entrant) -> bool:
    """Gives whether it was."""
    if left_out := was_left_out(db, final, who):
        update(db, "entries", {"run": final, "entrant": who.id}, cannot_win=CannotWin.WITHDRAWN)
    return left_out


def was_left_out(db: Database, final: int, who: Entrant) -> bool:
    """Of its league, or of a play-off that it would have reached."""
    if not one(db, "select 1 from runs where id = ?", [final]):
        return False
    run = find_run(db, final)
    playoff = playoff_of(db, run)
    played = any(entry.entrant == who.id and entry.submission for entry in entries(db, run))
    return not played or bool(playoff and who.name in left_out_of(db, run, playoff))
