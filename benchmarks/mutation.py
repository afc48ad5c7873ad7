"""python -m benchmarks.mutation [PART...]: do the tests notice a slip in the statistics?

mutmut makes one small change at a time, and runs the tests that reach it. This prints each change
that no test noticed, and exits 1 if too few were noticed.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

ROOT = Path(__file__).parents[1]
STAGE = ROOT / "results" / "mutation"
TARGET = 0.95

# The code that makes p-values, intervals, margins, shares of alpha, pooled figures and verdicts.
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
    "history": (["history/pooling.py"], ["history/test_pooling.py"]),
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
}

_KILLED = {1, 3}  # exit codes of pytest
_ENDLESS = {36, 24, -24, 152, 255}  # and of a mutant that ran out of time


def main(parts: list[str]) -> int:
    if unknown := set(parts) - set(PARTS):
        print(f"unknown part {min(unknown)!r}; choose from {', '.join(PARTS)}", file=sys.stderr)
        return 2
    counts = {part: _mutate(part) for part in parts or PARTS}
    counts["all"] = sum(counts.values(), Counter())
    print("\n| Part | Mutants | Survivors | Killed |\n|---|--:|--:|--:|")
    for part, count in counts.items():
        share = count["killed"] / count.total()
        print(f"| {part} | {count.total():,} | {count['survived']} | {share:.1%} |")
    return int(share < TARGET)


def _mutate(part: str) -> Counter[str]:
    folder = STAGE / part
    _stage(folder, *PARTS[part])
    with (folder / "mutmut.log").open("w") as log:
        print(f"mutating {part}; the log is {log.name}", file=sys.stderr)
        command = [sys.executable, "-m", "mutmut", "run", "--max-children=1"]
        # Loading pytest's plugins would take longer than most mutants' tests.
        environment = os.environ | {"PYTHONPATH": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        subprocess.run(command, cwd=folder, env=environment, stdout=log, stderr=log, check=True)
    with chdir(folder):
        return Counter(_outcomes())


def _stage(folder: Path, mutated: list[str], tests: list[str]) -> None:
    """A copy of the project with the package under src/, where mutmut looks for it."""
    shutil.rmtree(folder, ignore_errors=True)
    package, caches = folder / "src" / "oddsaudit", shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "scripts" / "oddsaudit", package, ignore=caches)
    shutil.copytree(ROOT / "config", package / "bundled" / "config")
    for name in "tests", "benchmarks":
        shutil.copytree(ROOT / name, folder / name, ignore=caches)
    for path in (path for pattern in mutated for path in package.glob(pattern)):
        path.write_text(_with_bare_properties(path.read_text()))
    settings = {
        "source_paths": ["src"],
        "also_copy": ["benchmarks"],
        "only_mutate": [f"src/oddsaudit/{pattern}" for pattern in mutated],
        "pytest_add_cli_args": ["--import-mode=importlib", "--tb=no", "-p", "no:cacheprovider"],
        "pytest_add_cli_args_test_selection": [f"tests/{name}" for name in tests],
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    for_pytest = "[tool.pytest.ini_options]", 'pythonpath = ["."]'
    (folder / "pyproject.toml").write_text("\n".join(["[tool.mutmut]", *lines, *for_pytest]))


def _with_bare_properties(source: str) -> str:
    """mutmut passes over decorated functions, so `@property` becomes `name = property(name)`."""
    tree = ast.parse(source)
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for method in [node for node in owner.body if isinstance(node, ast.FunctionDef)]:
            match method.decorator_list:
                case [ast.Name(id="property" | "cached_property" as decorator)]:
                    method.decorator_list = []
                    owner.body += ast.parse(f"{method.name} = {decorator}({method.name})").body
    return ast.unparse(tree) + "\n"


def _outcomes() -> Iterator[str]:
    """Prints each survivor on the way. A mutant that no test reaches is one."""
    from mutmut.mutation.diff_apply import get_diff_for_mutant

    for record in sorted(Path("mutants/src").rglob("*.py.meta")):
        source = record.relative_to("mutants").with_suffix("")
        for name, code in json.loads(record.read_text())["exit_code_by_key"].items():
            if code in _KILLED | _ENDLESS:
                yield "killed"
                continue
            yield "survived"
            diff = get_diff_for_mutant(name, path=source).splitlines()[2:]
            print(name, *(line for line in diff if line.startswith(("-", "+"))), sep="\n  ")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
