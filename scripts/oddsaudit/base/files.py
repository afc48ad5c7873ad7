"""Writing files so that a crash leaves the old content or the new, and noticing damage later."""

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
    """A sealed file is truncated or does not match its checksum."""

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
    """A full disk's error names no file, and any other would name the draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def is_writable(folder: Path) -> bool:
    """Whether files can be made there, once the folder itself is made."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def write_atomically(path: Path, content: bytes | str) -> None:
    with drafted(path, content):
        pass


def remove_drafts(*folders: Path) -> None:
    """Those that a kill left between writing a file and giving it its name."""
    for folder in folders:
        for draft in folder.glob(f".*.{'[0-9a-f]' * 8}.draft"):
            draft.unlink(missing_ok=True)


def digest(content: object) -> str:
    """A SHA-256 of anything that JSON can hold, the same on every machine."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def write_sealed(path: Path, content: object) -> None:
    """Write JSON together with its checksum. Keys must be strings."""
    sealed = {"sha256": digest(content), "content": content}
    write_atomically(path, json.dumps(sealed, separators=(",", ":")))


def read_sealed(path: Path) -> Any:
    try:
        sealed = json.loads(path.read_bytes())
        if sealed["sha256"] == digest(sealed["content"]):
            return sealed["content"]
    except (ValueError, KeyError, TypeError):
        pass
    raise DamagedFileError(path)


def source_names(files: Sequence[str]) -> list[str]:
    """Each file's name, with as many of its folders as it takes to tell it from the others."""
    paths = [Path(file.encode(errors="replace").decode()).parts for file in files]

    def shortest(parts: tuple[str, ...]) -> str:
        others = [other for other in paths if other != parts]
        depths = (n for n in count(1) if all(other[-n:] != parts[-n:] for other in others))
        return str(Path(*parts[-next(depths) :]))

    return list(map(shortest, paths))
