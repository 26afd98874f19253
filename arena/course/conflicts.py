"""Stops a download, or a sheet for marks, that looks like another assignment's."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from arena.course.people import Person
from arena.course.site_assignments import SiteAssignments, Worksheets, by_number, shared
from arena.course.store import records
from arena.course.term import Term
from arena.errors import InputError
from arena.store.changes import Change

ONE_FOR_EACH = ("moodle:", "folder:")  # a person has one such number in each of a site's assignments
ONE_FOR_EACH_ATTEMPT = ("file:", "attempt:")


class Conflict(NamedTuple):
    words: str
    downloads: list[Change]  # that it would replace


def elsewhere(before: SiteAssignments, after: SiteAssignments, new: Change) -> Conflict | None:
    """If it is known to be another assignment's."""
    numbers = after.numbers_in(new)
    same = [
        other
        for other in before.downloads
        if shared(numbers, before.numbers_in(other))
        or (new.fingerprint and other.fingerprint == new.fingerprint)
    ]
    same += _with_its_code_at_upgrade(after, new)
    owners = {other.assignment or "" for other in same}
    owners |= {name for name, known in before.numbers_by_assignment().items() if shared(numbers, known)}
    if not owners or new.assignment in owners:
        return None
    return Conflict(f"it is a download of {' and '.join(sorted(owners))}, and not of {new.assignment}", same)


def _with_its_code_at_upgrade(sites: SiteAssignments, new: Change) -> list[Change]:
    """Before format 4 a download had neither numbers nor a fingerprint, and each hand-in is now a change."""

    def code_in(*changes: Change) -> set[str | None]:
        hand_ins = (each for change in changes for each in sites.records.hand_ins[change.id])
        return {each.sha256 for each in hand_ins if each.submission}

    by_assignment = defaultdict(list)
    for old in (each for each in sites.downloads if not each.made):
        by_assignment[old.assignment].append(old)
    code = code_in(new)
    fitting = (its for its in by_assignment.values() if len(code) > 1 and code <= code_in(*its))
    return [old for its in fitting for old in its if code_in(old) & code]


def unlike_the_others(before: SiteAssignments, term: Term, new: Change) -> Conflict | None:
    """If it and what the assignment has already cannot both be its own."""
    sites = term.sites
    earlier = [other for other in before.downloads if other.assignment == new.assignment]
    # A worksheet that was only said to be its own may be a part of the same slip.
    worksheets = list(filter(None, map(before.worksheets_of, earlier))) or [
        each for each in before.worksheets if new.assignment in each.assignments
    ]
    known = [*map(before.numbers_in, earlier), *(each.rows for each in worksheets)]
    is_a_repeat = new.fingerprint and any(other.fingerprint == new.fingerprint for other in earlier)
    if is_a_repeat or any(shared(sites.numbers_in(new), numbers) for numbers in known):
        return _outdone_by_a_stray(term, new, earlier)
    others = [*earlier, *(sheet for each in worksheets for sheet in each.sheets)]
    own_worksheets = sites.worksheets_of(new)
    is_another_worksheet = own_worksheets and any(
        each.sheets[0] != own_worksheets.sheets[0] for each in worksheets
    )
    has_own_numbers = is_another_worksheet or _renumbers(term, new, own_worksheets, others)
    if not (has_own_numbers or _goes_back(term, new, earlier)):
        return None
    files = ", ".join(dict.fromkeys(filter(None, (other.file for other in others)))) or "what it has"
    why = (
        "seems to be of another assignment on the site than" if has_own_numbers else "has older attempts than"
    )
    return Conflict(f"it {why} {files}, which {new.assignment} has already", earlier)


def against_its_worksheet(term: Term, new: Change) -> Conflict | None:
    """Moodle's download of groups has no numbers of its own, but the worksheet says who has handed in."""
    rows = term.grouping.rows_for(new).values()
    labels = {term.identities.group_of.get(mention.id) for mention in term.records.mentions[new.id]}
    absent = {row.group for row in rows if row.handed_in is False} - {
        row.group for row in rows if row.handed_in
    }
    if unexpected := sorted(filter(None, labels & absent)):
        return Conflict(f"it has work of {unexpected[0]}, whose rows in the worksheet say No submission", [])
    return None


def _renumbers(term: Term, new: Change, worksheets: Worksheets | None, others: list[Change]) -> bool:
    """Whether people have other numbers in it. One may have sent a new file, but hardly everyone."""

    def numbered(changes: list[Change], kinds: tuple[str, ...]) -> set[int]:
        return {
            term.identities.person_of[mention.id]
            for change in changes
            for mention in term.records.mentions[change.id]
            if mention.id in term.identities.person_of
            and any(number.startswith(kinds) for number in mention.said.site_numbers)
        }

    def in_both(kinds: tuple[str, ...]) -> int:
        """Whoever is anonymous may be anyone."""
        own = numbered([new, *(worksheets.sheets if worksheets else ())], kinds)
        theirs = numbered(
            [other for other in others if not (worksheets and other in worksheets.sheets)], kinds
        )
        if any(term.identities.people[person].masked for person in own | theirs):
            return min(len(own), len(theirs))
        return len(own & theirs)

    return in_both(ONE_FOR_EACH) > 0 or in_both(ONE_FOR_EACH_ATTEMPT) > 1


def _attempts(term: Term, change: Change) -> dict[int, str]:
    """By person."""
    by_hand_in = {hand_in.id: hand_in.attempt for hand_in in term.records.hand_ins[change.id]}
    mentions = term.records.mentions[change.id]
    return {each.first: by_hand_in[each.hand_in or 0] for each in mentions if each.first}


def _goes_back(term: Term, new: Change, earlier: list[Change]) -> bool:
    now = _attempts(term, new)
    before = (pair for other in earlier if other.site == new.site for pair in _attempts(term, other).items())
    return any("" < now.get(person, "") < attempt for person, attempt in before)


def _outdone_by_a_stray(term: Term, new: Change, earlier: list[Change]) -> Conflict | None:
    """Work that is seen for the first time would lose to a download that has nothing in common with this."""
    earlier = [other for other in earlier if other.site == new.site]
    seen = {pair for other in earlier for pair in _attempts(term, other).items()}
    unseen = dict(_attempts(term, new).items() - seen)
    for other in earlier:
        is_newer = any("" < unseen.get(person, "") < its for person, its in _attempts(term, other).items())
        if is_newer and not shared(term.sites.numbers_in(new), term.sites.numbers_in(other)):
            return Conflict(
                f"it has older attempts than {other.file}, which {new.assignment} has already", [other]
            )
    return None


def require_own_worksheet(db: Database, path: Path, rows: list[Person], assignment: str) -> None:
    numbers = by_number(rows)
    known = SiteAssignments(records.load(db)).numbers_by_assignment()
    owners = [name for name, its in known.items() if shared(numbers, its)]
    if not (assignment and numbers) or assignment in owners:
        return
    if owners:
        raise InputError(
            f"{path} is the worksheet of {owners[0]}, by Moodle's numbers; these marks are for {assignment}"
        )
    if any(number.startswith("moodle:") for number in known[assignment]):
        raise InputError(
            f"{path} has none of Moodle's numbers for {assignment}, "
            f"so it is the worksheet of another assignment. Check the sheet and the league. "
            f"If these marks do belong in it, first give it to `arena roster` with --league"
        )
