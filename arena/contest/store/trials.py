"""Trials that a contest's bots have passed, so that practice rounds need not hold them again."""

from hashlib import sha256

import msgspec
from sqlite_utils import Database

import arena
from arena.entries.code import BotCode
from arena.league.league import League
from arena.league.resource_use import ResourceUse
from arena.running.runner import KnownTrials
from arena.store.database import insert, one


class PassedTrials(KnownTrials):
    def __init__(self, db: Database, league: League) -> None:
        self._db = db
        self._settings = league.rules.settings(), league.limits, league.rank_by

    def _key(self, code: BotCode) -> str:
        return sha256(repr((code.sha256, self._settings, arena.__version__)).encode()).hexdigest()

    def remember(self, code: BotCode, needs: ResourceUse) -> None:
        row = {"key": self._key(code), "resource_use": msgspec.json.encode(needs).decode()}
        insert(self._db, "trials", row, "replace")

    def needs_of(self, code: BotCode) -> ResourceUse | None:
        found = one(self._db, "select resource_use from trials where key = ?", [self._key(code)])
        return msgspec.json.decode(found, type=ResourceUse) if found else None
