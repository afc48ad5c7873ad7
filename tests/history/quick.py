"""Reruns in a fraction of a second: the real jobs run in this process, and nothing is drawn."""

import json
from contextlib import chdir
from functools import cache
from pathlib import Path

from oddsaudit.history import arguments, replay, rerun
from oddsaudit.history.store import History
from oddsaudit.workflow.jobs import render
from oddsaudit.workflow.plan import Plan
from tests.cli.typing_in import oddsaudit
from tests.project import Project, run_jobs

CONFIG = """
articles: false
claims: [mine.csv]
sweeps:
  - {game: dreidel, params: {players: 2}, trials: 1e6}
"""


class QuickSeries:
    def __init__(self, folder, monkeypatch):
        self.history, self.output = History(folder / "history"), folder / "reports"
        monkeypatch.chdir(folder)
        Path("config.yaml").write_text(CONFIG)
        self.claim("60.0%")
        for module in rerun, replay:
            monkeypatch.setattr(module, "build", _build)
        read = cache(arguments.read_arguments)  # Snakemake's parser would take half of the time
        monkeypatch.setattr(arguments, "read_arguments", lambda words: read(tuple(words)))
        monkeypatch.setattr(render, "render_report", _first_answer)
        monkeypatch.setattr(render, "to_pdf", str.encode)
        for figure in "draw_deviations", "draw_pools":
            monkeypatch.setattr(f"oddsaudit.history.chapter.{figure}", lambda _: "")

    def claim(self, printed, cards=5):
        Path("mine.csv").write_text(f"cards,dealer wins\n{cards},{printed}\n")

    def rerun(self, *words, status=0):
        outcome = oddsaudit("rerun", "--history", "history", "--configfile", "config.yaml", *words)
        assert outcome.status == status, outcome.err
        return outcome.err

    def table(self, name):
        return Project(self.output.parent).table(name)

    @property
    def statuses(self):
        return [run.status for run in self.history.runs()]

    @property
    def summary(self):
        return json.loads((self.output / "summary.json").read_text())


def _build(launch, settings, folder):
    with chdir(folder):
        return run_jobs(Plan(settings))


def _first_answer(findings, extras):
    return f"run {findings.settings.config.run}: {extras[0].answers[0].short}", []
