"""Runs the command line inside the test's process, and follows a page of the docs."""

import contextlib
import io
import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from oddsaudit.cli.main import main

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests" / "data" / "inputs"

_FILE = r"`(\w+\.\w+)`:\n\n```(?!console)\w+\n((?s:.*?))```"
_COMMAND = r"^\$ oddsaudit (.*)\n((?:(?!\$ |```).*\n)*)"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def oddsaudit(*words, stdin=""):
    out, err = io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["oddsaudit", *map(str, words)]),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        mock.patch.dict("os.environ", COLUMNS="100"),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as end:
            return Outcome(end.code, out.getvalue(), err.getvalue())
    raise AssertionError("the command gave no exit status")


def follow(page):
    """Save the page's files here and run its commands. "..." stands for lines left out."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    steps = re.findall(f"{_FILE}|{_COMMAND}", text, re.MULTILINE)
    for name, content, command, shown in steps:
        if name:
            Path(name).write_text(content, encoding="utf-8")
            continue
        _, out, err = oddsaudit(*shlex.split(command))
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, out + err, re.DOTALL), f"{command}\n{out}{err}"
    return sum(bool(command) for _, _, command, _ in steps)
