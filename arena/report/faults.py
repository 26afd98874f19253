"""Faults, and the findings of a trial, in words."""

from textwrap import indent

from arena.entries.faults import Conduct, Fault
from arena.entries.limits import Limits
from arena.league.trial import Findings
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


def conduct_of(name: str, conduct: Conduct, reason: str | None = None) -> str:
    """`reason` is why it was not entered."""
    if reason:
        heading = f"{name}: not entered: {reason}"
    elif conduct.faults:
        causes = ", ".join(f"{cause} {count:,}" for cause, count in sorted(conduct.counts.items()))
        heading = f"{name}: {counted(conduct.faults, 'fault')} in {conduct.decisions:,} decisions ({causes})"
    else:
        heading = f"{name}: {'cannot play' if conduct.fatal else 'no faults'}"
    return "\n\n".join([heading, *(indent(example(fault), "  ") for fault in conduct.examples)])


def findings_of(findings: Findings, limits: Limits) -> str:
    conduct = findings.conduct
    if conduct.fatal or conduct.faults:
        return conduct_of(findings.name, conduct)
    each_ms = 1000 * findings.move_seconds / max(conduct.decisions, 1)
    lines = [
        f"{findings.name}: ok, no faults in {conduct.decisions:,} decisions",
        f"  loading   {findings.startup_seconds:.2f} s of {limits.startup_seconds:g} s",
        f"  deciding  {each_ms:.3f} ms on average, of {limits.average_move_ms:g} ms; "
        f"its slowest reply took {findings.tightest_call:.0%} of the time allowed",
        f"  memory    {findings.megabytes:.0f} MB of {limits.memory_mb} MB",
    ]
    if each_ms > limits.average_move_ms:
        lines.append("  Warning: at this pace it may pass its time limit in a league.")
    if not findings.repeats:
        lines.append(
            "  Warning: it does not repeat under one seed. Use the global `random` or `numpy.random`, "
            "and not the clock, a generator of its own, or the order of a set of its own objects."
        )
    return "\n".join(lines)
