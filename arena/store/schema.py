"""The database's tables. A released migration is never edited: a change of format is a new one below."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = 0x506F6B44  # "PokD"

migrations = Migrations("arena")


@migrations()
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
