"""Turns bytes into text, from any of the encodings that editors and spreadsheets save."""

import re

from oddsaudit.base.errors import InputError
from oddsaudit.reading.formats.archives import PASSWORD

_SCAN = "a picture holds no text; type its table into a CSV file"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapping of a newer file with a password
_OTHER_FORMATS = {
    b"{\\rtf": "this is a rich-text document; save it as .docx",
    b"From: <Saved by": "this is a web archive; save the page as HTML, or print it to PDF",
    b"bplist0": "this is a web archive; save the page as HTML, or print it to PDF",
    _OLD_OFFICE: "this is an old .xls or .doc file; save it as .xlsx or .docx",
    b"\x89PNG": _SCAN,
    b"\xff\xd8\xff": _SCAN,
}
_NARROW = ["utf_8", "cp1252", "cp1255"]
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_SAMPLE = 4096
_ENOUGH = 1 << 25  # bytes to tell an encoding by; the library holds each candidate's text
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MAY_DECLARE = re.compile(rb"coding|charset", re.IGNORECASE)  # in a file's first 8 kB
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")  # in text saved from a terminal


def decode(content: bytes, name: str) -> tuple[str, list[str]]:
    """Returns the bytes as text with plain line ends, and a remark if they were not Unicode.

    Raises InputError for a picture, an old Office file or other bytes that are no text.
    """
    if content.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise InputError(f"{name}: this file {PASSWORD}")
    start = content[:_SAMPLE].lstrip().lower()
    for signature, cause in _OTHER_FORMATS.items():
        if start.startswith(signature.lower()):
            raise InputError(f"{name}: {cause}")
    encoding = encoding_of(content)
    text = re.sub(r"\r\r?\n|\r", "\n", content.decode(encoding, "replace"))
    if "\0" in text or len(_CONTROL.findall(text, 0, _SAMPLE)) > 2:
        line = text.count("\n", 0, max(0, text.find("\0"))) + 1
        raise InputError(f"{name}, line {line}: this is no text; the file is binary or damaged")
    remark = f"{name}: not UTF-8, so read as {encoding.replace('cp125', 'Windows-125')}"
    text = without_colours(text).removesuffix("\x1a")  # DOS ends a file with Ctrl-Z
    return text, [] if encoding.startswith("utf") else [remark]


def without_colours(text: str) -> str:
    """Removes the escape codes with which a terminal colours text."""
    return _COLOUR.sub("", text)


def encoding_of(content: bytes, size: int = _ENOUGH) -> str:
    """Returns the likeliest encoding of the first `size` bytes, by charset-normalizer.

    First comes UTF-8, whose characters of several bytes hardly arise by chance, and then what the
    file declares. The library's own order, by tidiness, takes a small table with − for cp1252.
    """
    while size and content[size - 1 : size] > b"\x7f":  # the cut must not halve a character
        size -= 4
    content = content[:size]
    if content.isascii() and b"\0" not in content and not _MAY_DECLARE.search(content, 0, 1 << 13):
        return "utf_8_sig"
    from charset_normalizer import CharsetMatch, from_bytes  # slow to import
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(content)
    matches = from_bytes(
        content,
        threshold=99,  # no table is too messy to be text
        cp_isolation=_WIDE if b"\0" in content else [*_NARROW, declared or "utf_8"],
        cp_exclusion=["ascii", "latin_1"],  # a page that declares these means Windows-1252
        preemptive_behaviour=False,
    )

    def rank(match: CharsetMatch) -> tuple[bool, bool]:
        return match.encoding == "utf_8" and match.multi_byte_usage > 0, match.encoding == declared

    return max(matches, key=rank).encoding.replace("utf_8", "utf_8_sig") if matches else "cp1252"
