"""Opens a file of claims, games or spins, to be read whole or line by line."""

import gzip
import io
import sys
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TextIO, TypeAlias

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits
from oddsaudit.reading.formats.decoding import decode, encoding_of

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | str | IO[bytes] | IO[str] | DataFrame"

_CHUNK = 1 << 18
_GZIP = b"\x1f\x8b"


class OpenFile:
    """Gives a file's bytes once, by `lines` or by `content`, and unpacks them if they are gzip.

    `start` and `head` show how the file begins, and do not use it up.
    """

    def __init__(self, chunks: Iterable[bytes], name: str) -> None:
        self.name = name
        self._rest: io.BufferedIOBase = io.BufferedReader(_ChunkStream(chunks))
        self.start = self._read()
        if self.start.startswith(_GZIP):
            packed = chain([self.start], iter(self._rest.read1, b""))
            self._rest = gzip.GzipFile(fileobj=io.BufferedReader(_ChunkStream(packed)))
            self.start = self._read()

    @cached_property
    def head(self) -> str:
        """Gives the first 256 kB as text, from which the format can be told."""
        return self.start.decode(encoding_of(self.start, _CHUNK), "replace")

    def lines(self) -> TextIO:
        """Returns the text as a stream, of any length. Raises InputError if it is no text."""
        decode(self.start, self.name)
        stream = io.BufferedReader(_ChunkStream(self._chunks()), _CHUNK)
        return io.TextIOWrapper(stream, encoding_of(self.start, _CHUNK), "replace")

    def content(self) -> bytes:
        """Returns all the bytes. Raises InputError as soon as they pass the limit."""
        content = io.BytesIO()
        for chunk in self._chunks():
            content.write(chunk)
            limits.BYTES.check(content.tell(), self.name)
        return content.getvalue()

    def _chunks(self) -> Iterator[bytes]:
        """Yields all the bytes in chunks, beginning with the start that was already read."""
        return chain([self.start], iter(self._read, b""))

    def _read(self) -> bytes:
        """Reads the next chunk, which is empty at the end. Raises InputError for damaged gzip."""
        try:
            return self._rest.read(_CHUNK)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(f"{self.name}: this compressed file is damaged") from None


@contextmanager
def open_file(source: Source, name: str | None = None) -> Iterator[OpenFile]:
    """Opens a path, an open file, or "-" for standard input. Any failure is an InputError."""
    with closing(_chunks_of(source)) as chunks:
        yield OpenFile(chunks, name or name_of(source))


def name_of(source: Source) -> str:
    """Returns what messages call a source: a file's name without its folder, or "standard input".

    Bytes of a name that are not UTF-8 are replaced, so that it can be printed.
    """
    if is_frame(source):
        return "DataFrame"
    path = source if isinstance(source, Path | str) else getattr(source, "name", None)
    if path in ("-", "<stdin>"):
        return "standard input"
    if not isinstance(path, Path | str):
        return "open file"
    return (Path(path).name or str(path)).encode(errors="surrogateescape").decode(errors="replace")


def is_frame(source: object) -> bool:
    """Tells whether the source is a pandas DataFrame, without importing pandas."""
    pandas = sys.modules.get("pandas")  # whoever holds a frame has imported it
    return pandas is not None and isinstance(source, pandas.DataFrame)


def _chunks_of(source: Any) -> Generator[bytes]:
    """Yields the bytes of a path, an open file or "-", and turns any failure into InputError."""
    stream = (sys.stdin.buffer if sys.stdin else io.BytesIO()) if source == "-" else source
    is_open = hasattr(stream, "read")
    where = name_of(source) if is_open else source
    try:
        with nullcontext(stream) if is_open else Path(source).open("rb") as file:
            while chunk := file.read(_CHUNK):
                yield chunk.encode(errors="replace") if isinstance(chunk, str) else chunk
    except FileNotFoundError:
        raise InputError(f"{where}: there is no such file") from None
    except IsADirectoryError:
        raise InputError(f"{where}: this is a folder; name a file in it") from None
    except UnicodeDecodeError:
        raise InputError(f'{where}: cannot be read as text; open it with the mode "rb"') from None
    except (OSError, ValueError) as error:  # a closed file raises ValueError
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{where}: cannot be read ({cause})") from None


class _ChunkStream(io.RawIOBase):
    """Presents a series of chunks of bytes as a binary file that can be read."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._left = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        """Fills the buffer from the current chunk, and returns how many bytes it put there."""
        self._left = self._left or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._left))
        buffer[:size], self._left = self._left[:size], self._left[size:]
        return size
