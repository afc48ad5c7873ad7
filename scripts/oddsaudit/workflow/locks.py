"""Locks that the operating system lifts when their process dies. No child inherits one."""

import shutil
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

_GLANCE_SECONDS = 1  # another process may hold a lock just to see whether it is free


def try_lock(path: Path, patience: float = _GLANCE_SECONDS) -> BaseFileLock | None:
    """None if a live process holds it. Keep the result: the lock goes when it is collected."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        return None
    return lock


def is_held(path: Path) -> bool:
    lock = try_lock(path, patience=0)
    if lock:
        lock.release()
    return lock is None


@cache
def take_working_folder(folder: Path) -> BaseFileLock | None:
    """For the life of this process. Snakemake's own locks are plain files, which outlive a kill."""
    state = folder / ".snakemake"
    state.mkdir(exist_ok=True)
    lock = try_lock(state / "oddsaudit.lock")
    if lock:
        shutil.rmtree(state / "locks", ignore_errors=True)
    return lock
