"""Finds what has changed since earlier runs: exact values, verdicts, settings and versions."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from oddsaudit.history.records import Change, ExactRecord, Results, Run
from oddsaudit.history.results import exact_key

# Floats differ by more than their residual when a library adds them up in another order.
_ROUNDING = 1e-9
_LONGEST_SETTING = 300


def changed_results(newest_first: Iterable[Results], results: Results) -> list[Change]:
    """Lists the exact values and verdicts that differ from those of earlier runs.

    Each is compared with the last run that had it, so a gap in a sweep hides nothing.
    """
    exact = {exact_key(value): value for value in results.exact}
    verdicts = _verdicts(results)
    changes = []
    for earlier in newest_first:
        for before in earlier.exact:
            after = exact.pop(exact_key(before), None)
            if after and has_moved(before, after):
                changes.append(_exact_change(before, after))
        for what, old in _verdicts(earlier).items():
            if (new := verdicts.pop(what, old)) != old:
                changes.append(Change(kind="verdict", what=what, before=old, after=new))
        if not (exact or verdicts):
            break
    return sorted(changes, key=lambda change: change.kind)


def changed_conditions(before: Run, after: Run) -> list[Change]:
    """Lists the config keys and versions that differ between two runs."""
    # An empty list is as good as none, so a key that a later version added is no change.
    old, new = (
        {key: value for key, value in run.config.items() if key != "run" and value != []}
        for run in (before, after)
    )
    return [
        *_differences("config", "the config's {}", old, new),
        *_differences("version", "the version of {}", before.versions, after.versions),
    ]


def moved_quantities(
    before: Iterable[ExactRecord], after: Iterable[ExactRecord]
) -> set[tuple[str, str, int | None]]:
    """Returns each case, metric and seat whose exact value differs between the two lists."""
    now = {exact_key(value): value for value in after}
    return {old.quantity for old in before if has_moved(old, now.get(exact_key(old), old))}


def has_moved(before: ExactRecord, after: ExactRecord) -> bool:
    """Tells whether an exact value has changed: at all as a fraction, or past a float's error."""
    if before.fraction and after.fraction:
        return before.fraction != after.fraction
    slack = before.error + after.error + _ROUNDING * max(1, abs(before.value))
    return abs(after.value - before.value) > slack


def _exact_change(before: ExactRecord, after: ExactRecord) -> Change:
    part = after.part if after.part.isalpha() else f"chance {after.part}"
    old, new = f"{before.value:.12g}", f"{after.value:.12g}"
    return Change(
        kind="exact",
        what=f"the exact {part} of {after.name}",
        before=old,
        after=new if new != old else "another fraction with the same first digits",
    )


def _verdicts(results: Results) -> dict[str, str]:
    """Returns a run's verdicts on statements and claims, each under a phrase that names it."""
    verdicts = {f"the verdict on {s.name} ({s.source})": s.verdict for s in results.statements}
    seen: Counter[str] = Counter()
    for claim in results.claims:
        level = f", {claim.summary}" if claim.summary else ""
        if claim.level is not None:
            level += f" {claim.level}" if claim.summary else f" = {claim.level}"
        origin = ", ".join(dict.fromkeys([claim.source, claim.file]))
        what = f"the verdict on {claim.name}{level} ({origin})"
        seen[what] += 1  # a source may print one quantity twice
        verdicts[what if seen[what] == 1 else f"{what}, mention {seen[what]}"] = claim.verdict
    return verdicts


def _differences(
    kind: Literal["config", "version"],
    name: str,
    old: Mapping[str, object],
    new: Mapping[str, object],
) -> Iterator[Change]:
    """Yields a change for each key whose value differs. `name` is a template for the key."""
    for key in {**old, **new}:
        if (a := old.get(key)) != (b := new.get(key)):
            yield Change(kind=kind, what=name.format(key), before=_text(a, b), after=_text(b, a))


def _text(value: object, other: object) -> str:
    """Writes a setting briefly; of a list, only the entries that `other` lacks."""
    if isinstance(value, list) and isinstance(other, list):
        own = [entry for entry in value if entry not in other]
        value = ["…", *own] if len(own) < len(value) else own
    text = "none" if value is None else json.dumps(value, ensure_ascii=False).replace('"', "")
    return text if len(text) <= _LONGEST_SETTING else f"{text[:_LONGEST_SETTING]}…"
