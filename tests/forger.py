"""Changes a published file, and then repairs all that a forger could: its standings, counts and checksums."""

import hashlib
import json
import zipfile
from copy import deepcopy
from unittest.mock import patch

from classes import zipped

from arena.league.signing import sign
from arena.report.verification import as_text
from arena.running.proof import verify
from arena.running.proof.record import DoesNotFollow, signed_text
from arena.scoring.standings import as_records
from arena.store.snapshot import marked_standings

MOVES = ("matches.jsonl", "playoff.jsonl")


class Forgery:
    """With the organiser's `key`, it is signed again too."""

    def __init__(self, path, key=None):
        with zipfile.ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.record = json.loads(self.files.pop("results.json"))
        self.moves = [
            list(map(json.loads, self.files.pop(name).splitlines())) for name in MOVES if name in self.files
        ]
        self.key = key

    def write(self, path):
        files = dict(self.files)
        for name, matches in zip(MOVES, self.moves):
            files[name] = "".join(
                f"{json.dumps(match, separators=(',', ':'))}\n" for match in matches
            ).encode()
        record = self.record | {
            "files": {name: hashlib.sha256(its).hexdigest() for name, its in files.items()}
        }
        if self.key:
            record["signature"] = sign(self.key, signed_text(json.dumps(record).encode()))
        path.write_bytes(zipped(files | {"results.json": json.dumps(record)}))
        return path

    def judged(self, path, seal):
        """Its standings are worked out again, and then `verify` gives what it prints and each place's hash.

        If it is refused, there is the reason and None.
        """

        def repair(db, rerun, result, record):
            published = self.record["runs"][record.runs.index(rerun.published)]
            published["standings"] = as_records(marked_standings(db, rerun.run, result))

        try:
            with patch.object(verify, "_check_standings", repair), patch.object(verify, "check_signature"):
                checked(self.write(path), seal)
            return checked(self.write(path), seal)
        except DoesNotFollow as refusal:
            return str(refusal), None


def checked(path, seal):
    with verify.verified(path, seal, None, lambda *_: None) as found:
        hashes = {bot.name: bot.sha256 for bot in found.record.runs[0].bots}
        return as_text(found, seal), [(row.rank, hashes[row.bot]) for row in found.result.placed]


WORDS = [
    ["league", "final", "practice", "playoff", "remark"],
    ["ok", "disqualified", "not entered"],
    [None, "time", "faults"],
    [None, "withdrawn", "host's bot", "unranked"],
    ["wins", "chips"],
    ["classic", "thai"],
    ["push", "difference"],
]


def other_values(value):
    """For one field."""
    known = [other for words in WORDS if value in words for other in words if other != value]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        return [value + 1, value - 1]
    if isinstance(value, list):
        return [value[1:], value[:-1], value[::-1], value + value[-1:]] if value else [[[0, 1]], ["0" * 64]]
    if isinstance(value, dict):
        return [None]
    if value is None:
        return [*dict.fromkeys(known), 1]
    return known or [("1" if value.startswith("0") else "0") + value[1:], None]


def every_change(value, path=()):
    """Each field's path, with each other value for it. Standings and checksums are left out."""
    if path:
        yield from ((path, other) for other in other_values(value) if other != value)
    inside = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, inner in inside:
        if key not in ("standings", "files"):
            yield from every_change(inner, (*path, key))


def changed(forgery, path, value):
    """A path starts at "record" or at "moves"."""
    copy = object.__new__(Forgery)
    vars(copy).update(vars(forgery), record=deepcopy(forgery.record), moves=list(map(list, forgery.moves)))
    if path[0] == "moves" and len(path) > 3:
        copy.moves[path[1]][path[2]] = deepcopy(copy.moves[path[1]][path[2]])
    within = vars(copy)
    for key in path[:-1]:
        within = within[key]
    within[path[-1]] = value
    return copy
