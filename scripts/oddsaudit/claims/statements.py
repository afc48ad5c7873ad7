"""Collects the claims that articles make in words or formulas, each checked over a range of cases.

A game lists them in `article.py`, as STATEMENTS: for each shipped claims file, a function that
checks what that file's authors said. Their formulas are data, in published/formulas.yaml.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Literal

import pandas as pd

from oddsaudit.model.registry import game_names, has_part, load_part
from oddsaudit.model.rows import StatementRow
from oddsaudit.model.tables import make_table

COLUMNS = tuple(StatementRow.__annotations__)
OWN_SOURCE = "config"  # of the formulas that a config lists
_MOST_COUNTEREXAMPLES = 20


@dataclass(frozen=True)
class Statement:
    """Holds a general claim, such as "the first seat wins most", with the cases where it fails.

    `checked` is the range of cases in words.
    """

    source: str
    name: str
    statement: str
    checked: str
    counterexamples: Collection[str]
    detail: str = ""
    # Whether it fails in one reading of its words only.
    holds_in_another_reading: bool = False

    @property
    def verdict(self) -> Literal["holds", "holds_in_part", "fails"]:
        if not self.counterexamples:
            return "holds"
        return "holds_in_part" if self.holds_in_another_reading else "fails"


def statements_with(files: Iterable[Path]) -> Iterator[tuple[str, Statement]]:
    """Checks the statements of these shipped claims files, and yields each with its game."""
    for file, game in product(files, game_names()):
        if has_part(game, "article"):
            yield from ((game, s) for s in load_part(game, "article").STATEMENTS.get(file, list)())


def statements_table(statements: Iterable[tuple[str, Statement]]) -> pd.DataFrame:
    """Returns the table of statements.csv, from pairs of a game and a statement."""
    rows = (
        asdict(statement)
        | {
            "game": game,
            "verdict": statement.verdict,
            "counterexamples": _listed_counterexamples(statement),
        }
        for game, statement in statements
    )
    return make_table(rows, COLUMNS)


def _listed_counterexamples(statement: Statement) -> str:
    """Joins the first twenty counterexamples into one cell, and says how many more there are."""
    examples = list(statement.counterexamples)
    if (more := len(examples) - _MOST_COUNTEREXAMPLES) > 0:
        examples[_MOST_COUNTEREXAMPLES:] = [f"{more} more"]
    return "; ".join(examples)
