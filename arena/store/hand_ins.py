"""Each bot that the organiser has given, and the versions and refusals that those come to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from sqlite_utils import Database

from arena.store.assignments import ASSIGNMENT_NAME, Assignment
from arena.store.database import insert, one, update


class HandIn(NamedTuple):
    """docs/schema.sql describes the fields."""

    change: int
    sender: int | None
    submission: int | None
    sha256: str | None
    received: str
    file: str | None
    late: bool
    attempt: str
    anew: bool
    reason: str | None
    detail: str
    earlier: bool = False
    entrant: int | None = None
    id: int = 0


class Numbered(NamedTuple):
    """A submission, as one of an entrant's versions."""

    entrant: int | None = None
    version: int | None = None
    late: bool = False
    set_aside: bool = False


class Uploaded(NamedTuple):
    submission: int
    version: int
    sha256: str


def add(db: Database, hand_in: HandIn) -> int:
    return insert(db, "hand_ins", hand_in._asdict() | {"id": None})


def by_change(db: Database) -> dict[int, list[HandIn]]:
    found = defaultdict(list)
    for row in db.execute(f"select {', '.join(HandIn._fields)} from hand_ins order by id"):
        found[row[0]].append(HandIn._make(row))
    return found


def first_seen(db: Database) -> dict[int | None, int]:
    """By submission, the change that it first came in, even if that has been replaced."""
    query = "select submission, min(change) from hand_ins where submission is not null group by submission"
    return dict(db.execute(query))


def dropped_and_came_after(db: Database) -> dict[int, int]:
    """By each submission whose first download was replaced by one without it, the download before, or 0."""
    query = """select submission, (select coalesce(max(id), 0) from changes
            where command = 'collect' and assignment = own.assignment and id < own.id)
        from (select submission, min(change) as first from hand_ins group by submission) as seen
        join changes as own on own.id = first
        where replaced_by is not null
            and (submission, replaced_by) not in (select coalesce(submission, 0), change from hand_ins)"""
    return dict(db.execute(query))


def give(db: Database, hand_in: HandIn, entrant: int | None) -> None:
    if entrant != hand_in.entrant:
        update(db, "hand_ins", {"id": hand_in.id}, entrant=entrant)


def uploads(db: Database) -> dict[tuple[str, int], list[Uploaded]]:
    """By assignment and entrant, the versions that entrants sent themselves, oldest first.

    Each is of the entrant that its upload is now. It keeps its number, unless an earlier one has that.
    """
    query = f"""select {ASSIGNMENT_NAME}, coalesce(uploads.entrant, own.entrant), own.id,
            coalesce(first_version, own.version), sha256
        from submissions as own
        left join uploads on uploads.id = (select min(id) from uploads where submission = own.id)
        where own.entrant is not null and not exists (select 1 from hand_ins where submission = own.id)
        order by own.id"""
    found: dict[tuple[str, int], list[Uploaded]] = defaultdict(list)
    for assignment, entrant, submission, version, sha256 in db.execute(query):
        own = found[assignment, entrant]
        own.append(Uploaded(submission, max(version, own[-1].version + 1) if own else version, sha256))
    return found


def number_submissions(db: Database, wanted: Mapping[int, Numbered]) -> list[int]:
    """By submission. Any other is no version. Withdrawals and scores go with each.

    Gives those that changed.
    """
    query = f"select id, {', '.join(Numbered._fields)} from submissions"
    changed = {
        number: wanted.get(number, Numbered())
        for number, *now in db.execute(query).fetchall()
        if tuple(now) != wanted.get(number, Numbered())
    }
    for number in changed:  # first, as no two may have one number even for a moment
        update(db, "submissions", {"id": number}, entrant=None, version=None)
    for number, numbered in changed.items():
        update(db, "submissions", {"id": number}, **numbered._asdict())
    db.execute(
        """update withdrawals set (entrant, version) = (
            select coalesce(entrant, withdrawals.entrant), coalesce(version, 0) from submissions
            where id = submission)
        where submission is not null and sender is null"""
    )
    _move_entries(db)
    _reunite_entries(db)
    return list(changed)


