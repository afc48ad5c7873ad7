"""python -m benchmarks.mutation [--again] [PART...]: do the tests notice a slip in the code?

Makes one small change at a time, and runs the tests that reach it. Prints each change that no test
noticed, and exits 1 if too few were noticed. --again skips what the last run killed, in functions
that have not changed since.
"""

import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from benchmarks.mutants import Mutant, Trial

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "scripts" / "oddsaudit"
RESULTS = ROOT / "results" / "mutation"
TARGET_OF_EACH = 0.90
TARGET_OF_THE_STATISTICS = 0.95  # together
_DRAWING = ("report", "chapters")  # many of their mutants change only a size or a line's width

# The code that makes p-values, intervals, margins, verdicts, and what a reader is shown of them.
# Each part must be held by its own tests, which are quick and run in one process.
PARTS = {
    "stats": (["stats/*.py"], ["stats"]),
    "agreement": (
        [
            f"agreement/{name}.py"
            for name in ("checks", "family", "independence", "looks", "single")
        ],
        ["agreement"],
    ),
    "simulation": (["simulation/estimates.py"], ["simulation/test_estimates.py"]),
    "history": (["history/pooling.py"], ["history/test_pool*.py"]),
    "selfcheck": (
        [f"selfcheck/{name}.py" for name in ("calibration", "detection", "looking", "results")],
        ["selfcheck/test_judging.py"],
    ),
    "tops": (
        ["tops/fairness.py", "tops/winnings.py"],
        ["tops/test_fairness.py", "tops/test_totals.py"],
    ),
    "claims": (
        [f"claims/{name}.py" for name in ("noise", "reasons", "table", "sums")],
        [f"claims/test_{name}.py" for name in ("noise", "reasons", "solving", "sums", "verdicts")],
    ),
    "summaries": (
        ["theory/facts.py", "simulation/summaries.py"],
        ["theory/test_facts.py", "simulation/test_summaries.py"],
    ),
    "unsolved": (
        ["claims/simulated.py"],
        ["claims/test_sampled_facts.py", "claims/test_simulated.py"],
    ),
    "checking": (
        ["checking/*.py"],
        [
            f"checking/test_{name}.py"
            for name in (
                "bars",
                "departure",
                "diagnosis",
                "estimating",
                "impossible",
                "looks",
                "margins",
                "marking",
                "reference",
                "result",
                "rewriting",
                "severity",
                "simulators",
                "testing",
            )
        ],
    ),
    "report": (
        ["report/**/*.py"],
        [
            f"report/test_{name}.py"
            for name in (
                "*_chapter*",
                "*_figure*",
                "contents",
                "known",
                "pages",
                "press",
                "value_digits",
                "workers",
            )
        ],
    ),
    "chapters": (
        ["games/*/section/*.py"],
        ["games/*/test_*chapter*.py", "games/dreidel/test_fair_penalty.py"],
    ),
}


def main(arguments: list[str]) -> int:
    parts = [word for word in arguments if word != "--again"]
    if unknown := set(parts) - set(PARTS):
        print(f"unknown part {min(unknown)!r}; choose from {', '.join(PARTS)}", file=sys.stderr)
        return 2
    # A fresh process for each part, so that none finds caches that another has filled.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        counts = {
            part: pool.submit(mutate, part, *PARTS[part], "--again" in arguments).result()
            for part in parts or PARTS
        }
    statistics = sum((counts[part] for part in counts if part not in _DRAWING), Counter[str]())
    counts["all"] = sum(counts.values(), Counter())
    shares = {part: count["killed"] / count.total() for part, count in counts.items()}
    print("\n| Part | Mutants | Survivors | Killed |\n|---|--:|--:|--:|")
    for part, count in counts.items():
        print(f"| {part} | {count.total():,} | {count['survived']} | {shares[part]:.1%} |")
    is_loose = statistics["killed"] < TARGET_OF_THE_STATISTICS * statistics.total()
    return int(is_loose or min(shares.values()) < TARGET_OF_EACH)


def mutate(part: str, sources: list[str], tests: list[str], again: bool) -> Counter[str]:
    """Counts the outcomes, and prints each survivor. A mutant that no test reaches is one."""
    RESULTS.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    with (RESULTS / f"{part}.txt").open("a+" if again else "w+", buffering=1) as killed:
        killed.seek(0)
        skipped = set(killed.read().splitlines())

        def record(mutant: Mutant, is_killed: bool) -> None:
            counts["killed" if is_killed else "survived"] += 1
            if not is_killed:
                print(mutant, file=sys.__stdout__, flush=True)
            elif mutant.name not in skipped:
                print(mutant.name, file=killed)

        files = sorted(path for pattern in sources for path in PACKAGE.glob(pattern))
        trial = Trial([_module_name(path) for path in files], skipped, record)
        paths = sorted(str(path) for pattern in tests for path in (ROOT / "tests").glob(pattern))
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        options = "--override-ini=addopts= --import-mode=importlib --assert=plain --capture=sys -qq"
        if pytest.main([*options.split(), "--disable-warnings", *paths], [trial]):
            raise SystemExit(f"the tests of {part} must pass first")
    return counts


def _module_name(path: Path) -> str:
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
