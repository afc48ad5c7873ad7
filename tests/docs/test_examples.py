"""Each page's commands print what the page shows, and its Python runs."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from oddsaudit.history import workspace
from oddsaudit.workflow import reporting
from oddsaudit.workflow.bundles import publish, read_bundle
from oddsaudit.workflow.launch import Build
from oddsaudit.workflow.plan import Plan
from oddsaudit.workflow.running import run_job
from tests.cli.typing_in import oddsaudit
from tests.docs.pages import MANUAL, blocks_of, save_files
from tests.project import ROOT, run_jobs

JOBS = ["report", "audit-an-article", "your-own-game", "check-your-simulator", "spins", "reruns"]


def examples_of(page):
    blocks = blocks_of(page)
    return [each for each in blocks if each.language in ("console", "python") and not each.file]


@pytest.fixture
def _as_in_a_checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "homework", tmp_path / "docs" / "homework")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    for module in reporting, workspace:
        monkeypatch.setattr(module, "run_snakemake", run_the_jobs_here)


def run_the_jobs_here(launch, settings, folder, log_name, targets=()):
    """Stands in for Snakemake, which spends most of a small build on starting processes."""
    with chdir(folder):
        plan = run_jobs(Plan(settings))
        if not targets:
            render = plan.task(plan.render.output)
            render.write_settings()
            run_job(*render.arguments)
            publish(read_bundle(Path(render.output)), settings.output)
    return Build(plan, folder, 0, None)


def output_of(command):
    program, *words = shlex.split(command.removeprefix("./run "))
    if program == "oddsaudit":
        _, out, err = oddsaudit(*words)
        return out + err
    return subprocess.check_output(command, shell=True, text=True)


def is_shown(output, shown):
    """A line "..." stands for any lines, and ".../" for any folder."""
    pattern = re.escape(shown).replace(re.escape("...\n"), "(?s:.*)")
    return re.fullmatch(pattern.replace(re.escape(".../"), ".*/"), output)


@pytest.mark.usefixtures("_as_in_a_checkout")
@pytest.mark.parametrize("page", list(filter(examples_of, MANUAL)), ids=lambda page: page.stem)
def test_a_page_does_what_it_shows(page):
    save_files(page)
    for example in examples_of(page):
        if example.language == "python":
            exec(example.text, {})
            continue
        for step in re.split(r"(?m)^\$ ", example.text)[1:]:
            command, _, shown = step.partition("\n")
            output = output_of(command)
            assert is_shown(output, shown), f"$ {command}\n{output}"


@pytest.mark.parametrize("job", JOBS)
def test_a_jobs_page_opens_with_a_command(job):
    text = (ROOT / "docs" / f"{job}.md").read_text(encoding="utf-8")
    assert re.match(r"# .*\n\n```console\n\$ oddsaudit ", text)
