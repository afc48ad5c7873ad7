"""Starts Snakemake on settings that are already checked, and waits for it."""

import os
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import yaml

from oddsaudit.base.errors import InputError, RunError
from oddsaudit.base.files import digest, is_writable, write_atomically
from oddsaudit.base.terminal import Status
from oddsaudit.config.settings import Settings
from oddsaudit.workflow.arguments import Launch
from oddsaudit.workflow.plan import Plan
from oddsaudit.workflow.start import plan_from
from oddsaudit.workflow.watching import run_aloud, run_logged, tell_causes

# Some mistakes in a rules file show only when it is solved or played.
_REFUSED = f"returned non-zero exit status {Status.BAD_INPUT:d}."


class Build(NamedTuple):
    """A run of Snakemake that has ended."""

    plan: Plan
    folder: Path
    status: int
    log: Path | None  # None if the user saw its output

    def check(self) -> None:
        """If Snakemake failed, shows the cause and raises RunError, or InputError for bad input."""
        if not self.status:
            return
        disk = os.statvfs(self.folder)  # if it is full, no log could take the cause
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < 2**20:
            raise RunError(f"{self.folder}: No space left on device")
        if self.log:
            tell_causes(self.log)
            if _REFUSED in self.log.read_text(errors="replace"):
                raise InputError(f"a job refused its input; see {self.log}")
        ending = f"was killed by signal {-self.status}" if self.status < 0 else "failed"
        raise RunError(f"Snakemake {ending}" + (f"; see {self.log}" if self.log else ""))


def run_snakemake(
    launch: Launch, settings: Settings, folder: Path, log_name: str, targets: Sequence[str] = ()
) -> Build:
    """Runs Snakemake in `folder` on these settings, and returns how it ended.

    Snakemake gets one plain file in place of the user's config, which it might misread.

    The plan that comes back is made from that file, just as the Snakefile makes its own.
    """
    # Every key is stated, so that none comes from the default config.
    stated = {"trials": None, **settings.to_json()}
    config = yaml.safe_dump(stated, default_flow_style=None, sort_keys=False, allow_unicode=True)
    words = launch.arguments
    end = words.index("--") if "--" in words else len(words)
    targets = [*words[end + 1 :], *targets]
    ending = ["--", *targets] if targets else []
    results = launch.folder / "results"
    with TemporaryDirectory() as scratch:
        # A cluster's nodes read the file too, so it lies in the working folder.
        place = Path(scratch) if launch.is_dry else folder / "results" / "settings"
        write_atomically(file := place / f"{digest(config)[:12]}.yaml", config)
        with chdir(folder):
            plan = plan_from([file])
        _move_unwritable_caches(results / "cache")
        # These come last, and so replace the user's.
        own = "--nolock", "--directory", str(folder), "--configfile", str(file), "--config"
        command = [sys.executable, "-P", "-m", "snakemake", *words[:end], *own, *ending]
        if launch.options.verbose or launch.building_nothing:
            return Build(plan, folder, run_aloud(command), None)
        log = results / "logs" / f"{log_name}.log"
        return Build(plan, folder, run_logged(command, log), log)


def _move_unwritable_caches(spare: Path) -> None:
    """Points Snakemake's and Matplotlib's caches to `spare` if the usual place is read-only.

    Snakemake cannot start without its cache, and a service's home is often read-only.
    """
    caches = Path(os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    if not is_writable(caches / "snakemake" / "snakemake" / "source-cache"):
        os.environ["XDG_CACHE_HOME"] = str(spare)
        os.environ.setdefault("MPLCONFIGDIR", str(spare / "matplotlib"))
