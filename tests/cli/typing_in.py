"""Runs the command line inside the test's process."""

import contextlib
import io
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from oddsaudit.cli.main import main

ROOT = Path(__file__).parents[2]
INPUTS = ROOT / "tests" / "data" / "inputs"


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
