"""Locates the shipped files of numbers that others printed, and says whom to credit."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent
ARTICLES = FOLDER / "articles.csv"
LITERATURE = FOLDER / "literature.csv"
FORMULAS = FOLDER / "formulas.yaml"
WORKED_SUMS = FOLDER / "worked_sums.csv"
SECOND_HAND = ("nahin", "blatt", "feinerman", "trachtenberg", "nemiroff")  # seen only as quoted


class Citation(NamedTuple):
    """Holds a source's short name for running text, and its full reference."""

    author: str
    reference: str


# By the `source` column of the files in this folder.
SOURCES = {
    "lost_math_lessons": Citation(
        "Lost Math Lessons",
        "“Old Maid”, Lost Math Lessons, 14 December 2016. "
        "https://lostmathlessons.blogspot.com/2016/12/old-maid.html",
    ),
    "nahin": Citation(
        "Paul J. Nahin",
        "Paul J. Nahin, “Is Dreidel Fair?”, chapter 9 of Will You Be Alive 10 Years from Now?, "
        "Princeton University Press, 2014. The table of p. 81, as quoted at "
        "https://mathjokes4mathyfolks.wordpress.com/2015/12/04/dreidel-is-not-fair/",
    ),
    "iwai": Citation(
        "iwai-masaka.jp", "A simulation of four-player babanuki. http://iwai-masaka.jp/56051.html"
    ),
    "blatt": Citation(
        "Ben Blatt", "Ben Blatt, Slate, December 2014; the figure as quoted by others."
    ),
    "wayne": Citation(
        "Hillel Wayne",
        "Hillel Wayne, on modelling dreidel formally. "
        "https://buttondown.com/hillelwayne/archive/formally-modeling-dreidel-the-sequel",
    ),
    "feinerman": Citation(
        "Feinerman",
        "Feinerman, “An Ancient Unfair Game”, 1976. The formula as quoted at "
        "https://gist.github.com/bbolker/7dd20df15650709288193402894ee484",
    ),
    "trachtenberg": Citation(
        "Trachtenberg",
        "Trachtenberg’s 1996 sequel to Feinerman, as summarised at "
        "https://mathtourist.blogspot.com/2020/12/fair-play-and-dreidel.html",
    ),
    "nemiroff": Citation(
        "Robert and Eva Nemiroff",
        "Robert and Eva Nemiroff, “Dreidel Fairness Study”, 2016. The counts as quoted at "
        "https://gottwurfelt.com/2016/12/14/i-made-it-out-of-clay/",
    ),
}


def author(source: str) -> str:
    """Returns what a report calls a source: its author if it is a shipped one, else its name."""
    return SOURCES[source].author if source in SOURCES else source
