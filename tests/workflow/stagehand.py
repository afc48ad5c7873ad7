"""Starts real processes in a copy of the project, and holds a job still for a fault to hit."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

_END = "def _confirm("
# Goes into the copy's job runner, before each result. Renaming the order lets only one job take it.
_HOLD = """
def _make(output, *rest, make=_make):
    import os, sys, time
    order, held = Path({folder!r}, "hold"), Path({folder!r}, f"held-{{os.getpid()}}")
    try:
        if all(word in f"{{sys.argv}} {{output}}" for word in order.read_text().splitlines()):
            order.rename(held)
    except FileNotFoundError:
        pass
    while held.exists():
        time.sleep(0.05)
    make(output, *rest)
"""


class Stagehand:
    def __init__(self, project):
        self.project, self.started = project, []
        self.folder = project.folder / "stage"
        self.folder.mkdir()
        hold = _HOLD.format(folder=str(self.folder))
        project.edit("workflow/running.py", _END, f"{hold}\n{_END}")

    def start(self, module, *arguments, wrapper=()):
        """In a session of its own, so with no terminal. Its output is kept in `log`."""
        log = self.folder / f"{len(self.started)}.log"
        environment = self.project.environment
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # compiling costs every job a while
        with log.open("w") as stream:
            process = subprocess.Popen(
                [*wrapper, sys.executable, "-m", module, *map(str, arguments)],
                cwd=self.project.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                # A background job of a shell would hand on its deafness to Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        process.log = log
        self.started.append(process)
        return process

    def start_and_hold(self, job, *command, **options):
        """Returns the command, and its job that has all the words in `job`, now standing still."""
        (self.folder / "hold").write_text("\n".join(job))
        earlier = set(self.folder.glob("held-*"))
        process = self.start(*command, **options)
        wait_until(lambda: set(self.folder.glob("held-*")) - earlier or process.poll() is not None)
        assert process.poll() is None, process.log.read_text()
        (held,) = set(self.folder.glob("held-*")) - earlier
        return process, psutil.Process(int(held.name.removeprefix("held-")))

    def release(self, job):
        (self.folder / f"held-{job.pid}").unlink()

    def close(self):
        """Ends whatever is left of the process groups that were started here."""
        for process in self.started:
            if process.poll() is None or _members(process.pid):
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()


def finish(process, status):
    """Waits for the exit status, and returns the output."""
    process.wait(timeout=600)
    output = process.log.read_text()
    assert process.returncode == status, output
    return output


def wait_for_orphans(process):
    wait_until(lambda: not _members(process.pid))


def wait_until(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def _members(group):
    members = []
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) == group and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                members.append(pid)
    return members
