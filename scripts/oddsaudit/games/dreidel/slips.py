"""Lists the slips that the audit looks for in a table of dreidel numbers."""

from collections.abc import Iterator

from oddsaudit.claims.facts import Question
from oddsaudit.claims.slip import Slip, other_row
from oddsaudit.games.dreidel.parameters import Parameters


def slips(question: Question) -> Iterator[Slip]:
    """Yields dreidel's own slips: winnings net of the ante, and a player more or fewer."""
    params = question.case.params
    if not isinstance(params, Parameters):
        return
    if question.key.metric == "winnings" and params.stop_after is None:
        yield Slip("winnings net of the ante (say so with metric=net)", question, plus=-params.ante)
    for step in (-1, 1):
        yield from other_row(question, "players", params.players + step)
