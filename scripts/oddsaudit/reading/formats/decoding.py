"""From bytes to text, in the encodings that editors and spreadsheets save."""

import codecs
import re

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats.archives import PASSWORD

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_SCAN = "a picture holds no text; type its table into a CSV file"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a newer file with a password
_OTHER_FORMATS = {
    b"{\\rtf": "this is a rich-text document; save it as .docx",
    b"From: <Saved by": "this is a web archive; save the page as HTML, or print it to PDF",
    b"bplist0": "this is a web archive; save the page as HTML, or print it to PDF",
    _OLD_OFFICE: "this is an old .xls or .doc file; save it as .xlsx or .docx",
    b"\x1f\x8b": "this file is compressed; unpack it first",
    b"\x89PNG": _SCAN,
    b"\xff\xd8\xff": _SCAN,
}
_CHARSET = re.compile(rb"<meta[^<>]{1,200}charset=[\"']?([\w-]{1,30})", re.IGNORECASE)
_SAMPLE = 4096
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # in text saved from a terminal


def decode(content: bytes, name: str) -> tuple[str, tuple[str, ...]]:
    """The text, and a remark if its encoding had to be guessed."""
    if content.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise InputError(f"{name}: this file {PASSWORD}")
    start = content[:_SAMPLE].lstrip().lower()
    for signature, cause in _OTHER_FORMATS.items():
        if start.startswith(signature.lower()):
            raise InputError(f"{name}: {cause}")
    declared = declared_encoding(content)
    remarks: tuple[str, ...] = ()
    try:
        text = content.decode(declared or "utf-8")
    except UnicodeDecodeError as error:
        if declared:
            raise InputError(
                f"{name}: starts as {error.encoding.upper()} text, but is damaged "
                f"at byte {error.start + 1:,}"
            ) from None
        guess = "Windows-1255" if _is_hebrew(content) else "Windows-1252"
        encoding = _charset_of_page(content) or guess
        text = content.decode(encoding, errors="replace")
        remarks = (f"{name}: not UTF-8, so read as {encoding}",)
    return _without_controls(text, name), remarks


def _without_controls(text: str, name: str) -> str:
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > 2:
        raise InputError(f"{name}: holds binary data, not text, a workbook or a document")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{name}, line {line}: a zero byte; the file is binary or damaged")
    return _COLOUR.sub("", text).removesuffix("\x1a")  # DOS ends a file with Ctrl-Z


def declared_encoding(content: bytes) -> str | None:
    """By the byte-order mark, or by the high bytes of UTF-16: 0 for Latin and 5 for Hebrew."""
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    for offset, encoding in enumerate(("utf-16-be", "utf-16-le")):
        high = content[offset:_SAMPLE:2]
        if high.count(0) + high.count(5) > 0.8 * len(high):
            return encoding
    return None


def _charset_of_page(content: bytes) -> str | None:
    """What a web page declares, unless that is UTF-8 or Latin-1, which stands for Windows-1252."""
    found = _CHARSET.search(content, 0, _SAMPLE)
    charset = found[1].decode() if found else ""
    is_other = re.fullmatch(
        r"windows-125[0-8]|iso-8859-([2-9]|1[013-6])|shift_jis|euc-(jp|kr)|gb(k|2312)|big5|koi8-r",
        charset.lower(),
    )
    return charset if is_other else None


def _is_hebrew(content: bytes) -> bool:
    """Accented Latin letters stand among plain ones; Hebrew letters stand by themselves."""
    mixed = re.search(rb"[A-Za-z][\xe0-\xfa]|[\xe0-\xfa][A-Za-z]", content)
    return not mixed and len(set(content) & set(range(0xE0, 0xFB))) >= 2
