"""An erased person's name and number, where they stand in work that is others' too."""

import json
import re
from collections.abc import Collection, Sequence

from sqlite_utils import Database

from arena.course.store.erasing import WRONGLY_SUBMITTED, erase_submission
from arena.store.database import update

ERASED = "erased"
SHORTEST_PART = 3
# By table, the columns that may quote a file's name or its code.
QUOTING = {
    "uploads": ("file", "reason", "detail", "printed"),
    "hand_ins": ("file", "reason", "detail"),
    "refusals": ("file", "reason", "detail"),
    "submissions": ("file",),
    "fault_examples": ("summary", "detail", "output"),
    "changes": ("file",),
}


def pattern_of(words: Sequence[str]) -> str:
    """In a file's name, Zed Quux may be zed_quux or QuuxZed."""
    parts = [list(map(re.escape, word.replace(",", " ").split())) for word in words]
    spellings = {"[ _.,-]*".join(order) for each in parts for order in (each, each[::-1]) if each}
    return f"(?i)(?<![a-z0-9])(?:{'|'.join(sorted(spellings))})(?![a-z0-9])"


def _part_pattern(words: Sequence[str]) -> str:
    """Any one word of a name, even within another. It is for files' names, which no mark rests on."""
    parts = {part for word in words for part in re.split(r"[\s,@]+", word) if len(part) >= SHORTEST_PART}
    return "|".join([pattern_of(words), *map(re.escape, sorted(parts, key=len, reverse=True))])


def remove(db: Database, words: Sequence[str], groups: Collection[int]) -> None:
    """From the groups' work: all but the code that is in play, or that has been marked."""
    if not words:
        return
    pattern = pattern_of(words)
    key = {"groups": json.dumps(list(groups))}
    theirs = "entrant in (select value from json_each(:groups))"
    # An upload as it was sent may be a zip, which cannot be searched. Its verdict stays.
    for number, file, content in db.execute(
        f"select id, file, content from uploads where {theirs} and status != 'waiting'", key
    ).fetchall():
        if content and (
            content.startswith(b"PK") or re.search(pattern, f"{file} {content.decode(errors='replace')}")
        ):
            update(db, "uploads", {"id": number}, content=None)
    replaced_upload = f"""{theirs} and contest is not null
        and exists (select 1 from submissions where entrant = own.entrant and assignment = own.assignment
            and contest = own.contest and id > own.id and taken_out is null
            and id not in (select submission from setbacks))"""
    unneeded = f"""select id, files from submissions as own where {replaced_upload}
        and not exists (select 1 from entries join runs on runs.id = run
            where submission = own.id and (role != 'practice' or runs.status != 'finished'))"""
    named = _files_with(db, pattern)
    for number, files in db.execute(unneeded, key).fetchall():
        if _mentions(files, pattern, named):
            update(db, "entries", {"submission": number}, files=None)
            db.execute("delete from submissions where id = ?", [number])
    taken_out = f"select id, files, coalesce(file, '') from submissions where {WRONGLY_SUBMITTED}"
    for number, files, file in db.execute(taken_out).fetchall():
        if _mentions(files, pattern, named) or re.search(pattern, file):
            erase_submission(db, number)
    misnamed = """select mentions.id, json_extract(said, '$.name'), name
        from mentions join people on people.id = person where hand_in is null"""
    for mention, was, name in db.execute(misnamed).fetchall():  # by a sheet that has been corrected
        if was != name and re.search(pattern, was):
            db.execute("update mentions set said = json_set(said, '$.name', ?) where id = ?", [name, mention])
    for row, was in db.execute("select rowid, was from renames").fetchall():
        if re.search(pattern, was):
            db.execute("update renames set was = ? where rowid = ?", [f"{ERASED}-{row}", row])
    for table, columns in QUOTING.items():
        within = {
            "changes": "1",
            "fault_examples": f"(run, bot) in (select run, bot from entries where {theirs})",
        }
        if table == "submissions":
            within[table] = f"{theirs} or entrant is null"
        for column in columns:
            sought = _part_pattern(words) if column == "file" and table != "changes" else pattern
            _blot_out(db, table, column, within.get(table, theirs), key, sought)
            if column == "file":  # it may have been submitted as someone else's
                _blot_out(db, table, column, "1", key, pattern)


def _blot_out(db: Database, table: str, column: str, rows: str, key: dict[str, str], sought: str) -> None:
    query = f"select rowid, {column} from {table} where {column} is not null and ({rows})"
    for row, text in db.execute(query, key).fetchall():
        if re.search(sought, text):
            change = f"update or replace {table} set {column} = ? where rowid = ?"
            db.execute(change, [re.sub(sought, ERASED, text), row])


def _files_with(db: Database, pattern: str) -> set[str]:
    search = re.compile(pattern).search
    return {
        digest
        for digest, content in db.execute("select * from files")
        if search(content.decode(errors="replace"))
    }


def _mentions(manifest: str, pattern: str, named_files: set[str]) -> bool:
    return any(
        re.search(pattern, path) or digest in named_files for path, digest in json.loads(manifest).items()
    )


def bots_mentioning(db: Database, words: Sequence[str]) -> list[str]:
    """In their code, their files' names, or their own or their group's name."""
    if not words:
        return []
    pattern = pattern_of(words)
    named = _files_with(db, pattern)
    work = """select coalesce(entrants.name, work.name, 'a hand-in that is nobody''s'), files from (
            select entrant, name, files from entries where files is not null
            union select coalesce(submissions.entrant, hand_ins.entrant), null, files
            from submissions left join hand_ins on submission = submissions.id
        ) as work left join entrants on entrants.id = entrant"""
    found = {name for name, files in db.execute(work) if _mentions(files, pattern, named)}
    labels = db.execute("select name, name || ' ' || coalesce(group_name, '') from entrants")
    return sorted(found | {name for name, label in labels if re.search(pattern, label)})
