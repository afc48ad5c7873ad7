"""Embeds the fonts that Matplotlib ships, so that the pages look the same on every machine."""

import base64
import io
from pathlib import Path

import matplotlib
from fontTools import subset
from fontTools.ttLib import TTFont

from oddsaudit.base.caches import kept_on_disk

_FACES = (
    ("Report Serif", "normal", "normal", "STIXGeneral"),
    ("Report Serif", "bold", "normal", "STIXGeneralBol"),
    ("Report Serif", "normal", "italic", "STIXGeneralItalic"),
    ("Report Sans", "normal", "normal", "DejaVuSans"),
    ("Report Sans", "bold", "normal", "DejaVuSans-Bold"),
    ("Report Mono", "normal", "normal", "DejaVuSansMono"),
)


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def font_faces(page: str) -> str:
    """Writes the CSS that embeds each font, cut down to the characters on `page`."""
    return _faces_with(sorted({*map(ord, set(page)), *range(32, 127)}))


@kept_on_disk("matplotlib", "fonttools")
def _faces_with(characters: list[int]) -> str:
    return "\n".join(
        f'@font-face {{ font-family: "{family}"; font-weight: {weight}; font-style: {style}; '
        f"src: url({data_uri('font/ttf', _subset(file, characters))}); }}"
        for family, weight, style, file in _FACES
    )


def _subset(name: str, characters: list[int]) -> bytes:
    """Cuts one of Matplotlib's fonts down to these characters, and returns its file's bytes."""
    path = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{name}.ttf"
    # Without ligatures, text copied or searched in the PDF is the text that was written.
    options = subset.Options(layout_features=["kern"], hinting=False, notdef_outline=True)
    options.drop_tables += ["FFTM", "MATH", "GSUB"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=characters)
    content = io.BytesIO()
    with TTFont(path, recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.save(content)
    return content.getvalue()
