"""Reruns in a fraction of a second: the real jobs run in this process, and nothing is drawn."""

import gzip
import json
from contextlib import chdir
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from oddsaudit.games.dreidel import solver
from oddsaudit.history import replay, rerun
from oddsaudit.history.store import History
from oddsaudit.model.game import Key
from oddsaudit.workflow import arguments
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


def _print_plainly(html, other_files):
    return {"report.pdf": html.encode(), "report.html": html.encode(), **other_files()}


class QuickSeries:
    def __init__(self, folder, monkeypatch):
        self.history, self.output = History(folder / "history"), folder / "reports"
        monkeypatch.chdir(folder)
        Path("config.yaml").write_text(CONFIG)
        self.claim("60.0%")
        for module in rerun, replay:
            monkeypatch.setattr(module, "build", _build)
        parse = cache(arguments._parse)  # Snakemake's parser would take half of the time
        monkeypatch.setattr(arguments, "_parse", lambda words: parse(tuple(words)))
        monkeypatch.setattr(render, "render_report", _first_answer)
        monkeypatch.setattr(render, "print_report", _print_plainly)
        for figure in "draw_deviations", "draw_pools":
            monkeypatch.setattr(f"oddsaudit.history.chapter.{figure}", lambda _: "")

    def claim(self, printed, cards=5):
        Path("mine.csv").write_text(f"cards,dealer wins\n{cards},{printed}\n")

    def rerun(self, *words, status=0, config="config.yaml"):
        named = ["--configfile", config] if config else []
        outcome = oddsaudit("rerun", "--history", "history", *named, *words)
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


def _build(launch, settings, folder, name):
    with chdir(folder):
        return run_jobs(Plan(settings))


def _first_answer(findings, extras):
    return f"run {findings.settings.config.run}: {extras[0].answers[0].short}"


def nudge_the_solver(monkeypatch):
    """By far too little for a simulation, or a float, to show."""
    solve, key = solver.solve, Key("winnings", 1)

    def nudged(params, wanted):
        solution = solve(params, wanted)
        return solution | {
            key: replace(solution[key], mean=solution[key].mean + Fraction(1, 10**30))
        }

    monkeypatch.setattr(solver, "solve", nudged)


def edit_results(series, edit):
    """As if run 1 had found something else."""
    path = series.history.folder / "runs" / "000001.results.json.gz"
    results = json.loads(gzip.decompress(path.read_bytes()))
    edit(results)
    path.write_bytes(gzip.compress(json.dumps(results).encode()))


def add_a_win(results):
    results["tallies"]["old_maid pairs=2"]["hits"][0][-1] += 1
