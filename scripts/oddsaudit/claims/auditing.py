"""Audits files, from reading to verdicts, for the command, the Python interface and a build."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from oddsaudit.base.errors import Problems
from oddsaudit.base.fields import parse_whole
from oddsaudit.base.progress import Progress, silently
from oddsaudit.claims.outcome import Audit
from oddsaudit.claims.statements import statements_table
from oddsaudit.claims.sums import check_sums
from oddsaudit.claims.table import audit_claims
from oddsaudit.model.claim import Reading, Unchecked
from oddsaudit.model.registry import open_game
from oddsaudit.model.rows import StatementRow
from oddsaudit.model.tables import make_table, rows_of
from oddsaudit.published import ARTICLES
from oddsaudit.reading.claims.reader import read_claims, require_claims
from oddsaudit.reading.formats.grid import Source
from oddsaudit.simulation.blocks import MAX_TRIALS
from oddsaudit.stats.precision import DEFAULT_ALPHA


@dataclass(frozen=True)
class Told:
    """Holds the user's options for reading the files, such as the game or the number of trials."""

    game: str | None = None
    trials: int | float | str | None = None
    params: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)  # the meaning of each header
    patterns: str | Iterable[str] | None = None
    seats: str | Iterable[str] | None = None
    tolerance: float | str | None = None


def audit_files(
    sources: Sequence[Source] = (), told: Told | None = None, progress: Progress = silently
) -> Audit:
    """Audit these files, or with none the two articles. "-" is standard input."""
    reading = read_files(sources or [ARTICLES], told or Told())
    audit = audit_reading(reading, progress=progress)
    return audit if sources else with_articles_formulas(audit)


def with_articles_formulas(audit: Audit) -> Audit:
    """Returns the audit with the verdicts on the two shipped articles' formulas added."""
    from oddsaudit.claims.formulas.shipped import shipped_with  # no other audit pays for it

    return replace(audit, formulas=rows_of(statements_table(shipped_with(ARTICLES)), StatementRow))


def audit_reading(
    reading: Reading, alpha: float = DEFAULT_ALPHA, progress: Progress = silently
) -> Audit:
    """Judges every claim that was read, and checks the sums over seats.

    Raises InputError if the reading holds no claim.
    """
    judged = audit_claims(require_claims(reading).claims, alpha, progress)
    return Audit(
        judged.table,
        check_sums(reading.claims),
        make_table((each._asdict() for each in reading.unchecked), Unchecked._fields),
        {source: diagnosis.words for source, diagnosis in judged.diagnoses.items()},
        reading.remarks,
        judged.judgements,
    )


def read_files(sources: Sequence[Source], told: Told) -> Reading:
    """Reads the claims of all the files into one reading. A file named twice counts once.

    Raises InputError with the problems of every file.
    """
    problems, trials = Problems(), None
    with problems.caught():
        if told.game is not None:
            told = replace(told, game=open_game(told.game))
    with problems.caught("trials "):
        trials = None if told.trials is None else parse_whole(told.trials, 1, MAX_TRIALS)
    problems.raise_any()
    readings = []
    for source in {_identity(source): source for source in sources}.values():
        with problems.caught():
            reading = read_claims(source, **vars(told) | {"trials": trials})
            readings.append(_with_distinct_source(reading, source, sources))
    problems.raise_any()
    return Reading(
        tuple(claim for reading in readings for claim in reading.claims),
        tuple(remark for reading in readings for remark in reading.remarks),
        tuple(number for reading in readings for number in reading.unchecked),
        tuple(draft for reading in readings for draft in reading.drafts),
    )


def _identity(source: Source) -> object:
    """Returns a key that is equal for two mentions of one path, or of one table in memory."""
    return source if isinstance(source, str | Path) else id(source)


def _with_distinct_source(reading: Reading, file: Source, files: Iterable[Source]) -> Reading:
    """Names the reading's numbers by the file's whole path, if another file has the same name."""
    if not isinstance(file, str | Path):
        return reading
    name, paths = Path(file).name, [other for other in files if isinstance(other, str | Path)]
    if not any(other != file and Path(other).name == name for other in paths):
        return reading
    return Reading(
        tuple(replace(c, source=str(file)) if c.source == name else c for c in reading.claims),
        reading.remarks,
        tuple(n._replace(source=str(file)) if n.source == name else n for n in reading.unchecked),
        reading.drafts,
    )
