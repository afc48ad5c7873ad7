"""The four faces, and the ways in which people write them."""

import difflib
import re
import unicodedata
from functools import lru_cache

from oddsaudit.model.top import Top

FACES: tuple[str, ...] = Top._fields
LETTERS = dict(zip(FACES, "נגהש", strict=True))

# With the Yiddish words that the letters stand for. Tops made in Israel have pei for shin.
_SPELLINGS = {
    "nun": "n nun nunn nuun noon nisht nischt נ ן נון",
    "gimel": "g gimel gimmel gimmal gimal giml gimml gimil gimmle gantz ganz gants ג גימל גמל",
    "hay": "h hay hey hei he heh hai heih halb ה הא הי היי",
    "shin": "s sh shin shinn sheen schin shtel ש שין p pei pe peh pey pay פ ף פא פה פי",
}
_FACE_OF = {word: face for face, words in _SPELLINGS.items() for word in words.split()}
_RUN_OF_INITIALS = re.compile(r"(?:Sh|[NGHSP]){2,}|[nghsp]{4,}|[נגהשפ]{4,}")


@lru_cache(maxsize=4096)
def face_in(text: str) -> str | None:
    """Returns the one face that a label such as "Gimmel", "ג" or "gimel (all)" names, or None."""
    faces = {_FACE_OF.get(word.casefold()) for word in _words(text)}
    return faces.pop() if len(faces) == 1 else None


@lru_cache(maxsize=4096)
def spins_in(text: str) -> tuple[str, ...] | None:
    """Returns the faces spun in one cell of a log, such as "nun", "N G G H" or "NGGH".

    It is None if the cell is empty or holds any other word.
    """
    words = _words(text)
    if len(words) == 2 and words[0].casefold() != words[1].casefold() and face_in(text):
        words = words[:1]  # one spin in two spellings, such as "ג gimel"
    spins = []
    for word in words:
        if word.casefold() in _FACE_OF:
            spins.append(_FACE_OF[word.casefold()])
        elif _RUN_OF_INITIALS.fullmatch(word):
            spins += [_FACE_OF[initial.casefold()] for initial in re.findall("Sh|.", word)]
        else:
            return None
    return tuple(spins) or None


def nearest_face(text: str) -> str | None:
    """Returns the face of which the text may be a misspelling, as "gimle" is, or None."""
    close = difflib.get_close_matches(text.casefold()[:20], _FACE_OF, n=1, cutoff=0.75)
    return _FACE_OF[close[0]] if close else None


def _words(text: str) -> list[str]:
    """Splits a text into words, without vowel points, apostrophes and remarks in brackets."""
    letters = unicodedata.normalize("NFKD", re.sub(r"\([^()\d%]*\)", " ", text))
    plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.findall(r"[^\s,;:./|-]+", re.sub("['\"׳״’]", "", plain))
