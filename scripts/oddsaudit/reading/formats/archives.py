"""Checks an office file, which is a ZIP archive of XML, and tells its kind before it is parsed."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Literal

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits

SIGNATURE = b"PK\x03\x04"
PASSWORD = "is locked with a password; save a copy without one"

_CHUNK = 1 << 20
_PARSED = re.compile(r"(?!xl/(calcChain|pivotCache|externalLinks)).*\.(xml|rels)")
_STRICT = b"purl.oclc.org/ooxml/"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"


def kind_of(content: bytes, name: str) -> Literal["xlsx", "docx", "ods"]:
    """Tells from the names of its parts whether a ZIP archive is .xlsx, .docx or .ods.

    Raises InputError if it is none of these, is locked, or is past a limit.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile unpacks no more than the size that a part declares.
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in archive.infolist()), name)
        parts = archive.namelist()

        def read(part: str) -> bytes:
            return archive.open(part).read(_CHUNK) if part in parts else b""

        locked = any(part.flag_bits & 1 for part in archive.infolist())
        if locked or b"encryption-data" in read("META-INF/manifest.xml"):
            raise InputError(f"{name}: this file {PASSWORD}")
        if _STRICT in read("_rels/.rels"):
            raise InputError(
                f"{name}: this file is in the format Strict Open XML; "
                "save it as an ordinary Excel workbook or Word document"
            )
        _check_markup(archive, name)
        if read("mimetype").startswith(_ODS):
            return "ods"
    if any(re.fullmatch(r"xl/workbook\d*\.xml", part) for part in parts):
        return "xlsx"
    if any(re.fullmatch(r"word/document\d*\.xml", part) for part in parts):
        return "docx"
    raise InputError(
        f"{name}: this is an archive, or an office file of a kind that is not read; "
        "unpack it, or save it as .xlsx, .ods, .docx or PDF"
    )


def chunks_of(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """Yields an archived file's bytes by the megabyte, cut at the end of a row if it has rows."""
    rest = b""
    with archive.open(part) as stream:
        while chunk := stream.read(_CHUNK):
            chunk = rest + chunk
            end = chunk.rfind(b"row>") + 4 if b"row>" in chunk else len(chunk)
            rest = chunk[end:]
            yield chunk[:end]
    yield rest


def _check_markup(archive: zipfile.ZipFile, name: str) -> None:
    """Refuses XML with so many elements and attributes that it would fill the memory as a tree.

    A sheet's rows do not count, since they are read one at a time.
    """
    nodes = 0
    for part in archive.namelist():
        is_sheet = "worksheets/" in part or part == "content.xml"
        for chunk in chunks_of(archive, part) if _PARSED.fullmatch(part) else ():
            if len(chunk) >= _CHUNK and b"<" not in chunk:
                limits.CELL_LENGTH.check(len(chunk), name)
            if not (is_sheet and (chunk.endswith(b"row>") or b"<row " in chunk)):
                nodes += chunk.count(b"<") - chunk.count(b"</") + chunk.count(b'="')
                limits.MARKUP.check(nodes, name)
