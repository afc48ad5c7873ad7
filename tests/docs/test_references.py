"""Whatever the manual or the source points to exists, and the manual names the whole interface."""

import inspect
import re

import pytest
import typer

import oddsaudit
from oddsaudit.cli.main import app
from oddsaudit.model import rows
from oddsaudit.model.registry import game_names, parameters_of
from tests.docs.pages import MANUAL
from tests.project import ROOT

FOLDERS = "benchmarks", "config", "docs", "profiles", "scripts"
PAGES = {
    *MANUAL,
    *(page for folder in FOLDERS for page in (ROOT / folder).rglob("*.md")),
    *(ROOT / "tests").rglob("README.md"),
}


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", text_of(page))


def anchors_of(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (anchor and anchor not in anchors_of(target))


def missing_from(page, names):
    text = text_of(f"docs/{page}")
    return [name for name in names if f"`{name}`" not in text]


def test_every_relative_link_resolves():
    links = [
        (link, page)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page))
    ]
    assert links
    assert [each for each in links if is_broken(*each)] == []


def test_the_readme_links_to_every_page():
    assert [page for page in MANUAL[1:] if f"(docs/{page.name})" not in text_of("README.md")] == []


def test_every_page_that_the_source_names_exists():
    kinds = ".py", ".j2", ".smk", ".yaml", ".yml"
    files = [file for top in FOLDERS for file in (ROOT / top).rglob("*") if file.suffix in kinds]
    named = {
        (name, file)
        for file in [*files, ROOT / "Snakefile", ROOT / "run"]
        for name in re.findall(r"\b(?:docs|scripts|config)/[\w/-]+\.md(?:#[\w-]+)?", text_of(file))
    }
    assert named
    assert [(name, file) for name, file in named if is_broken(name, ROOT / "README.md")] == []


def test_each_command_is_listed_with_its_options():
    lines = text_of("docs/python.md").splitlines()
    for name, command in typer.main.get_command(app).commands.items():
        (line,) = (line for line in lines if re.match(rf"\| \[?`{name}[ `]", line))
        flags = {flag for param in command.params for flag in param.opts if flag.startswith("--")}
        assert flags - {"--format"} <= set(re.findall(r"`(--[\w-]+)`", line)), name


@pytest.mark.parametrize("name", ["exact", "simulate", "audit", "check"])
def test_each_keyword_of_a_function_is_listed(name):
    params = inspect.signature(getattr(oddsaudit, name)).parameters.values()
    assert not missing_from("python.md", [p.name for p in params if p.kind is p.KEYWORD_ONLY])


@pytest.mark.parametrize("row", [rows.TestRow, rows.AuditRow, rows.SumRow, rows.StatementRow])
def test_each_column_is_listed(row):
    assert not missing_from("outputs.md", row.__annotations__)


@pytest.mark.parametrize("game", game_names())
def test_each_parameter_and_metric_is_listed(game):
    params = parameters_of(game)
    assert not missing_from("games.md", [*params.model_fields, *(m.name for m in params.METRICS)])
