"""Names the case in which the self-check examines the engine behind rules files."""

from oddsaudit.agreement.checks import Subject
from oddsaudit.games.rules_file import sample_rules
from oddsaudit.model.registry import make_case, open_game

SAMPLE = make_case(open_game(sample_rules.__file__), {"players": 2})

REPORTED: list[Subject] = []
PLANTINGS = {SAMPLE.game: [Subject(SAMPLE, 10**6)]}
