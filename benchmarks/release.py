"""The last release's code, to be timed beside this checkout's."""

import subprocess
from pathlib import Path

from benchmarks.measuring import run_process

RELEASE = "7c1aefd"
CHECKOUT = Path(__file__).parents[1]
MISSING = f"not measured; it needs git and a clone that holds commit {RELEASE}"


def export_release(folder: Path) -> bool:
    archive = folder.with_suffix(".tar")
    try:
        run_process(["git", "archive", f"--output={archive}", RELEASE], CHECKOUT)
    except (OSError, subprocess.CalledProcessError):
        return False
    folder.mkdir()
    run_process(["tar", "-xf", str(archive)], folder)
    return True
