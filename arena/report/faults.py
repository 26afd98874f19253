"""Faults, and the result of a trial, in words."""

from textwrap import indent

from arena.entries.faults import BotStats, Fault
from arena.entries.limits import Limits
from arena.league.trial import MUST_FIT, TrialResult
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


def describe_trial(name: str, result: TrialResult, limits: Limits) -> str:
    """Each figure is the highest at any table size."""
    stats, needs = result.stats, result.resource_use
    if stats.fatal or stats.faults:
        return describe_faults(name, stats)
    longest = f"; the longest took {result.longest_decision:.2f} s of {limits.move_seconds:g} s"
    kept = f", with {MUST_FIT} matches at once that keep {1000 * needs.match_mb:,.0f} KB each"
    lines = [
        f"{name}: ok, no faults in {stats.decisions:,} decisions",
        f"  loading   {result.loading_seconds:.2f} s of {limits.startup_seconds:g} s",
        f"  deciding  {1000 * needs.decision_seconds:.3f} ms on average, "
        f"of {1000 * limits.average_seconds:g} ms" + (longest if result.longest_decision > 0.1 else ""),
        f"  memory    {result.megabytes:.0f} MB of {limits.memory_mb} MB"
        + (kept if needs.match_mb > 0.1 else ""),
    ]
    if not result.repeats:
        lines.append(
            "  Warning: it does not repeat under one seed. Use the global `random` or `numpy.random`, "
            "and not the clock, a generator of its own, or the order of a set of its own objects."
        )
    return "\n".join(lines)