def move_withdrawals(db: Database, receiver: Callable[[Assignment, int], int]) -> list[int]:
    """Those that name a person, to that person's bot. Gives the submissions that may be in or out by that."""
    query = f"""select rowid, {ASSIGNMENT_NAME}, sender, entrant, version, assignment, last_submission
        from withdrawals where sender is not null"""
    last = """select id, version from submissions where entrant = ? and assignment = ? and id <= ?
        order by version desc"""
    touched = []
    for row, name, sender, had, was, assignment, until in db.execute(query).fetchall():
        due = receiver(Assignment(name), sender)
        submission, version = next(iter(db.execute(last, [due, assignment, until]).fetchall()), (None, 0))
        update(db, "withdrawals", {"rowid": row}, entrant=due, version=version, submission=submission)
        if (due, version) != (had, was):
            theirs = "select id from submissions where entrant in (?, ?) and assignment = ?"
            touched += [number for [number] in db.execute(theirs, [had, due, assignment])]
    return touched


def _reunite_entries(db: Database) -> None:
    """One whose version has gone is tied to the same code, if its entrant has that as another version."""
    same_code = """select new.id from submissions as old join submissions as new using (assignment, sha256)
        where old.id = entries.submission and new.entrant = entries.entrant
            and coalesce(new.contest, 0) in (0, (select contest from runs where id = entries.run))
        order by new.id"""
    db.execute(
        f"""update entries set submission = coalesce(({same_code}), submission)
        where submission in (select id from submissions where entrant is null)"""
    )
    db.execute(  # which was erased, and has been handed in again
        """update entries set files = (select files from submissions where id = submission)
        where files is null and submission in (select id from submissions where entrant is not null)"""
    )


def _move_entries(db: Database) -> None:
    """Each follows its submission, unless that would put an entrant in one run twice.

    A play-off's go as its league's do, since a result is made from both.
    """
    owners = """select run, entries.entrant as had, coalesce(submissions.entrant, entries.entrant) as due
        from entries left join submissions on id = submission where entries.entrant is not null
        and run not in (select id from runs where role = 'playoff' and parent in (select id from runs))"""
    its_entries = """select run, bot, entrant from entries join runs on id = run
        where entrant is not null and :run in (id, iif(role = 'playoff', parent, id))"""
    for [run] in db.execute(f"select distinct run from ({owners}) where had != due").fetchall():
        rows = db.execute(f"select had, due from ({owners}) where run = ?", [run]).fetchall()
        claims = Counter(due for _, due in rows)
        moved = {had: due if claims[due] == 1 else had for had, due in rows}
        if len(set(moved.values())) == len(moved):
            for number, bot, had in db.execute(its_entries, {"run": run}).fetchall():
                update(db, "entries", {"run": number, "bot": bot}, entrant=moved.get(had, had))


def set_refusals(db: Database, refused: Iterable[HandIn]) -> None:
    """In place of all but those of a contest's uploads."""
    db.execute("delete from refusals where contest is null")
    db.conn.executemany(
        """insert into refusals (entrant, assignment, submitted, file, late, reason, detail)
        select :entrant, assignment, :received, :file, :late, :reason, :detail
        from changes where id = :change""",
        (hand_in._asdict() for hand_in in refused),
    )


def take_over_version(db: Database, number: int, entrant: int | None, replaces: bool) -> None:
    """From a replaced download with the same code, so that its place, its scores and any withdrawal stay.

    The hand-in's own download has replaced that one, or else brings back what a wrong one replaced.
    """
    query = """select old.id from hand_ins as own join submissions as new on new.id = own.submission
        join submissions as old using (assignment, sha256)
        join hand_ins as earlier on earlier.submission = old.id
        join changes as replaced on replaced.id = earlier.change
        join changes as replacing on replacing.id = replaced.replaced_by
        where own.id = :id and earlier.entrant = :entrant and (:replaces or
            (replacing.assignment = old.assignment and old.entrant is null and earlier.attempt = own.attempt))
        order by old.version desc, old.id"""
    own = one(db, "select submission from hand_ins where id = ?", [number])
    if earlier := one(db, query, {"id": number, "entrant": entrant, "replaces": replaces}):
        update(db, "hand_ins", {"id": number}, submission=earlier)
        db.execute("delete from submissions where id = ?", [own])
