"""A bundle is a zip of the files to publish. Publishing replaces all of them, or none."""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from oddsaudit.base.files import DamagedFileError, drafted, write_atomically

SUMMARY = "summary.json"


def write_bundle(path: Path, files: Mapping[str, bytes | str]) -> None:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    write_atomically(path, content.getvalue())


def read_bundle(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except (zipfile.BadZipFile, EOFError, NotImplementedError):
        raise DamagedFileError(path) from None


def failures(bundle: Path) -> dict[str, list[str]]:
    """Lists what fails in a bundled report, under a heading for each kind of failure."""
    summary = json.loads(read_bundle(bundle).get(SUMMARY, "{}"))
    tests = list(map(_name_test, summary.get("disagreements", ())))
    kinds = {
        f"simulation disagrees with theory in {len(tests)} of the tests": tests,
        "the self-check failed": summary.get("selfcheck", {}).get("failures"),
    }
    return {heading: details for heading, details in kinds.items() if details}


def _name_test(test: Mapping[str, Any]) -> str:
    seat = f" seat {test['seat']}" if test["seat"] else ""
    return f"{test['game']} {test['params']} {test['metric']}{seat}: {test['test']} test"


def is_published(bundle: Path, output: Path) -> bool:
    """Whether the output folder holds every file of the bundle, unchanged."""
    try:
        return all((output / n).read_bytes() == data for n, data in read_bundle(bundle).items())
    except (OSError, DamagedFileError):
        return False


def publish(files: Mapping[str, bytes], output: Path) -> None:
    """Writes the files into the output folder, and removes the tables and figures they outdate.

    Everything is on disk before anything is replaced, so a full disk changes nothing.
    """
    outdated = _earlier_files(output) - files.keys() if SUMMARY in files else set()
    with ExitStack() as drafts:
        # The summary is renamed last: whoever sees a new one finds the new report beside it.
        for name in sorted(files, key=lambda name: name != SUMMARY):
            drafts.enter_context(drafted(output / name, files[name]))
    for name in outdated:
        (output / name).unlink(missing_ok=True)


def _earlier_files(output: Path) -> set[str]:
    """Lists the tables and figures that the last build's summary names as its own.

    Any other file in the folder may be the user's.
    """
    try:
        summary = json.loads((output / SUMMARY).read_bytes())
        names = [*summary["tables"], *summary.get("figures", [])]
        return {n for n in names if re.fullmatch(r"tables/\w+\.csv|figures/[\w-]+\.(svg|png)", n)}
    except (OSError, ValueError, KeyError, TypeError):
        return set()
