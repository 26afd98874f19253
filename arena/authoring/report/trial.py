"""The result of `arena check`, in words."""

from arena.entries.limits import Limits
from arena.league.trial import MUST_FIT, TrialResult
from arena.report.faults import describe_faults
from arena.report.text import listed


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
    if result.lacks:
        lines.append(f"  defaults  for {listed(sorted(result.lacks))}, which it has no method for")
    if not result.repeats:
        lines.append(
            "  Warning: it does not repeat under one seed. Use the global `random` or `numpy.random`, "
            "and not the clock, a generator of its own, or the order of a set of its own objects."
        )
    return "\n".join(lines)
