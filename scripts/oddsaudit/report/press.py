"""Draws a PDF in a second process, while the first one makes the report's other files."""

import gc
import sys
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import IO, Self, cast

from oddsaudit.base.errors import RunError
from oddsaudit.base.terminal import errors_as_messages
from oddsaudit.report.pdf import to_pdf


class Press:
    """Enter it early: it loads WeasyPrint while it waits for the page."""

    def __enter__(self) -> Self:
        command = [sys.executable, "-P", "-m", __name__]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE)
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self._process.kill()

    def send(self, html: str) -> None:
        page, self._process.stdin = cast(IO[bytes], self._process.stdin), None
        with suppress(BrokenPipeError), page:  # `receive` then gives the cause
            page.write(html.encode())

    def receive(self) -> bytes:
        pdf, said = self._process.communicate()
        if self._process.returncode:
            cause = said.decode(errors="replace").strip().rpartition("\n")[2]
            raise RunError(cause.removeprefix("error: ") or "the drawing of the PDF was stopped")
        return pdf


if __name__ == "__main__":
    gc.set_threshold(1_000_000)  # layout makes many objects and little garbage
    with errors_as_messages():
        to_pdf("")
        sys.stdout.buffer.write(to_pdf(sys.stdin.buffer.read().decode()))
    gc.freeze()
