"""An audit in words. It states what was seen, and leaves motives to the organiser."""

from typing import Any

from arena.tasks.running.audit import Audit

APART = """\
The deals that each pair shared are void, and they did not meet again. Nobody was penalised.
A bot that adapts badly to one rival's style can look the same as one that means to help it."""


COPIES = (
    "Small bots often coincide. `starter` is the bot that `arena init` writes; `arena roster` has real names."
)


def as_text(audit: Audit) -> str:
    apart = (
        ["Kept apart:", *map(_pair, audit.kept_apart), APART]
        if audit.kept_apart
        else ["No pair was kept apart."]
    )
    groups = [f"  {', '.join(names)}" for names in audit.copies]
    copies = (
        ["The same but for comments, layout and names:", *groups, COPIES]
        if groups
        else ["No two bots are the same."]
    )
    return "\n".join([*apart, "", *copies])


def _pair(found: dict[str, Any]) -> str:
    return (
        "  As {role}, {giver} gave {taker} {given:,.1f} chips a hand by how it drew, "
        "and other rivals {usual:,.1f} ({hands:,} hands, z = {z:,.0f})."
    ).format_map(found)
