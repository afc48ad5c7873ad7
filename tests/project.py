"""A private copy of the project, in which tests run the real workflow and may edit the code."""

import csv
import functools
import io
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from pypdf import PdfReader

from oddsaudit.workflow.running import run_job

ROOT = Path(__file__).parents[1]

# The cheapest build that still simulates, tests and draws.
TINY = """
articles: false
sweeps:
  - game: dreidel
    params: {players: 2}
    trials: 1e6
"""

# With this edit, hay takes three fifths of the pot in the compiled dreidel simulators.
DREIDEL_BUG = ("games/dreidel/simulator/scoring.py", "[0.0, 0.5, 0.0, 1.0]", "[0.0, 0.6, 0.0, 1.0]")


@dataclass(frozen=True)
class Project:
    folder: Path

    @property
    def environment(self):
        return os.environ | {"PYTHONPATH": str(self.folder / "scripts")}

    def run(self, module, *arguments):
        """Standard error is merged into `stdout`."""
        return subprocess.run(
            [sys.executable, "-m", module, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def snakemake(self, *arguments, cores=2):
        return self.run("snakemake", "--cores", cores, *arguments)

    def oddsaudit(self, *arguments):
        return self.run("oddsaudit", *arguments)

    def configure(self, text):
        (self.folder / "config" / "config.yaml").write_text(text)

    def edit(self, path, old, new):
        """`path` is inside the package."""
        file = self.folder / "scripts" / "oddsaudit" / path
        text = file.read_text()
        assert old in text
        file.write_text(text.replace(old, new))

    def planned_jobs(self, *arguments):
        """How many jobs of each rule a build would run."""
        result = self.snakemake("--dry-run", *arguments)
        assert result.returncode == 0, result.stdout
        counts = dict(re.findall(r"^(\w+) +(\d+)$", result.stdout, re.MULTILINE))
        return {rule: int(n) for rule, n in counts.items() if rule not in ("all", "total")}

    def summary(self, output="reports"):
        return json.loads((self.folder / output / "summary.json").read_text())

    def table(self, name, output="reports"):
        with (self.folder / output / "tables" / f"{name}.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    def table_bytes(self, output="reports"):
        return {
            path.name: path.read_bytes() for path in (self.folder / output / "tables").iterdir()
        }

    def pages(self, output="reports"):
        return pdf_pages(self.folder / output / "report.pdf")


def copy_project(folder, config=TINY):
    for name in "config", "profiles", "scripts":
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Snakefile", folder)
    project = Project(folder)
    if config is not None:
        project.configure(config)
    return project


def run_jobs(plan):
    """All that a report needs, in this process and folder, which is far quicker than Snakemake."""
    first = [task for task in plan.tasks.values() if task.job in ("solve", "simulate", "test")]
    for task in first:
        _run(task)
    for task in *plan.second_look.values(), plan.audit, *plan.logs:
        _run(task)
    return plan


def _run(task):
    if not Path(task.output).exists():
        task.write_settings()
        run_job(*task.arguments)


def pdf_pages(path):
    """Each page's text, with single spaces."""
    return _pages(path.read_bytes())


@functools.cache
def _pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]
