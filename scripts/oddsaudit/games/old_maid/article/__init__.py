"""Checks what the Lost Math Lessons article says against the solver."""

from oddsaudit.games.old_maid.article.statements import check_statements
from oddsaudit.published import ARTICLES

STATEMENTS = {ARTICLES: check_statements}
