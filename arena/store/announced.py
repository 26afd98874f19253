"""A result that has been announced changes only when the organiser has confirmed that it should."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlite_utils import Database

from arena.errors import MustConfirm
from arena.store.database import transaction
from arena.store.entries import entries
from arena.store.result import Result, ResultState, result_of
from arena.store.runs import Run, find_run

MOST_NAMED = 3
Places = dict[int, int | None]  # by a bot's number in the league, as its name may change


def announced_places(db: Database) -> dict[int, Places]:
    """By run: each contest's final that has ended, and each sealed league that has been published."""
    query = "select id from runs where role = 'final' or seal in (select id from seals where opened)"
    results = (result_of(db, find_run(db, number)) for [number] in db.execute(query).fetchall())
    return {result.run: _places(db, result) for result in results if result.state is ResultState.DECIDED}


def _places(db: Database, result: Result) -> Places:
    numbers = {entry.name: entry.bot for entry in entries(db, find_run(db, result.run))}
    return {numbers[row.bot]: row.rank for row in result.placed}


def ask_if_announced(db: Database, run: Run) -> None:
    """Before a play-off, whose result cannot be known until it has replaced the last."""
    if run.id in announced_places(db):
        raise MustConfirm(f"The result of run {run.id} has been published. Replace it by a new play-off?")


@contextmanager
def guarding_results(db: Database, confirmed: bool, question: str = "") -> Iterator[None]:
    """A transaction that is taken back, with a question, if it changes any of those places or their names.

    A `question` that is given is asked in any case.
    """
    with transaction(db):
        before = {} if confirmed else announced_places(db)
        titles = {run: f"run {run} ({find_run(db, run).league.name})" for run in before}
        names = {run: _names(db, run) for run in before}
        yield
        after = announced_places(db) if before else {}
        changes = []
        for run, was in before.items():
            if run not in after:
                changes.append(f"This deletes the result of {titles[run]}.")
            elif words := _differences(was, after[run], names[run], _names(db, run)):
                changes.append(f"This changes the result of {titles[run]}: {words}.")
        if changes or (question and not confirmed):
            raise MustConfirm(" ".join([question, *changes] if question else [*changes, "Go on?"]))


def _names(db: Database, run: int) -> list[str]:
    return [entry.name for entry in entries(db, find_run(db, run))]


def _differences(was: Places, now: Places, old_names: list[str], names: list[str]) -> str:
    moved = [bot for bot in {**was, **now} if was.get(bot) != now.get(bot)]
    moved.sort(key=lambda bot: (now.get(bot) or was.get(bot), bot in now))
    words = [
        f"{names[bot]} gets place {now[bot]}" if bot in now else f"{names[bot]} loses place {was[bot]}"
        for bot in moved
    ]
    words += [f"{old_names[bot]} is shown as {names[bot]}" for bot in now if old_names[bot] != names[bot]]
    if others := len(words[MOST_NAMED:]):
        return f"{', '.join(words[:MOST_NAMED])}, and {others} more"
    return ", ".join(words)
