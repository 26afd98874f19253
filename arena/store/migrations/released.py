"""Formats 1 and 2. A released migration is never edited."""

from sqlite_utils import Database

APPLICATION_ID = 0x506F6B44  # "PokD"


def format_1(db: Database) -> None:
    db.execute(f"pragma application_id = {APPLICATION_ID}")
    db.table("files").create({"sha256": str, "content": bytes}, pk="sha256")
    db.table("submissions").create(
        {"name": str, "version": int, "sha256": str, "files": str, "submitted": str, "withdrawn": str},
        pk=("name", "version"),
    )
    db.table("runs").create(
        {"id": int, "league": str, "status": str, "started": str, "matches": int, "planned_matches": int}
        | {"decisions": int, "seconds": float, "seed": str, "trusted": bool, "settings": str}
        | {"failure": str, "arena_version": str, "runner_pid": int, "runner_started": float},
        pk="id",
    )

    def of_run(name: str, key: tuple[str, ...], /, **columns: type) -> None:
        db.table(name).create({"run": int, **columns}, pk=("run", *key), foreign_keys=[("run", "runs", "id")])

    of_run(
        "entries", ("bot",), bot=int, name=str, house=bool, sha256=str, files=str, reason=str, decisions=int
    )
    of_run("batches", ("block", "rotation"), block=int, rotation=int)
    of_run("habits", ("bot", "habit", "key"), bot=int, habit=str, key=int, total=int)
    of_run("highlights", ("kind",), kind=str, match=int, seat=int, chips=int)
    of_run("faults", ("bot", "cause"), bot=int, cause=str, count=int)

    example = dict.fromkeys(("cause", "summary", "detail", "output", "decision", "view", "trial"), str)
    of_run("fault_examples", ("bot", "cause", "detail"), bot=int, match=int, **example)

    arrays = dict.fromkeys(("bots", "chips", "wins"), bytes)
    of_run("blocks", ("block",), block=int, seats=int, first_deal=int, rotations=int, **arrays)

    figures = {f"{name}{end}": float for name in ("win_share", "chips") for end in ("", "_low", "_high")}
    standing = {"rank": int, "rank_low": int, "rank_high": int, "bot": str, "status": str, "matches": int}
    standing_end = {"faults": int, "reason": str, "sha256": str}
    of_run("standings", ("bot",), league=str, **standing, **figures, **standing_end)
    of_run(
        "standings_by_seats", ("seats", "bot"), league=str, seats=int, **standing, **figures, **standing_end
    )

    # By far the largest table, so it is stored in the order of its key and needs no index.
    db.execute("""
        create table matches (
            run integer references runs(id), match integer, deal integer, bots text, scores text, moves blob,
            primary key (run, match)
        ) without rowid""")


# Format 2 only adds: these columns to small tables, and new tables.
NEW_COLUMNS = {
    "runs": ["format integer default 1", "remark_of integer", "round text", "pruned integer default 0"],
    "entries": [
        "retired text",
        "footprint text",
        "processes integer default 0",
        "seconds real default 0",
        "team text",
        "played_in integer",
    ],
    "submissions": ["file text", "late integer default 0"],
    "standings": ["raw_win_share real", "raw_chips real"],
    "standings_by_seats": ["raw_win_share real", "raw_chips real"],
}
OF_RUN = "run integer references runs(id)"
NEW_TABLES = {
    "stages": f"{OF_RUN}, stage integer, plan text, primary key (run, stage)",
    "luck": f"{OF_RUN}, block integer, luck blob, primary key (run, block)",
    "gifts": f"{OF_RUN}, sums blob, primary key (run)",
    "apart": f"""{OF_RUN}, giver integer, taker integer, role text, hands integer,
        given real, usual real, z real, primary key (run, giver, taker)""",
    "forgotten": "run integer primary key",
    "people": "bot text primary key, id text, name text, team text",
    "person_keys": "key text primary key, bot text",
    "refusals": """name text primary key, submitted text, file text, late integer,
        reason text, detail text""",
    "tokens": "name text primary key, hash text unique, issued text, joined integer",
    "uploads": """id integer primary key, name text, received text, file text, size integer, status text,
        reason text, detail text, version integer, content blob""",
    "contest": "key text primary key, value text",
}


def format_2(db: Database) -> None:
    for table, columns in NEW_COLUMNS.items():
        for column in columns:
            db.execute(f"alter table {table} add column {column}")
    for table, definition in NEW_TABLES.items():
        db.execute(f"create table {table} ({definition})")
    for table, column in (("uploads", "name"), ("uploads", "status"), ("standings", "bot")):
        db.execute(f"create index {table}_by_{column} on {table} ({column})")
    for table in ("standings", "standings_by_seats"):
        db.execute(f"update {table} set raw_win_share = win_share, raw_chips = chips")
