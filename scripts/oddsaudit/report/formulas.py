"""LaTeX to SVG. WeasyPrint flattens MathML without a word, so that ¼ would print as 14."""

from markupsafe import Markup

from oddsaudit.base.caches import kept_on_disk
from oddsaudit.report.fonts import data_uri

_PIXELS_PER_EM = 14


def typeset(latex: str, inline: bool = False) -> Markup:
    """Turns LaTeX into an HTML image.

    It is meant for the project's own LaTeX and what claims/formulas/latex.py writes, never a
    user's.
    """
    return Markup(_image_of(latex, inline))


@kept_on_disk("ziamath", "ziafont", "latex2mathml")
def _image_of(latex: str, inline: bool) -> str:
    import ziamath  # slow to import

    ziamath.config.svg2 = False  # WeasyPrint misplaces <symbol> glyphs
    ziamath.config.precision = 4
    formula = ziamath.Latex(latex, size=_PIXELS_PER_EM, inline=inline)
    image = data_uri("image/svg+xml", formula.svg().encode())
    return Markup('<img class="math" style="vertical-align: {:.1f}px" alt="{}" src="{}">').format(
        formula.getyofst() - 1, latex, image
    )
