"""Old Maid's chapters of the report."""

from collections.abc import Iterator

from oddsaudit.games.old_maid.section.article import article_chapter
from oddsaudit.games.old_maid.section.house import house_chapter
from oddsaudit.report.document import Chapter
from oddsaudit.report.findings import Findings


def chapters(findings: Findings) -> Iterator[Chapter]:
    if findings.settings.config.articles:
        yield article_chapter(findings)
    if chapter := house_chapter(findings):
        yield chapter
