"""Files in, verdicts out: what the audit command and the Python interface share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from oddsaudit.base.errors import Problems
from oddsaudit.base.fields import parse_whole
from oddsaudit.base.progress import Progress, silently
from oddsaudit.claims.sums import check_sums
from oddsaudit.claims.table import audit_claims
from oddsaudit.claims.verdicts import Judgement, Verdict
from oddsaudit.model.claim import Claim, Reading
from oddsaudit.model.registry import parameters_of
from oddsaudit.published import ARTICLES
from oddsaudit.reading.claims.reader import read_claims
from oddsaudit.simulation.blocks import MAX_TRIALS


@dataclass(frozen=True)
class Audit:
    table: pd.DataFrame
    sums: pd.DataFrame
    remarks: tuple[str, ...]
    judgements: list[Judgement]  # of each row of `table`


def audit_files(
    sources: Sequence[Path | str] = (),
    game: str | None = None,
    trials: int | float | str | None = None,
    progress: Progress = silently,
) -> Audit:
    """Audit these files, or with none the two articles. "-" is standard input."""
    reading = _read_files(sources or [ARTICLES], game, trials)
    table, judgements, _ = audit_claims(reading.claims, progress=progress)
    return Audit(table, check_sums(reading.claims), reading.remarks, judgements)


def _read_files(
    sources: Sequence[Path | str], game: str | None, trials: int | float | str | None
) -> Reading:
    """The claims of all files; one named twice counts once. Raises with every file's problems."""
    problems, games = Problems(), None
    with problems.caught():
        if game is not None:
            parameters_of(game)
    with problems.caught("trials "):
        games = None if trials is None else parse_whole(trials, 1, MAX_TRIALS)
    problems.raise_any()
    claims: list[Claim] = []
    remarks: list[str] = []
    for source in dict.fromkeys(sources):
        with problems.caught():
            reading = read_claims(source, game, games)
            claims += _told_apart(reading.claims, source, sources)
            remarks += reading.remarks
    problems.raise_any()
    return Reading(tuple(claims), tuple(remarks))


def count_verdicts(table: pd.DataFrame) -> str:
    """Such as "8 numbers: 6 confirmed, 2 refuted"."""
    counts = table["verdict"].value_counts()
    parts = [f"{counts[v]:,} {v.replace('_', ' ')}" for v in Verdict if v in counts]
    return f"{len(table):,} number{'s' * (len(table) != 1)}: {', '.join(parts)}"


def _told_apart(
    claims: Sequence[Claim], file: Path | str, files: Sequence[Path | str]
) -> Sequence[Claim]:
    """Files of one name in different folders are different sources, so these go by their paths."""
    name = Path(file).name
    if not any(other != file and Path(other).name == name for other in files):
        return claims
    return [replace(claim, source=str(file)) if claim.source == name else claim for claim in claims]
