"""Says whose name or work a command changes."""

from arena.report.text import listed
from arena.running.effects import Effects

MOST_NAMED = 20
DRY_RUN = "This was a dry run, and nothing was stored. A new alias may not be the one shown."


def as_text(effects: Effects, dry_run: bool = False) -> str:
    """A dry run names everyone."""
    lines = [f"{what}: {listed(who, len(who) if dry_run else MOST_NAMED)}." for what, who in effects.items()]
    return "\n".join([*(lines or ["Nobody's name or work changes."]), *([DRY_RUN] if dry_run else [])])
