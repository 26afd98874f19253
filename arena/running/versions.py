"""Works out every entrant's versions from the hand-ins that stand, so that a slip can be taken back."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from math import inf
from typing import NamedTuple

from sqlite_utils import Database

from arena.running.contests import contests_of
from arena.running.roster import Receiver, roster_of
from arena.store import changes, hand_ins, submissions
from arena.store.changes import Change, Command
from arena.store.hand_ins import HandIn, Numbered, Uploaded

DIFFERENT_BOTS = (
    "members of the group handed in different bots; if the groups are right, `arena submit` the one that "
    "counts, or collect with --no-groups if this was not group work"
)
Contents = tuple[str | None, str]  # by which a hand-in is known when it is collected again


class Outcome(NamedTuple):
    """What a hand-in came to."""

    hand_in: HandIn  # the one that counts for its entrant, with any reason for refusing it
    is_new: bool = False
    submission: int | None = None  # the version that it made, or that it was no change from


class History:
    """One entrant's versions in one assignment, built up a hand-in at a time."""

    def __init__(self, uploads: list[Uploaded], taken_out: set[int], came_after: dict[int, int]) -> None:
        self._taken_out = taken_out
        self._came_after = came_after  # by submission, the download before the replaced one that first had it
        self._uploads = uploads
        self._versions: list[HandIn] = []
        self._collected: HandIn | None = None  # the version that the last download had
        self._seen: dict[str | None, int | None] = {}  # by hash, the version that a download's code was
        self._from_downloads: set[int] = set()
        self._set_aside: set[int] = set()  # those of them that came after the one that the last download had
        self._fixes: dict[Contents, int] = {}  # by a download's hand-in, the version submitted in its place
        self._boxes: dict[str, Contents] = {}  # by drop box, in the order that they last changed
        self._attempt = ""
        self._late: dict[int | None, bool] = {}
        self._last_download = 0  # the change that collected it
        self._seen_on_time: dict[int, Contents] = {}  # by submission, what a sheet of its day called on time
        self._stays_on_time: set[int] = set()  # those of them that another attempt has followed
        self.refused: HandIn | None = None

    def add(self, hand_in: HandIn, collected: bool, whose: Receiver) -> Outcome:
        is_older_attempt = hand_in.attempt and hand_in.attempt < self._attempt
        if collected and self._collected and is_older_attempt:
            return Outcome(hand_in, submission=self._collected.submission)
        if collected and self._is_from_an_earlier_box(hand_in, whose.drop_box):
            return Outcome(hand_in, submission=self._seen.get(hand_in.sha256))
        same = None if hand_in.anew or hand_in.reason else self._same_as(hand_in, collected)
        if collected:
            self._note_lateness(hand_in, same or hand_in.submission, whose)
        if hand_in.reason:
            self._refuse(hand_in, collected)
            return Outcome(hand_in)
        if hand_in.submission not in self._taken_out:
            if self.refused and not collected:
                self._fixes[_contents(self.refused)] = hand_in.submission or 0
            self.refused = None
        if same is None:
            insort(self._versions, hand_in, key=lambda version: version.submission or 0)
        submission = same or hand_in.submission
        if collected:
            self._collected = hand_in._replace(submission=submission)
            self._attempt = hand_in.attempt
            self._note_download(hand_in, same)
            self._late[submission] = hand_in.late  # an extension may have been given
        elif same is None:  # a download's code is no less late for being submitted again
            self._late[submission] = hand_in.late or self._late.get(self._seen.get(hand_in.sha256), False)
        return Outcome(hand_in, same is None, submission)

    def _note_lateness(self, hand_in: HandIn, submission: int | None, whose: Receiver) -> None:
        """A sheet gives only the latest attempt's time. An earlier one is as its own day's sheet said."""
        own = _contents(hand_in)
        self._stays_on_time |= {earlier for earlier, seen in self._seen_on_time.items() if seen != own}
        if submission and not hand_in.reason:
            if whose.on_time_in > self._last_download:
                self._seen_on_time[submission] = own
            was_followed = self._collected and _contents(self._collected) != own
            if was_followed and whose.on_time_in > self._came_after.get(submission, inf):
                self._stays_on_time.add(submission)
        self._last_download = hand_in.change

    def _is_from_an_earlier_box(self, hand_in: HandIn, box: str) -> bool:
        """And has not changed there. Then work from a second drop box stays in play."""
        if self._boxes.get(box) == _contents(hand_in) and box != list(self._boxes)[-1]:
            return True
        self._boxes.pop(box, None)
        self._boxes[box] = _contents(hand_in)
        return False

    def stand_before(self, hand_in: HandIn, change: int) -> None:
        """It takes the place of a download from then, so whatever was submitted since stays in play."""
        submitted = (each for each in self._versions if each.submission not in self._taken_out)
        for fix in (each for each in submitted if each.change > change):
            self._fixes[_contents(hand_in)] = fix.submission or 0

    def _refuse(self, hand_in: HandIn, collected: bool) -> None:
        """A download that is collected again does not undo the fix that was submitted since."""
        if collected and (fix := self._fixes.get(_contents(hand_in))):
            self.refused = None
            self._go_back_to(fix)
        else:
            self.refused = hand_in

    def _go_back_to(self, submission: int) -> None:
        self._set_aside = {later for later in self._from_downloads if later > submission}

    def _note_download(self, hand_in: HandIn, same: int | None) -> None:
        """One with earlier code goes back to that version, so that a fix or a withdrawal still stands."""
        current = same or hand_in.submission or 0
        self._seen[hand_in.sha256] = current
        if same is None:
            self._from_downloads.add(current)
        self._go_back_to(self._fixes.get(_contents(hand_in), current))

    def doubt(self, hand_in: HandIn) -> None:
        """It may be theirs or a namesake's, so they are not said to have handed in nothing."""
        self.refused = hand_in

    def _same_as(self, hand_in: HandIn, collected: bool) -> int | None:
        """A download that is collected again does not undo what was submitted or uploaded since."""
        earlier: list[HandIn | Uploaded | None] = [*self._versions[-1:], self._collected]
        if not collected:
            earlier = [*reversed(self._versions), *self._uploads]
        same = next((each.submission for each in earlier if each and each.sha256 == hand_in.sha256), None)
        # Where the site does not number attempts, the download may be an old one.
        return same or (self._seen.get(hand_in.sha256) if collected and not hand_in.attempt else None)

    def numbered(self) -> Iterator[tuple[int, Numbered]]:
        """By submission. Uploads keep the numbers that their authors have seen."""
        taken = {upload.version for upload in self._uploads}
        version = 0
        for hand_in in self._versions:
            assert hand_in.submission
            before = [upload.version for upload in self._uploads if upload.submission < hand_in.submission]
            version = next(number for number in count(max([version, *before]) + 1) if number not in taken)
            late = self._late[hand_in.submission] and hand_in.submission not in self._stays_on_time
            yield (
                hand_in.submission,
                Numbered(hand_in.entrant, version, late, hand_in.submission in self._set_aside),
            )


