"""Describes a run or a replay in plain lines, for the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from oddsaudit.history.records import Run

if TYPE_CHECKING:
    from oddsaudit.history.replay import Replay

_MOST_LISTED = 20


def config_in_brief(run: Run) -> str:
    """Names a run's config files and overrides: "my.yaml and trials=1e5"."""
    files = ", ".join(run.configfiles or ["the default config"])
    origin = "its recorded config" if run.configfiles is None else files
    return " and ".join(filter(None, [origin, " ".join(run.overrides)]))


def outcome(run: Run) -> str:
    """Gives a run's number, status and largest deviation in one line."""
    words = f"run {run.run}: {run.status}"
    if run.deviation is not None:
        words += f"; largest deviation {run.deviation:.2f}, threshold {run.threshold:.2f}"
    return f"alarm in {words}" if run.status.is_alarm else words


def tell_run(run: Run) -> Iterator[str]:
    """Yields the lines that a rerun prints when it ends."""
    rest = f"`oddsaudit history --run {run.run}` lists"
    yield from _first_lines([str(change) for change in run.changes], rest)
    yield from _first_lines([f"second look at {look}" for look in run.second_looks], rest)
    yield from _first_lines([f"closed the alarm on {alarm}" for alarm in run.closed_alarms], rest)
    alarms = run.open_alarms or ()
    yield from _first_lines([f"the pooled runs show a bias in {alarm}" for alarm in alarms], rest)
    if alarms:
        yield "this stands until the kernel or the exact value changes, or --close-alarms REASON"
    yield outcome(run)


def show_run(run: Run) -> Iterator[str]:
    """Yields the lines that `oddsaudit history --run` prints of a record."""
    yield outcome(run)
    facts = {
        "error": run.error,
        "started": run.started,
        "finished": run.finished,
        "config": run.config and config_in_brief(run),
        "seed": None if run.seed is None else str(run.seed),
        "alpha": f"{run.alpha:.3g}",
        "games": run.games and f"{run.games:,}",
        "commit": run.commit,
        "environment": run.environment,
    }
    yield from (f"  {name:12} {fact}" for name, fact in facts.items() if fact)
    if run.second_looks:
        yield "Second looks:"
        yield from (f"  {look}" for look in run.second_looks)
    if run.pooled_alarms:
        yield "The pooled runs show a bias in:"
        yield from (f"  {test}" for test in run.open_alarms or run.pooled_alarms)
    if run.closed_alarms:
        yield f"Alarms closed, for the reason “{run.reason_for_closing}”:"
        yield from (f"  {alarm}" for alarm in run.closed_alarms)
    if run.status.is_finished and "changes" in run.model_fields_set:  # or it was damaged
        yield "Changes since the runs before it:" + ("" if run.changes else " none")
        yield from (f"  {change}" for change in run.changes)


def tell_replay(replay: "Replay") -> Iterator[str]:
    """Yields the lines that a replay prints: changed versions, differences and the outcome."""
    original, again = replay.original, replay.again
    for name, now in again.versions.items():
        if (then := original.versions.get(name, now)) != now:
            yield f"since run {original.run}, the version of {name} changed from {then} to {now}"
    by_cause = defaultdict(list)
    for what, cause in replay.differences or ():
        by_cause[cause].append(f"  {what}")
    for cause, lines in by_cause.items():
        yield f"no alarm, as {cause}:" if cause else "alarm, as no change explains this:"
        yield from _first_lines(lines, "the tables show")
    if replay.differences is None:
        comparison = "it left no results to compare"
    elif by_cause:
        comparison = "all else is as recorded"
    else:
        comparison = "its counts, exact values and verdicts are as recorded"
    yield f"run {again.run} is replayed in {replay.output}: {again.status}; {comparison}"


def _first_lines(lines: Sequence[str], rest: str) -> Iterator[str]:
    """Yields the first twenty lines, and then how many more there are, "which `rest`"."""
    yield from lines[:_MOST_LISTED]
    if more := lines[_MOST_LISTED:]:
        yield f"and {len(more):,} more, which {rest}"
