"""An audit in words. It states what was seen, and leaves motives to the organiser."""

from typing import Any

from arena.running.audit import Audit

APART = """\
The deals that each pair shared are void, and they did not meet again. Nobody was penalised.
A bot that adapts badly to one rival's style can look the same as one that means to help it."""


COPIES = (
    "Small bots often coincide. Any that are listed with starter are still the bot that entrants are given."
)
REAL_NAMES = " `arena roster` has real names."
SIMILAR = """\
Each figure is the share of the shorter bot's own code that the other has too. It changes no mark.
Read both before you judge"""
HOW_TO_READ = ": `arena source --all --out code` writes them out"
MOST_LISTED = 50


def as_text(audit: Audit, on_page: bool = False) -> str:
    """A page lists every pair, and names no command."""
    apart = (
        ["Kept apart:", *map(_pair, audit.kept_apart), APART]
        if audit.kept_apart
        else ["No pair was kept apart."]
    )
    groups = [f"  {', '.join(names)}" for names in audit.copies]
    copies = (
        ["The same but for comments, layout and names:", *groups, COPIES + ("" if on_page else REAL_NAMES)]
        if groups
        else ["No two bots are the same."]
    )
    most = len(audit.similar) if on_page else MOST_LISTED
    close = [f"  {pair['share']:4.0%}  {pair['a']}, {pair['b']}" for pair in audit.similar[:most]]
    if len(audit.similar) > most:
        close.append(f"  and {len(audit.similar) - most:,} more, which --format json lists")
    similar = ["", "Nearly the same:", *close, f"{SIMILAR}{'' if on_page else HOW_TO_READ}."] if close else []
    return "\n".join([*apart, "", *copies, *similar])


def _pair(found: dict[str, Any]) -> str:
    if found["decision"]:
        return (
            "  With {taker} at the table, {giver} answered {decision} differently, "
            "and {taker}'s score moved by {given:+,.1f} ({hands:,} deals, z = {z:,.0f})."
        ).format_map(found)
    return (
        "  As {role}, {giver} gave {taker} {given:,.1f} chips a hand by how it drew, "
        "and other rivals {usual:,.1f} ({hands:,} hands, z = {z:,.0f})."
    ).format_map(found)
