"""Locks that the operating system lifts when their process dies. No child inherits one."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from oddsaudit.base.errors import RunError

_GLANCE_SECONDS = 1  # another process may hold a lock just to see whether it is free
_taken: dict[Path, BaseFileLock] = {}


def try_lock(path: Path, patience: float = _GLANCE_SECONDS) -> BaseFileLock | None:
    """Takes the lock, or returns None if a live process holds it.

    Keep the result: the lock is released when it is garbage collected.
    """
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


def take_working_folder(folder: Path) -> None:
    """Locks the folder for the life of this process. Raises RunError if a build has it.

    This replaces Snakemake's own locks. Those outlive a kill, and Snakemake lifts them by
    deleting every workflow's in the folder.
    """
    (folder / ".snakemake").mkdir(exist_ok=True)
    lock = _taken.get(folder) or try_lock(folder / ".snakemake" / "oddsaudit.lock")
    if lock is None:
        raise RunError(f"another build is running in {folder}")
    _taken[folder] = lock
