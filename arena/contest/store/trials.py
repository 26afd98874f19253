"""Trials that a contest's bots have passed, so that practice rounds need not hold them again."""

from hashlib import sha256

import msgspec
from sqlite_utils import Database

import arena
from arena.entries.code import BotCode
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.store.database import insert, one


def _key(code: BotCode, league: League) -> str:
    settings = league.rules.settings(), league.limits, league.rank_by
    return sha256(repr((code.sha256, settings, arena.__version__)).encode()).hexdigest()


def remember(db: Database, code: BotCode, league: League, needs: ResourceUse) -> None:
    insert(
        db,
        "trials",
        {"key": _key(code, league), "resource_use": msgspec.json.encode(needs).decode()},
        "replace",
    )


def passed(db: Database, code: BotCode, league: League) -> ResourceUse | None:
    found = one(db, "select resource_use from trials where key = ?", [_key(code, league)])
    return msgspec.json.decode(found, type=ResourceUse) if found else None
