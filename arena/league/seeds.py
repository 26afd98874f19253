"""Where a run's seed comes from. The SHA-256 of a seed is its dealing key, so each hash here has its own
prefix."""

import re
import secrets
from collections.abc import Sequence
from hashlib import sha256

from arena.league.league import Entry


def fresh_seed(workers: int | None = None) -> str:
    """How a run is cut into batches follows from its seed, so that the seed repeats it on any machine."""
    return secrets.token_hex(16) + (f"-for-{workers}-workers" if workers else "")


def workers_in(seed: str) -> int | None:
    found = re.search(r"-for-([1-9][0-9]{0,3})-workers\Z", seed)
    return int(found[1]) if found else None


def commitment(secret: str) -> str:
    return sha256(f"pokdeng-arena seal\n{secret}".encode()).hexdigest()


def hashes_of(field: Sequence[Entry]) -> list[str]:
    return [hash_in_field(entry.code and entry.code.sha256, entry.house) for entry in field]


def hash_in_field(digest: str | None, house: bool) -> str:
    return f"{digest or 'none'}{' house' if house else ''}"


def sealed_seed(secret: str, hashes: Sequence[str]) -> str:
    """It follows from the bots too, in their order, so the cards cannot be known before they are all in."""
    return sha256("\n".join(["pokdeng-arena seed", secret, *hashes]).encode()).hexdigest()
