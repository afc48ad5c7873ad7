"""Commands whose output is closed, or lands on a full disk."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from oddsaudit.base.files import write_atomically
from oddsaudit.base.terminal import errors_as_messages

VERSION, MISTAKE = ["--version"], ["--no-such-option"]


def run(words, redirection="", **streams):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "oddsaudit", *words]
    ended = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **streams)
    return ended.returncode, ended.stderr


@pytest.mark.parametrize(
    "words", [VERSION, ["--help"], ["exact", "dreidel", "players=2", "--format", "csv"]]
)
def test_a_closed_pipe_is_no_error(words):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        assert run(words, stdout=pipe) == (0, "")


def test_closed_streams_leave_the_exit_status_as_it_is():
    assert run(VERSION, ">&- <&-") == (0, "")
    assert run(MISTAKE, ">&- 2>&-") == (2, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_an_error():
    assert run(VERSION, ">/dev/full") == (3, "error: standard output: No space left on device\n")


def test_a_full_disk_names_the_file(tmp_path, monkeypatch, capsys):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(SystemExit, match="3"), errors_as_messages():
        write_atomically(tmp_path / "report.pdf", "text")
    assert capsys.readouterr().err == f"error: {tmp_path}/report.pdf: No space left on device\n"
    assert not list(tmp_path.iterdir())


def test_a_bug_cannot_pass_for_a_finding():
    with pytest.raises(SystemExit, match="3"), errors_as_messages():
        raise ZeroDivisionError
