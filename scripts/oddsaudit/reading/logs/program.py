"""Runs a user's program and hands on what it prints. Nothing that it started outlives it."""

import os
import selectors
import subprocess
import time
import uuid
from collections.abc import Generator
from contextlib import suppress

import psutil

from oddsaudit.base.errors import RunError
from oddsaudit.base.fields import quote

_MARK = "ODDSAUDIT_RUN"  # in the environment of all that a program starts
_CHUNK = 1 << 16
_ERRORS_KEPT = 2000  # bytes
_LINES_SHOWN = 3
_QUIET_SECONDS = 1.0  # after which a program that has ended is not waited for, if a child hangs on


def output_of(command: str, seconds: float) -> Generator[bytes]:
    """Runs a shell command, and yields its standard output as it comes.

    Raises RunError if the program fails, or has not ended after so many seconds.
    """
    pipe, mark = subprocess.PIPE, uuid.uuid4().hex
    with subprocess.Popen(
        command,
        shell=True,
        stdin=subprocess.DEVNULL,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
        env=os.environ | {_MARK: mark},
    ) as process:
        try:
            errors = yield from _read(process, time.monotonic() + seconds)
        except subprocess.TimeoutExpired:
            raise RunError(
                f"{quote(command)} had not ended after the limit of {seconds:g} s. "
                "It was stopped; look for a game that never ends, or raise --timeout"
            ) from None
        finally:
            _end_all(process.pid, mark)
    if process.returncode:
        raise RunError(_crash(command, process.returncode, errors))


def _end_all(session: int, mark: str) -> None:
    """Kills the processes that are in a program's session or bear its mark, and their children."""
    ended: set[psutil.Process] = set()
    while left := _started_by(session, mark) - ended:  # one may have forked in the meantime
        for process in left:
            with suppress(psutil.Error):
                process.kill()
        ended |= left


def _started_by(session: int, mark: str) -> set[psutil.Process]:
    """Returns the processes in a program's session or with its mark, and their children."""
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getsid(process.pid) == session or process.environ().get(_MARK) == mark:
                found |= {process, *process.children(recursive=True)}
    return found


def _read(process: "subprocess.Popen[bytes]", deadline: float) -> Generator[bytes, None, bytes]:
    """Yields a process's standard output, and returns the end of its standard error.

    Raises TimeoutExpired at the deadline.
    """
    assert process.stdout and process.stderr
    errors = b""
    with selectors.DefaultSelector() as pipes:
        for pipe in process.stdout, process.stderr:
            pipes.register(pipe, selectors.EVENT_READ)
        while pipes.get_map():
            if (left := deadline - time.monotonic()) <= 0:
                raise subprocess.TimeoutExpired(process.args, 0)
            ready = pipes.select(min(left, _QUIET_SECONDS))
            if not ready and process.poll() is not None and not pipes.select(0):
                break
            for key, _ in ready:
                if not (chunk := os.read(key.fd, _CHUNK)):
                    pipes.unregister(key.fileobj)
                elif key.fileobj is process.stdout:
                    yield chunk
                else:
                    errors = (errors + chunk)[-_ERRORS_KEPT:]
    process.wait(max(0, deadline - time.monotonic()))
    return errors


def _crash(command: str, status: int, errors: bytes) -> str:
    """Words the failure of a program, with the last lines of its standard error."""
    how = f"was ended by signal {-status}" if status < 0 else f"ended with exit status {status}"
    lines = [line.strip() for line in errors.decode(errors="replace").splitlines()]
    said = [line for line in lines if line.strip("^~ ")][-_LINES_SHOWN:]
    return f"{quote(command)} {how}" + (f". Its last words: {' / '.join(said)}" if said else "")
