"""Lines that a program prints after its games, such as "Done!" or an average."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto

from oddsaudit.base.fields import quote

Block = tuple[int, str, int]  # the number of its first line, whole lines, and how many

_MOST_LINES = 40


class Line(Enum):
    GAME = auto()
    WORDS = auto()
    OTHER = auto()  # skipped only below words, since it may be a game that was cut off


def without_closing(
    blocks: Iterable[Block], kind_of: Callable[[str], Line], remarks: list[str]
) -> Iterator[Block]:
    held: Block | None = None
    for block in blocks:
        if held and block[2] <= _MOST_LINES:
            block = held[0], held[1] + block[1], held[2] + block[2]
        elif held:
            yield held
        held = block
    if held:
        yield _cut(held, kind_of, remarks)


def _cut(block: Block, kind_of: Callable[[str], Line], remarks: list[str]) -> Block:
    start, text, count = block
    lines, closing = text.rsplit("\n", _MOST_LINES + 1)[:-1], 0
    for back, line in enumerate(reversed(lines[-_MOST_LINES:]), 1):
        if (kind := kind_of(line)) is Line.GAME:
            break
        closing = back if kind is Line.WORDS else closing
    kept = len(lines) - closing
    for number, line in enumerate(lines[kept:], start + count - closing):
        if line.strip():
            remarks.append(f"line {number}: skipped {quote(line)}, below the last game")
    return start, "".join(f"{line}\n" for line in lines[:kept]), count - closing
