"""Checks the articles' formulas, from published/formulas.yaml, just as a user's own would be."""

from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import yaml

from oddsaudit.claims.formulas.checking import CheckedFormula, check_formulas
from oddsaudit.claims.formulas.formula import Formula, formula_from
from oddsaudit.claims.formulas.lines import typeset_lines
from oddsaudit.claims.formulas.outcome import statement_of
from oddsaudit.claims.statements import Statement
from oddsaudit.published import FORMULAS


@cache
def shipped_formulas(name: str) -> list[Formula]:
    """Returns the formulas that make up the shipped statement of this name."""
    return list(map(formula_from, _shipped()[name]["formulas"]))


def shipped_statement(name: str) -> Statement:
    """Checks the shipped statement of this name, and returns it with its counterexamples."""
    about = _shipped()[name]
    checks = _checked(about["file"], shipped_formulas(name)[0].game)[name]
    return statement_of(checks, about["source"], name, about["statement"])


def shipped_with(file: Path) -> list[tuple[str, Statement]]:
    """Checks the shipped formulas that go with a claims file, and returns each with its game."""
    names = (name for name, about in _shipped().items() if about["file"] == file.name)
    return [(shipped_formulas(name)[0].game, shipped_statement(name)) for name in names]


def shipped_latex(name: str) -> list[str]:
    """Returns a shipped statement's formulas as lines of LaTeX, with shared definitions once."""
    parts = [typeset_lines(each.expression, each.metric) for each in shipped_formulas(name)]
    definitions, formulas = zip(*parts, strict=True)
    return [*dict.fromkeys(chain(*definitions)), *chain(*formulas)]


@cache
def _checked(file: str, game: str) -> dict[str, list[CheckedFormula]]:
    """Checks all shipped formulas of one claims file and game, and returns them by statement.

    They go together so that a case which several of them share is solved once.
    """
    names = [name for name, about in _shipped().items() if about["file"] == file]
    named = [(name, f) for name in names for f in shipped_formulas(name) if f.game == game]
    checks: dict[str, list[CheckedFormula]] = {}
    for (name, _), check in zip(named, check_formulas([f for _, f in named]), strict=True):
        checks.setdefault(name, []).append(check)
    return checks


@cache
def _shipped() -> dict[str, Any]:
    """Returns the contents of published/formulas.yaml, by the name of the statement."""
    statements: dict[str, Any] = yaml.safe_load(FORMULAS.read_text(encoding="utf-8"))
    return statements
