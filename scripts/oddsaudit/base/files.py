"""Writes files so that a crash leaves the old content or the new, and notices damage later."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from oddsaudit.base.errors import RunError


class DamagedFileError(RunError):
    """Says that a sealed file is truncated or does not match its checksum."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is truncated or corrupt")
        self.path = path


@contextmanager
def drafted(path: Path, content: bytes | str) -> Iterator[None]:
    """Puts `content` on disk under a hidden name, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.draft")
    try:
        with blamed_on(path), draft.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        yield
        with blamed_on(path):
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def blamed_on(path: Path) -> Iterator[None]:
    """Makes any OSError of the block name `path`, and not the hidden draft or no file at all."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def is_writable(folder: Path) -> bool:
    """Tells whether files can be made in the folder, which need not exist yet."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def write_atomically(path: Path, content: bytes | str) -> None:
    """Writes a file so that it has either all the new content, or else its old."""
    with drafted(path, content):
        pass


def remove_drafts(*folders: Path) -> None:
    """Deletes the hidden half-written files that a killed process left in these folders."""
    for folder in folders:
        for draft in folder.glob(f".*.{'[0-9a-f]' * 8}.draft"):
            draft.unlink(missing_ok=True)


def digest(content: object) -> str:
    """Returns a SHA-256 of anything that JSON can hold, the same on every machine."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def write_sealed(path: Path, content: object) -> None:
    """Writes JSON together with its checksum. Keys must be strings."""
    sealed = {"sha256": digest(content), "content": content}
    write_atomically(path, json.dumps(sealed, separators=(",", ":")))


def read_sealed(path: Path) -> Any:
    """Reads what `write_sealed` wrote, or raises DamagedFileError if the checksum fails."""
    try:
        sealed = json.loads(path.read_bytes())
        if sealed["sha256"] == digest(sealed["content"]):
            return sealed["content"]
    except (ValueError, KeyError, TypeError):
        pass
    raise DamagedFileError(path)


def source_names(files: Sequence[str]) -> list[str]:
    """Returns each file's name, with as many of its folders as tell it from the others."""
    paths = [Path(file.encode(errors="replace").decode()).parts for file in files]

    def shortest(parts: tuple[str, ...]) -> str:
        others = [other for other in paths if other != parts]
        depths = (n for n in count(1) if all(other[-n:] != parts[-n:] for other in others))
        return str(Path(*parts[-next(depths) :]))

    return list(map(shortest, paths))
