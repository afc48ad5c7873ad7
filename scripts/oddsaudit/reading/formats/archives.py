"""Office files are ZIP archives of XML. Tells which kind one is, before any of it is parsed."""

import io
import re
import zipfile
from typing import Literal

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats import limits

SIGNATURE = b"PK\x03\x04"
PASSWORD = "is locked with a password; save a copy without one"

_STRICT = b"purl.oclc.org/ooxml/"
_ODS = b"application/vnd.oasis.opendocument.spreadsheet"


def kind_of(content: bytes, name: str) -> Literal["xlsx", "docx", "ods"]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        # zipfile unpacks no more than the size that a part declares.
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in archive.infolist()), name)
        parts = archive.namelist()

        def read(part: str) -> bytes:
            return archive.read(part) if part in parts else b""

        locked = any(part.flag_bits & 1 for part in archive.infolist())
        if locked or b"encryption-data" in read("META-INF/manifest.xml"):
            raise InputError(f"{name}: this file {PASSWORD}")
        if _STRICT in read("_rels/.rels"):
            raise InputError(
                f"{name}: this file is in the format Strict Open XML; "
                "save it as an ordinary Excel workbook or Word document"
            )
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
