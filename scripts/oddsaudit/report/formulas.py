"""LaTeX to SVG. WeasyPrint flattens MathML without a word, so that ¼ would print as 14."""

from functools import cache

import ziamath
from markupsafe import Markup

from oddsaudit.report.fonts import data_uri

_PIXELS_PER_EM = 14


@cache
def typeset(latex: str, inline: bool = False) -> Markup:
    """Turns LaTeX into an HTML image.

    It is meant for the project's own LaTeX and what claims/formulas/latex.py writes, never a
    user's.
    """
    ziamath.config.svg2 = False  # WeasyPrint misplaces <symbol> glyphs
    ziamath.config.precision = 4
    formula = ziamath.Latex(latex, size=_PIXELS_PER_EM, inline=inline)
    image = data_uri("image/svg+xml", formula.svg().encode())
    return Markup('<img class="math" style="vertical-align: {:.1f}px" alt="{}" src="{}">').format(
        formula.getyofst() - 1, latex, image
    )
