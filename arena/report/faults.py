"""Faults, in words."""

from textwrap import indent

from arena.entries.faults import BotStats, Fault
from arena.report.text import counted

OUTPUT_LINES = 12


def example(fault: Fault) -> str:
    where = f"in match {fault.match}" if fault.match else f"in a trial ({fault.trial})"
    printed = "\n".join(fault.output.splitlines()[-OUTPUT_LINES:])
    sections = {f"The view given to {fault.decision}:": fault.view, "The last that it printed:": printed}
    parts = [
        fault.detail,
        *(f"{heading}\n{indent(text, '  ')}" for heading, text in sections.items() if text),
    ]
    return "\n".join([f"It {fault.summary}, {where}.", *(indent(part, "  ") for part in parts if part)])


def describe_faults(name: str, stats: BotStats, verdict: str | None = None) -> str:
    lines = [f"{name}: {verdict}"] if verdict else []
    if stats.faults and stats.decisions:
        causes = ", ".join(f"{cause} {count:,}" for cause, count in sorted(stats.counts.items()))
        lines.append(
            f"{name}: {counted(stats.faults, 'fault')} in {counted(stats.decisions, 'decision')} ({causes})"
        )
    heading = "\n".join(lines) or f"{name}: {'cannot play' if stats.fatal else 'no faults'}"
    return "\n\n".join([heading, *(indent(example(fault), "  ") for fault in stats.examples)])
