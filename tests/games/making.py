"""What the tests of all games share."""

from oddsaudit.agreement.bugs import bugs_of
from oddsaudit.model.registry import game_names


def all_bugs():
    return sorted((bug for game in game_names() for bug in bugs_of(game)), key=lambda b: b.number)
