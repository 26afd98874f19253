"""Where a run's seed comes from. The SHA-256 of a seed is its dealing key, so each hash here has its own
prefix."""

import re
import secrets
from collections.abc import Sequence
from hashlib import sha256

from arena.league.league import Entry
from arena.league.terms import Terms
from arena.scoring.standings import CannotWin


def fresh_seed(workers: int | None = None) -> str:
    """How a run is cut into batches follows from its seed, so that the seed repeats it on any machine."""
    return secrets.token_hex(16) + (f"-for-{workers}-workers" if workers else "")


def workers_in(seed: str) -> int | None:
    found = re.search(r"-for-([1-9][0-9]{0,3})-workers\Z", seed)
    return int(found[1]) if found else None


def commitment(secret: str, public_key: str | None, terms: Terms | None) -> str:
    """A seal that 0.3.0 drew has only its secret. Its prefix differs, so neither kind opens the other."""
    lines = (
        ["pokdeng-arena seal 2", secret, str(public_key), terms.text]
        if terms
        else ["pokdeng-arena seal", secret]
    )
    return sha256("\n".join(lines).encode()).hexdigest()


def sealed_order(digest: str | None, house: bool, cannot_win: str | None) -> tuple[str, bool, bool]:
    """To sort a sealed run's bots by, so that renaming one changes neither the cards nor the seating."""
    return digest or "none", house, cannot_win == CannotWin.HOSTS


def hashes_of(field: Sequence[Entry]) -> list[str]:
    return [hash_in_field(entry.code and entry.code.sha256, entry.house) for entry in field]


def hash_in_field(digest: str | None, house: bool) -> str:
    return f"{digest or 'none'}{' house' if house else ''}"


def sealed_seed(secret: str, hashes: Sequence[str]) -> str:
    """It follows from the bots too, in their order, so the cards cannot be known before they are all in."""
    return sha256("\n".join(["pokdeng-arena seed", secret, *hashes]).encode()).hexdigest()


def playoff_seed(league_seed: str) -> str:
    """Fresh deals, which no choice of finalists or of house can change."""
    return sha256(f"pokdeng-arena play-off\n{league_seed}".encode()).hexdigest()
