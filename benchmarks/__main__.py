"""python -m benchmarks [PART...]: prints a Markdown table; exits 1 if a target is missed."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

from benchmarks.measuring import rows_of

PARTS = (
    "simulators",
    "scaling",
    "build",
    "house_rules",
    "audit",
    "documents",
    "limits",
    "honest",
    "logs",
    "mistakes",
    "storm",
    "rules_files",
    "series",
    "pools",
)


def main(parts: list[str]) -> int:
    if unknown := set(parts) - set(PARTS):
        print(f"unknown part {min(unknown)!r}; choose from {', '.join(PARTS)}", file=sys.stderr)
        return 2
    print("| What | Measured | Ratio | Target |\n|---|---|--:|---|", flush=True)
    missed = False
    for part in parts or PARTS:
        # A child inherits its parent's peak memory, so each part starts from a small process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            for row in fresh.submit(rows_of, part).result():
                print(row.as_markdown(), flush=True)
                missed |= row.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
