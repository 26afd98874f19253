"""Bots' files, each kept once under its hash however many runs and submissions have it."""

import json

from sqlite_utils import Database

from arena.entries.code import BotCode


def store_code(db: Database, code: BotCode) -> str:
    """Gives the manifest that `load_code` takes."""
    manifest = code.manifest
    rows = [(digest, code.files[path]) for path, digest in manifest.items()]
    db.conn.executemany("insert or ignore into files (sha256, content) values (?, ?)", rows)
    return json.dumps(manifest, ensure_ascii=False)


def load_code(db: Database, name: str, manifest: str) -> BotCode:
    query = "select key, content from json_each(?) join files on sha256 = value"
    return BotCode(name, dict(db.execute(query, [manifest])))
