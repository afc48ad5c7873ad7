"""A bundle is a zip of the files to publish. Publishing replaces all of them, or none."""

import io
import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oddsaudit.base.files import DamagedFileError, write_atomically, write_draft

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


def disagreements(bundle: Path) -> list[dict[str, Any]]:
    """The tests that fail in a bundled report."""
    return list(json.loads(read_bundle(bundle)[SUMMARY])["disagreements"])


def is_intact(bundle: Path) -> bool:
    try:
        read_bundle(bundle)
    except (OSError, DamagedFileError):
        return False
    return True


def is_published(bundle: Path, output: Path) -> bool:
    try:
        return all((output / n).read_bytes() == data for n, data in read_bundle(bundle).items())
    except (OSError, DamagedFileError):
        return False


def publish(files: Mapping[str, bytes], output: Path) -> None:
    """Everything is on disk before anything is replaced, so a full disk changes nothing."""
    outdated = _earlier_tables(output) - files.keys() if SUMMARY in files else set()
    drafts: dict[str, Path] = {}
    try:
        # The summary goes last: whoever sees a new one finds the new report beside it.
        for name in sorted(files, key=lambda name: name == SUMMARY):
            drafts[name] = write_draft(output / name, files[name])
        for name, draft in drafts.items():
            draft.replace(output / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    for name in outdated:
        (output / name).unlink(missing_ok=True)


def _earlier_tables(output: Path) -> set[str]:
    """Only tables that an earlier build listed as its own: other files may be the user's."""
    try:
        names = json.loads((output / SUMMARY).read_bytes())["tables"]
        return {name for name in names if re.fullmatch(r"tables/\w+\.csv", name)}
    except (OSError, ValueError, KeyError, TypeError):
        return set()
