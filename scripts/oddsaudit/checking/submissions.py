"""Finds the files that were handed in, and names each so that its author can be told."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from oddsaudit.base.files import source_names
from oddsaudit.reading.formats.opening import name_of

_LEFT_BY_TOOLS = (".", "~$", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
# Their numbers are no results. A language that is not here is merely unreadable.
_PROGRAMS = {".py", ".r", ".js", ".ts", ".java", ".c", ".cpp", ".jl", ".m", ".pl", ".awk", ".sh"}


class Submission(NamedTuple):
    """One file that was handed in."""

    name: str
    path: str  # "-" is standard input
    objection: str = ""  # why it is not opened, with the remedy


def submissions_in(arguments: Sequence[str]) -> list[Submission]:
    """Returns each file among these files and folders once.

    One in a folder is named by its path from there.
    """
    given = list(dict.fromkeys(arguments))
    found: list[Submission] = []
    for path, name in zip(given, source_names(given), strict=True):
        if path != "-" and os.path.isdir(path):  # noqa: PTH112 (never raises)
            found += _in_folder(path, name, "" if len(given) == 1 else f"{name}/")
        else:
            found.append(_file(name_of(path) if path == "-" else name, path))
    return list({Path(each.path).absolute(): each for each in found}.values())


def _in_folder(folder: str, name: str, prefix: str) -> Iterator[Submission]:
    """Yields the files in a folder and its subfolders, by name, without what tools leave there.

    A link is not followed: it could put a line of any private file on its author's page.
    """
    try:
        with os.scandir(folder) as listing:
            entries = [each for each in listing if not each.name.startswith(_LEFT_BY_TOOLS)]
    except OSError as error:
        yield Submission(name, folder, f"cannot be read ({error.strerror})")
        return
    if not entries:
        yield Submission(name, folder, "there is no file in this folder")
    for entry in sorted(entries, key=lambda entry: entry.name.casefold()):
        own = prefix + name_of(entry.path)
        if entry.is_dir(follow_symlinks=False):
            yield from _in_folder(entry.path, own, f"{own}/")
        elif entry.is_file(follow_symlinks=False):
            yield _file(own, entry.path)
        else:
            objection = "a link or a pipe in a folder is not opened; to check it, name it itself"
            yield Submission(own, entry.path, objection)


def _file(name: str, path: str) -> Submission:
    """Makes a file's submission, with an objection if it is a program and not its output."""
    if Path(path).suffix.lower() in _PROGRAMS:
        remedy = "hand in what it prints, or run it with --run"
        return Submission(name, path, f"this is a program, and was not run; {remedy}")
    return Submission(name, path)
