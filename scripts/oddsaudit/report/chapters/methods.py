"""The closing chapters: how the findings were made, and how to make them again."""

from collections.abc import Sequence

from oddsaudit.config.loading import write_config
from oddsaudit.model.registry import parameters_of
from oddsaudit.report.document import Chapter
from oddsaudit.report.findings import Findings
from oddsaudit.stats import precision

_MOST_CONFIG_LINES = 120


def methods_chapter(findings: Findings) -> Chapter:
    settings = findings.settings
    residuals = findings.tables["exact"]["residual"].dropna()
    context = {
        "alpha": float(settings.config.alpha),
        "level": settings.family_alpha,
        "run": settings.config.run,
        "least_expected": settings.least_expected,
        "precision": precision,
        "own_margins": sorted({s.margin for s in settings.subjects if s.margin}),
        "rules_files": [file for game in findings.games if (file := parameters_of(game).FILE)],
        "largest_residual": max(residuals, default=None),
    }
    return Chapter("Methods and limits", "report/chapters/methods.html.j2", context)


def reproduction_chapter(findings: Findings, sources: Sequence[str]) -> Chapter:
    """Makes the chapter that cites the sources, and prints the config and versions."""
    lines = write_config(findings.settings.to_portable_json()).splitlines()
    context = {
        "cited": sources,
        "seed": findings.settings.config.seed,
        "config": "\n".join(lines[:_MOST_CONFIG_LINES]),
        "is_cut": len(lines) > _MOST_CONFIG_LINES,
        "versions": findings.versions,
    }
    return Chapter("Sources and reproduction", "report/chapters/reproduction.html.j2", context)
