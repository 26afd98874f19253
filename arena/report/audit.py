"""An audit in words. It states what was seen, and leaves motives to the organiser."""

from typing import Any

from arena.tasks.audit import Audit

APART = """\
The deals that each pair shared are void, and they did not meet again. Nobody was penalised.
A bot that adapts badly to one rival's style can look the same as one that means to help it."""


def as_text(audit: Audit) -> str:
    if not audit.kept_apart:
        return "No pair was kept apart."
    return "\n".join(["Kept apart:", *map(_pair, audit.kept_apart), APART])


def _pair(found: dict[str, Any]) -> str:
    return (
        "  As {role}, {giver} gave {taker} {given:,.1f} chips a hand by how it drew, "
        "and other rivals {usual:,.1f} ({hands:,} hands, z = {z:,.0f})."
    ).format_map(found)
