"""The roster. A person's alias is the name of their bot everywhere else."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlite_utils import Database

from arena.course.people import Person
from arena.store.database import insert

ALIASED = {
    **dict.fromkeys(("people", "person_keys", "standings", "standings_by_seats"), "bot"),
    **dict.fromkeys(("submissions", "refusals", "entries", "tokens", "uploads"), "name"),
}


def people(db: Database) -> list[Person]:
    """In the order that they were added."""
    keys = defaultdict(list)
    for key, bot in db.execute("select key, bot from person_keys"):
        keys[bot].append(key)
    rows = db.execute("select name, id, bot, team from people order by rowid")
    return [Person(name, number, bot, team, tuple(keys[bot])) for name, number, bot, team in rows]


def save(db: Database, person: Person) -> None:
    db.execute(
        """insert into people (bot, id, name, team) values (:bot, :id, :name, :team)
        on conflict (bot) do update set id = excluded.id, name = excluded.name, team = excluded.team""",
        person._asdict(),
    )
    insert(db, "person_keys", ({"key": key, "bot": person.bot} for key in person.keys), "replace")


def forget_keys(db: Database, keys: Iterable[str]) -> None:
    db.conn.executemany("delete from person_keys where key = ?", ([key] for key in keys))


def remove(db: Database, bot: str) -> None:
    for table in ("people", "person_keys"):
        db.execute(f"delete from {table} where bot = ?", [bot])


def bot_names(db: Database) -> set[str]:
    """Every name that is or was a bot's."""
    return {
        name
        for table, column in ALIASED.items()
        for [name] in db.execute(f"select distinct {column} from {table}")
    }


def rename(db: Database, old: str, new: str) -> None:
    for table, column in ALIASED.items():
        db.execute(f"update {table} set {column} = ? where {column} = ?", [new, old])


def real_names(db: Database) -> dict[str, str]:
    """By alias. Namesakes are told apart."""
    everyone = people(db)
    namesakes = Counter(person.name for person in everyone)
    return {
        each.bot or "": f"{each.name} ({each.id or each.bot})" if namesakes[each.name] > 1 else each.name
        for each in everyone
    }
