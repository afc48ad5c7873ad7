"""Reads the pages of the manual: their fenced blocks, and the files that they tell one to save."""

import re
from pathlib import Path
from typing import NamedTuple

from tests.project import ROOT

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_BLOCK = re.compile(r"(?:`(\w+\.\w+)`:\n\n)?^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


class Fenced(NamedTuple):
    file: str  # named just before the block, as in "Save it as `pig.py`:"; otherwise empty
    language: str
    text: str


def blocks_of(page):
    return [Fenced(*found) for found in _BLOCK.findall(page.read_text(encoding="utf-8"))]


def save_files(page):
    for block in blocks_of(page):
        if block.file:
            Path(block.file).write_text(block.text, encoding="utf-8")
