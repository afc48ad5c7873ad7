"""Rules files for tests: the samples, the shipped examples, and any text."""

import textwrap
from pathlib import Path

from oddsaudit.model.registry import open_game, parse_case
from tests.cli.typing_in import ROOT

SAMPLES = ROOT / "tests" / "data" / "rules_files"
EXAMPLES = ROOT / "config" / "rules"


def case_of(path, params=""):
    return parse_case(open_game(path), params)


def written(text, name="mine.py"):
    """Saves it in the current folder."""
    Path(name).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return name
