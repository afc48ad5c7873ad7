"""Lists the other rules that an author may have played by, of those that went unstated."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product

from oddsaudit.base.errors import InputError
from oddsaudit.model.game import Case
from oddsaudit.model.registry import make_case, split_assignments

Changes = Mapping[str, object]  # new values of parameters; None takes one away


def rule_changes(cases: Sequence[Case]) -> Iterator[Changes]:
    """Yields every combination of changes to the rules that these cases leave unstated.

    The cases are of one game, whose VARIANTS has the choices. Those with fewest changes come first.
    """
    ways: dict[str, list[object]] = {}
    for case in cases:
        for name, values in case.params.VARIANTS.items():
            if name not in case.given and name not in ways:
                ways[name] = [value for value in values if value != dict(case.params)[name]]
    for departures in range(1, len(ways) + 1):
        for names in combinations(ways, departures):
            for choice in product(*(ways[name] for name in names)):
                yield dict(zip(names, choice, strict=True))


def changed(case: Case, changes: Changes) -> Case | None:
    """Returns the case with these parameters changed, or None if it cannot be played so."""
    return _changed(case.game, case.label, tuple(changes.items()))


def write_changes(changes: Changes) -> str:
    """Writes changes of rules as a user would type them: "half=down out=at_zero"."""
    return " ".join(f"{name}={value}" for name, value in changes.items() if value is not None)


@lru_cache(maxsize=1 << 14)
def _changed(game: str, label: str, changes: tuple[tuple[str, object], ...]) -> Case | None:
    # Remembered by label, since equal cases may differ in what was stated.
    given = {**split_assignments(label.split()), **dict(changes)}
    try:
        return make_case(game, {name: value for name, value in given.items() if value is not None})
    except InputError:
        return None
