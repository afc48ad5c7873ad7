"""values.tex and values.yml: a build's numbers under stable keys, for a manuscript to cite.

A key is a path such as `dreidel.players_4.winnings.seat_1.exact`. It names the parameters that
differ from their defaults, in alphabetical order, so it is the same in any sweep.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import yaml

from oddsaudit.base.fields import write
from oddsaudit.base.files import digest
from oddsaudit.base.wording import decimals_for
from oddsaudit.model.game import Case
from oddsaudit.model.printed import short_fraction
from oddsaudit.model.rows import TestRow
from oddsaudit.report.findings import Findings
from oddsaudit.theory.values import Number

BUILD = "build"
_EXACT_DIGITS = 6
# Quarto parts a key at its dots, and Pandoc and Typst allow little else than letters and digits.
_SPELLED = str.maketrans({".": "p", "/": "over", "+": "plus", "-": "minus"})

_TEX_MACRO = r"""% The numbers of an oddsaudit build. \input this file, then write \oddsaudit{KEY}.
\gdef\oddsaudit#1{%
  \ifcsname oddsaudit.#1\endcsname
    \csname oddsaudit.#1\endcsname
  \else
    \errmessage{oddsaudit: values.tex has no key \detokenize{#1}}%
  \fi}%
\begingroup
\def\value#1#2{\expandafter\gdef\csname oddsaudit.\detokenize{#1}\endcsname{#2}}%
"""


def value_files(findings: Findings, verdict: str) -> dict[str, str]:
    """Writes the texts of values.tex and values.yml, by those names."""
    values = dict(_values(findings, verdict))
    return {"values.tex": _tex(values), "values.yml": _yaml(values)}


def case_key(case: Case) -> str:
    """Spells a case for a key, such as "hay_0p5-players_4"; "default" if it changes nothing."""
    departures = case.params.departures().items()
    return "-".join(f"{name}_{_spelled(write(value))}" for name, value in departures) or "default"


def _spelled(value: str) -> str:
    """Spells a parameter's value in letters and digits, such as "0p5" for 0.5.

    Text that loses characters gets a hash, so that two values never share a key.
    """
    if re.fullmatch(r"[-+./\d]+", value):
        return value.translate(_SPELLED)
    plain = re.sub(r"\W", "", value, flags=re.ASCII)
    return plain if plain == value else f"{plain}{digest(value)[:6]}"


def _values(findings: Findings, verdict: str) -> Iterator[tuple[str, str]]:
    """Yields every key with its text: the build's own, then those of each tested quantity."""
    settings = findings.settings
    yield f"{BUILD}.verdict", verdict.replace("_", " ")
    yield f"{BUILD}.seed", str(settings.config.seed)
    yield f"{BUILD}.run", str(settings.config.run)
    yield f"{BUILD}.games", str(sum(subject.trials for subject in settings.subjects))
    yield f"{BUILD}.alpha", _significant(settings.family_alpha)
    for evidence in findings.evidence:
        case = evidence.subject.case
        for key in dict.fromkeys(check.key for check in evidence.subject.checks()):
            if test := findings.test_of(case, key):
                seat = f".seat_{key.seat}" if key.seat else ""
                exact = evidence.solution[key].mean if key in evidence.solution else None
                for part, text in _parts(test, exact):
                    yield f"{case.game}.{case_key(case)}.{key.metric}{seat}.{part}", text


def _parts(test: TestRow, exact: Number | None) -> Iterator[tuple[str, str]]:
    """Yields the last word of each key of one quantity, such as "exact" or "low", with its text.

    What is not known has no key. The interval is rounded outwards, so that it still holds.
    """
    if exact is not None:
        yield "exact", _significant(float(exact))
    if isinstance(exact, Fraction) and (fraction := short_fraction(exact)):
        yield "fraction", fraction
    low, high = test["low"], test["high"]
    decimals = decimals_for(None if low is None or high is None else (high - low) / 2)
    yield "estimate", _rounded(test["estimate"], decimals, round)
    if low is not None and high is not None:
        yield "low", _rounded(low, decimals, math.floor)
        yield "high", _rounded(high, decimals, math.ceil)
    yield "games", str(test["trials"])
    yield "test", test["test"]
    yield "verdict", test["verdict"].replace("_", " ")


def _significant(number: float) -> str:
    return f"{Decimal(f'{number:.{_EXACT_DIGITS}g}'):zf}"


def _rounded(number: float, decimals: int, to_whole: Callable[[Fraction], int]) -> str:
    steps = to_whole(Fraction(str(number)) * 10**decimals)
    return f"{Decimal(steps).scaleb(-decimals):f}"


def _tex(values: Mapping[str, str]) -> str:
    lines = (rf"\value{{{key}}}{{{text}}}%" for key, text in values.items())
    return _TEX_MACRO + "\n".join([*lines, "\\endgroup%\n"])


def _yaml(values: Mapping[str, str]) -> str:
    """Writes the values as YAML, nested at the dots of their keys.

    Numbers are text: Pandoc would print 0.050 as 5.0e-2, and a long seed fits no integer.
    """
    tree: dict[str, Any] = {}
    for key, text in values.items():
        *path, last = key.split(".")
        branch = tree
        for name in path:
            branch = branch.setdefault(name, {})
        branch[last] = text
    heading = "# The numbers of an oddsaudit build, under the same keys as in values.tex.\n"
    return heading + yaml.safe_dump(tree, sort_keys=False, allow_unicode=True)