def _contents(hand_in: HandIn) -> Contents:
    """One that could not be read has no hash."""
    return hand_in.sha256 or hand_in.reason, hand_in.attempt


def settle(db: Database) -> dict[int, Outcome]:
    """Gives the outcomes by hand-in."""
    receivers = roster_of(db).settle()
    uploads = hand_ins.uploads(db)
    given = hand_ins.by_change(db)
    taken_out = submissions.taken_out(db)
    in_place_of = changes.in_place_of(db)
    first_seen = hand_ins.first_seen(db)
    came_after = hand_ins.dropped_and_came_after(db)
    histories: dict[tuple[str, int], History] = {}

    def history_of(change: Change, entrant: int) -> History:
        key = change.assignment or "", entrant
        return histories.setdefault(key, History(uploads[key], taken_out, came_after))

    outcomes = {}
    for change in changes.standing(db):
        by_entrant = defaultdict(list)
        for hand_in in given[change.id]:
            receiver = receivers.setdefault(hand_in.id, Receiver(hand_in.sender))
            hand_ins.give(db, hand_in, receiver.entrant)
            hand_in = hand_in._replace(entrant=receiver.entrant, late=bool(receiver.late or hand_in.late))
            if receiver.entrant:
                by_entrant[not hand_in.earlier, receiver.entrant].append(hand_in)
                continue
            outcomes[hand_in.id] = Outcome(hand_in._replace(reason=receiver.problem))
            for entrant in receiver.may_be:
                history_of(change, entrant).doubt(
                    hand_in._replace(entrant=entrant, reason=receiver.problem, file=None, detail="")
                )
        for (_, entrant), own in sorted(by_entrant.items()):
            collected = change.command is Command.COLLECT
            history = history_of(change, entrant)
            counted = _one_for_the_group(own)
            if replaced := in_place_of.get(first_seen.get(counted.submission, change.id)):
                history.stand_before(counted, replaced)
            # A member who has been erased has no row on the site.
            whose = min((receivers[each.id] for each in own), key=lambda receiver: not receiver.drop_box)
            outcome = history.add(counted, collected, whose)
            outcomes |= {hand_in.id: outcome for hand_in in own}
    numbered = dict(pair for each in histories.values() for pair in each.numbered())
    for (_, entrant), sent in uploads.items():
        numbered |= {upload.submission: Numbered(entrant, upload.version) for upload in sent}
    changed = hand_ins.number_submissions(db, numbered)
    changed += hand_ins.move_withdrawals(db, roster_of(db).receiver)
    contests_of(db).note_versions(changed)
    hand_ins.set_refusals(db, (history.refused for history in histories.values() if history.refused))
    return outcomes


def _one_for_the_group(own: list[HandIn]) -> HandIn:
    """Its members may each have handed in the same bot, or some of them only a report."""
    latest = max(hand_in.attempt for hand_in in own)
    own = [hand_in._replace(attempt=latest) for hand_in in own]
    bots = [hand_in for hand_in in own if hand_in.sha256]
    if len({hand_in.sha256 for hand_in in bots}) > 1:
        return own[0]._replace(reason=DIFFERENT_BOTS, detail="", file=None)
    first = min(bots or own, key=lambda hand_in: hand_in.submission is None)
    return first._replace(late=all(hand_in.late for hand_in in bots or own))
