"""Reads and writes a history on disk. No run writes to an earlier one's files."""

import gzip
import hashlib
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from pydantic import ValidationError

from oddsaudit.base.errors import InputError, RunError
from oddsaudit.base.files import drafted, write_atomically
from oddsaudit.base.terminal import say
from oddsaudit.base.wording import listed
from oddsaudit.history.records import FORMAT, Results, Run, RunStatus, Series, StoredModel
from oddsaudit.workflow.locks import is_held, try_lock

INPUTS = "inputs/"
_RUN_FILE = re.compile(r"(\d{6,7})\.(json|results\.json\.gz)")


@dataclass(frozen=True)
class History:
    """Is the folder that keeps a series of reruns."""

    folder: Path
    _warned: set[str] = field(default_factory=set, compare=False, repr=False)

    def series(self) -> Series:
        """Reads series.json, or raises if it is missing, damaged or of a later format."""
        try:
            stored = json.loads(self._series_file.read_bytes())
            if stored["format"] <= FORMAT:
                return Series.model_validate(stored)
        except (FileNotFoundError, NotADirectoryError):
            advice = "" if self._numbers() else ", or begin a new series with `rerun --start`"
            raise InputError(
                f"there is no history in {self.folder}: restore its series.json{advice}"
            ) from None
        except (ValueError, KeyError, TypeError, ZeroDivisionError) as error:
            raise RunError(
                f"{_damage_in_words(self._series_file, error)}; restore it from a backup"
            ) from None
        raise InputError(
            f"the history in {self.folder} has format {stored['format']}, and this version reads "
            f"formats up to {FORMAT}; upgrade oddsaudit"
        )

    def check_unused(self) -> None:
        """Raises InputError if the folder holds a series already."""
        if self._series_file.exists() or self._numbers():
            raise InputError(f"{self.folder} holds a series already; leave out --start to go on")

    def start(self, alpha: Fraction) -> None:
        """Begins a series whose chance of ever raising a false alarm is at most `alpha`."""
        self.check_unused()
        self._write_series(Series(format=FORMAT, alpha=alpha, last_run=0))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Holds the history's lock, which every write needs. Raises RunError if it is taken."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise InputError(f"{self.folder} must be a folder, but a file is in its way") from None
        lock = try_lock(self._lock_file)
        if lock is None:
            raise RunError(f"another rerun is at work on {self.folder}")
        try:
            yield
        finally:
            lock.release()

    def next_number(self) -> int:
        return max([self.series().last_run, *self._numbers()]) + 1

    def reserve(self, run: Run) -> None:
        """Writes the record of a run that is beginning, so that its number is never used again."""
        write_atomically(self._run_file(run.run), _as_json(run))
        self._write_series(self.series().model_copy(update={"last_run": run.run}))

    @contextmanager
    def recording(self, run: Run, results: Results) -> Iterator[None]:
        """Writes a finished run's results at once, and its record only if the block succeeds.

        The record's disk space is taken before the block too.
        """
        content = results.model_dump_json(exclude_defaults=True).encode()
        write_atomically(self._results_file(run.run), gzip.compress(content, mtime=0))
        with drafted(self._run_file(run.run), _as_json(run)):
            yield

    def abandon(self, run: Run) -> None:
        """Records why a run did not finish, if it got as far as having a number."""
        if self._run_file(run.run).exists():
            self._results_file(run.run).unlink(missing_ok=True)
            write_atomically(self._run_file(run.run), _as_json(run))

    def keep_input(self, file_name: str, content: bytes) -> str:
        """Stores a copy of a file, once for each content, and returns its name in the history."""
        name = f"{INPUTS}{hashlib.sha256(content).hexdigest()[:12]}/{file_name}"
        copy = self.folder / name
        if not (copy.is_file() and copy.read_bytes() == content):
            write_atomically(copy, content)
        return name

    def runs(self, before: int | None = None) -> list[Run]:
        """Returns the record of every run that was ever begun, or of those below `before`.

        A run that is recorded as running, though no process is at work, comes back as interrupted.
        """
        alpha, end = self.series().alpha, before or self.next_number()
        runs = [self._read_run(number, alpha) for number in range(1, end)]
        live = runs[-1:] if before is None and self._is_at_work(runs) else []
        return [
            run.model_copy(update={"status": RunStatus.INTERRUPTED})
            if run.status is RunStatus.RUNNING and run not in live
            else run
            for run in runs
        ]

    def run(self, number: int) -> Run:
        runs = self.runs()
        if not 1 <= number <= len(runs):
            extent = f"runs 1 to {len(runs)}" if runs else "no runs"
            raise InputError(f"there is no run {number}: {self.folder} holds {extent}")
        return runs[number - 1]

    def results(self, runs: Sequence[Run]) -> Iterator[Results]:
        """Yields the results of those runs that finished, but for any damaged file."""
        return (results for _, results in self.with_results(runs))

    def with_results(self, runs: Sequence[Run]) -> Iterator[tuple[Run, Results]]:
        """Yields each of these runs that finished with its results, one at a time.

        A damaged file is left out with a warning, since it must not end a series.
        """
        for run in (run for run in runs if run.status.is_finished):
            path = self._results_file(run.run)
            try:
                yield run, Results.model_validate_json(gzip.decompress(path.read_bytes()))
            except (OSError, EOFError, ValueError, zlib.error) as error:
                self._warn(f"{_damage_in_words(path, error)}, so the file is left out")

    def _read_run(self, number: int, alpha: Fraction) -> Run:
        """Reads a run's record without any damaged field, or marks the run as lost if it must."""
        path = self._run_file(number)
        try:
            stored = json.loads(path.read_bytes())
            try:
                run = Run.model_validate(stored)
            except ValidationError as error:
                self._warn(_damage_in_words(path, error))
                run = _without(stored, _damaged_fields(error))
            if run.run == number:
                return run
            self._warn(f"{path}: the field run is damaged")
        except ValidationError:
            pass
        except (FileNotFoundError, ValueError, RecursionError) as error:
            self._warn(_damage_in_words(path, error))
        return Run(run=number, status=RunStatus.LOST, alpha=float(alpha / (number * (number + 1))))

    def _warn(self, message: str) -> None:
        """Prints a warning, but only once, though a run reads the records several times."""
        if message not in self._warned:
            self._warned.add(message)
            say(f"warning: {message}")

    def _is_at_work(self, runs: Sequence[Run]) -> bool:
        """Tells whether the last of the runs is still being made by a live process."""
        if not runs or runs[-1].status is not RunStatus.RUNNING or not self._lock_file.exists():
            return False
        with suppress(OSError):  # a reader need not have the right to write
            return is_held(self._lock_file)
        return False

    def _numbers(self) -> list[int]:
        """Returns the number of each run's file in the folder."""
        names = (path.name for path in self.folder.glob("runs/*"))
        return [int(found[1]) for found in map(_RUN_FILE.fullmatch, names) if found]

    def _write_series(self, series: Series) -> None:
        write_atomically(self._series_file, _as_json(series))

    @property
    def _series_file(self) -> Path:
        return self.folder / "series.json"

    @property
    def _lock_file(self) -> Path:
        return self.folder / "lock"

    def _run_file(self, number: int) -> Path:
        return self.folder / "runs" / f"{number:06}.json"

    def _results_file(self, number: int) -> Path:
        return self._run_file(number).with_suffix(".results.json.gz")


def _as_json(record: StoredModel) -> str:
    return json.dumps(record.model_dump(mode="json"), indent=2) + "\n"


def _damaged_fields(error: Exception) -> list[str]:
    """Returns the names of the fields that a validation error blames; none for other errors."""
    faults = error.errors() if isinstance(error, ValidationError) else []
    return list(dict.fromkeys(str(fault["loc"][0]) for fault in faults if fault["loc"]))


def _damage_in_words(path: Path, error: Exception) -> str:
    fields = _damaged_fields(error)
    if len(fields) > 1:
        return f"{path}: the fields {listed(fields)} are damaged"
    return (
        f"{path}: the field {fields[0]} is damaged" if fields else f"{path} is missing or damaged"
    )


def _without(stored: object, fields: Sequence[str]) -> Run:
    """Makes a run's record from stored data without these fields.

    A deviation means nothing without its threshold, and so goes with it.
    """
    unusable = {*fields, "deviation"} if "threshold" in fields else set(fields)
    sound = stored.items() if isinstance(stored, dict) else ()
    return Run.model_validate({name: value for name, value in sound if name not in unusable})
