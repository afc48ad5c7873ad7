"""Which kernel played each case of a run that recorded only a hash of its simulators' code.

Two releases recorded no more. What they did cannot change, and so nor may this module.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from oddsaudit.model.registry import parse_identity

_FIRST = {"e8502a52f481", "b8b3e5247017", "71852d15c2b7"}  # of 7c1aefd
_SECOND = {"b2e608b22431", "70671f9164f7", "eb74c6a02a10"}  # of d37801a


def kernels_by_hash(simulators: Mapping[str, str], cases: Iterable[str]) -> dict[str, str]:
    """By case. Code that was never released is a kernel of its own, named by its hash."""
    return {case: _kernel(case, simulators.get(case.partition(" ")[0], "")) for case in cases}


@cache
def _kernel(identity: str, code: str) -> str:
    if code not in _FIRST | _SECOND:
        return f"code {code}"
    case = parse_identity(identity)
    params: Any = case.params
    if case.game == "dreidel":
        return "fair_top 1" if params.top.is_fair and not params.stop_after else "any_top 1"
    if case.game == "dreidel_ruin":
        return "simulator 1"
    if params.cards <= 63 and params.uses_only({"pairs", "draw_from"}):
        return "duel 1"
    if params.cards <= 63 and params.deck != "pairs" and code in _SECOND:
        return "real_deck 1"
    return "circle 1"
