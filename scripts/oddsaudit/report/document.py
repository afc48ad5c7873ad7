"""Chapters, and how they become one self-contained HTML page."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.runtime import Macro
from markupsafe import Markup
from matplotlib.axes import Axes

from oddsaudit.base import wording
from oddsaudit.base.fingerprint import PACKAGE
from oddsaudit.base.version import __version__
from oddsaudit.model.game import Case
from oddsaudit.model.naming import case_in_words, metric_title
from oddsaudit.published import SOURCES, author
from oddsaudit.report.fonts import font_faces
from oddsaudit.report.formulas import typeset
from oddsaudit.report.style import Drawing

Tone = Literal["good", "bad", "neutral"]


@dataclass(frozen=True)
class Answer:
    """A finding for the first page: a question, a word or two, and a sentence of evidence."""

    question: str
    short: str
    detail: str
    tone: Tone = "neutral"


@dataclass(frozen=True)
class Panel:
    """One part of the figure on the first page."""

    draw: Callable[[Axes], None]
    caption: str


@dataclass(frozen=True)
class Chapter:
    """One chapter: a template, the values for it, and what it adds to the first page.

    `template` is a path inside the package. It starts below the chapter's own heading.
    """

    title: str
    template: str
    context: Mapping[str, Any] = field(default_factory=dict)
    answers: Sequence[Answer] = ()
    sources: Sequence[str] = ()  # keys of `published.SOURCES`
    panel: Panel | None = None
    plotted: Set[tuple[Case, str]] = frozenset()  # each case and metric that its figures show

    @property
    def drawings(self) -> list[Drawing]:
        """The figures among the context's values, also inside its lists."""
        lists = (value if isinstance(value, list) else [value] for value in self.context.values())
        return [each for some in lists for each in some if isinstance(each, Drawing)]

    @property
    def body(self) -> Markup:
        """The chapter's HTML, without its heading."""
        return Markup(_environment().get_template(self.template).render(self.context))


def render_sheet(chapter: Chapter) -> str:
    """Makes one chapter an HTML page of its own, with its answers on top."""
    return render_html("report/templates/sheet.html.j2", title=chapter.title, chapter=chapter)


def render_html(template: str, **context: Any) -> str:
    """Fills in a template of a whole page, and embeds the fonts that the page needs."""
    page = _environment().get_template(template).render(context)
    return page.replace("<style>", f"<style>\n{font_faces(page)}", 1)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(wording.FILTERS, math=typeset, author=author)
    environment.globals.update(version=__version__, citations=SOURCES)
    environment.globals.update(case_in_words=case_in_words, metric_title=metric_title)
    macros = vars(environment.get_template("report/templates/macros.html.j2").module)
    environment.globals.update({k: v for k, v in macros.items() if isinstance(v, Macro)})
    environment.globals["cells"] = environment.get_template("report/templates/cells.html.j2").module
    return environment
