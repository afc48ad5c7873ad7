"""Lists the possible causes of a wrong log: known mistakes, other rules and rewritings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from oddsaudit.agreement.bugs import Bug, bugs_of
from oddsaudit.checking.reference import Reference, reference
from oddsaudit.checking.result import Diagnosis
from oddsaudit.checking.rewriting import Rewriting, Rewritten
from oddsaudit.checking.testing import Examination
from oddsaudit.model.game import Case, Kind
from oddsaudit.model.registry import has_part, load_part
from oddsaudit.model.variants import Changes, changed, rule_changes, write_changes

MOST_DEPARTURES = 2
_COST_OF_A_DEPARTURE, _COST_OF_A_REWRITING = 2.0, 2.0  # in log-likelihood
_ROUND_CAPS = (10, 15, 20, 25, 30, 40, 50, 100, 200, 500, 1000)  # for a log without lengths

Played = Reference | Rewritten


class Suspect(NamedTuple):
    """One possible cause: a known mistake, other rules, or a wrong way of writing games down.

    With none of the three, it stands for the right rules.
    """

    bug: Bug | None = None
    changes: Changes = MappingProxyType({})
    rewriting: Rewriting | None = None

    def rules_for(self, case: Case) -> Case | None:
        """Returns the case with this suspect's changes of rules; None if that is no game."""
        return changed(case, self.changes) if self.changes else case

    def played(self, case: Case, games: int) -> Played | None:
        """Returns so many games as this suspect would log them; None if its rules are no game."""
        if not (other := self.rules_for(case)):
            return None
        played = reference(other, games, self.bug)
        return Rewritten(played, self.rewriting, case.params.players) if self.rewriting else played

    @property
    def cost(self) -> float:
        """Returns its handicap against a known mistake, in log-likelihood."""
        departures = sum(value is not None for value in self.changes.values())
        return _COST_OF_A_REWRITING if self.rewriting else _COST_OF_A_DEPARTURE * departures

    @property
    def least_support(self) -> float:
        """Returns the evidence, in log-likelihood, that it needs in order to be named.

        One house rule is common enough to need no more than a known mistake does.
        """
        return self.cost - _COST_OF_A_DEPARTURE if self.changes else self.cost

    @property
    def seat_orders(self) -> list[tuple[int, int]]:
        """Returns the wrong orders of the seats that it supposes, as in `Rewriting.orders`."""
        return list(self.rewriting.orders.values()) if self.rewriting else []

    @property
    def diagnosis(self) -> Diagnosis:
        """Returns its name, its description and where to look for it in the code."""
        if self.bug:
            return Diagnosis(self.bug.name, self.bug.description, self.bug.look_for)
        if self.rewriting:
            return self.rewriting.diagnosis
        rules = write_changes(self.changes)
        advice = f"The code for these rules. If they are meant, check again with {rules}."
        return Diagnosis(rules, f"Other rules: {rules}", advice)


def suspects_for(exams: Sequence[Examination]) -> Iterator[Suspect]:
    """Yields the game's known mistakes, its common other rules, and small changes of rules."""
    rules = [each.log.case for each in exams]
    for bug in bugs_of(rules[0].game):
        if bug.look_for and any(bug.applies_to(case.params) for case in rules):
            yield from map(Suspect, _forms_of(bug, exams))
    slips = load_part(rules[0].game, "slips") if has_part(rules[0].game, "slips") else None
    if other_rules := getattr(slips, "other_rules", None):
        yield from (Suspect(changes=changes) for changes in other_rules(rules[0].params))
    # To set a parameter that has no value, such as Old Maid's `holder`, makes another game.
    unset = {name for case in rules for name, value in case.params if value is None}
    for changes in rule_changes(rules):
        if len(changes) > MOST_DEPARTURES:
            return
        if unset.isdisjoint(changes):
            yield Suspect(changes=changes)


def _forms_of(bug: Bug, exams: Sequence[Examination]) -> list[Bug]:
    """Returns the variants of a known mistake to try, such as one for each cap on the length."""
    if bug.with_cap:
        return [bug.with_cap(cap) for cap in _caps(exams)]
    return [bug, *(replace(bug, simulator=simulator) for simulator in bug.other_forms)]


def _caps(exams: Sequence[Examination]) -> Sequence[int]:
    """Returns the lengths at which a program may have cut its games short.

    That is the log's longest game, or some round numbers if it has no lengths. A game's first count
    is its length.
    """
    length = next(m for m in exams[0].log.case.params.METRICS if m.kind is Kind.DISTRIBUTION)
    columns = (pair for each in exams for pair in each.log.columns.items())
    longest = [outcomes.sample.values[-1] for key, outcomes in columns if key.metric == length.name]
    return [int(np.clip(max(longest), 1, 10**7))] if longest else _ROUND_CAPS


def adds_nothing(suspect: Suspect, fitting: Suspect, case: Case) -> bool:
    """Tells whether `suspect` only repeats `fitting`, under another name or with more changes."""
    if suspect.bug:
        return fitting.bug is not None and fitting.bug.name == suspect.bug.name
    bug = fitting.bug
    known = bug.same_as(case.params) if bug and bug.same_as else fitting.changes
    return bool(known) and known.items() <= suspect.changes.items()
