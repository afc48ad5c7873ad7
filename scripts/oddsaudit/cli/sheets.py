"""Defines the option --pdf, which writes one chapter as a document of its own."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oddsaudit.base.errors import InputError
from oddsaudit.base.files import write_atomically

if TYPE_CHECKING:
    from oddsaudit.report.document import Chapter

PdfOption = Annotated[
    str | None, typer.Option("--pdf", metavar="OUT", help="Also write the findings as a PDF.")
]


def check_destination(
    out: str,
    inputs: Iterable[str],
    option: str = "--pdf",
    suffix: str = ".pdf",
    may_replace: bool = True,
) -> None:
    """Raises InputError, before any work is done, if `out` is no good file to write to."""
    try:
        objection = _objection(Path(out), [Path(name) for name in inputs if name != "-"], suffix)
        if not (objection or may_replace) and Path(out).exists():
            objection = "this file exists, and may hold your work; remove it or choose another name"
    except OSError as error:
        objection = str(error.strerror).lower()
    if objection:
        raise InputError(f"{option} {out}: {objection}")


def write_sheet(out: str, chapter: "Chapter") -> None:
    """Writes one chapter to `out` as a PDF of its own."""
    from oddsaudit.report.document import render_sheet
    from oddsaudit.report.pdf import to_pdf

    write_atomically(Path(out), to_pdf(render_sheet(chapter)))


def _objection(out: Path, inputs: list[Path], suffix: str) -> str | None:
    """Says in words why `out` should not be written, or returns None if it may be."""
    if out.is_dir():
        return f"this is a folder; name a file, such as sheet{suffix}"
    if out.exists() and any(path.exists() and path.samefile(out) for path in inputs):
        return "this is an input, and would be overwritten"
    # Also saves the table of someone who types `--pdf table.csv` and forgets OUT.
    if out.suffix.lower() != suffix:
        return f"the name must end in {suffix}"
    if not out.parent.is_dir():
        return f"there is no folder {out.parent}"
    if not os.access(out.parent, os.W_OK):
        return f"the folder {out.parent} cannot be written to"
    return None
