"""python -m benchmarks.mutation [MODULE...]: do the tests notice a slip in the statistics?

mutmut makes one small change at a time, and runs the tests that reach it. This prints each change
that no test noticed, and exits 1 if too few were noticed. MODULE is such as stats.means or tops.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import chdir
from pathlib import Path

ROOT = Path(__file__).parents[1]
STAGE = ROOT / "results" / "mutation"
TARGET = 0.95

# The code that makes p-values, intervals, margins, shares of alpha, pooled figures and verdicts,
# with the tests that hold it. They all run in one process.
MUTATED = (
    *("stats/*", "agreement/checks.py", "agreement/family.py", "agreement/single.py"),
    *("agreement/looks.py", "agreement/independence.py", "simulation/estimates.py"),
    *("history/pooling.py", "history/deviation.py"),
    *("selfcheck/calibration.py", "selfcheck/detection.py", "selfcheck/results.py"),
    *("tops/fairness.py", "tops/winnings.py"),
    *("claims/noise.py", "claims/verdicts.py", "claims/table.py", "claims/sums.py"),
)
TESTS = (
    *("stats", "agreement", "simulation/test_estimates.py", "history/test_pooling.py"),
    *("selfcheck/test_judging.py", "tops/test_fairness.py"),
    *("claims/test_verdicts.py", "claims/test_sums.py", "claims/test_noise.py"),
)

_SURVIVED = {0: "survived", 33: "reached by no test"}  # by mutmut's exit code


def main(modules: list[str]) -> int:
    _stage()
    names = [f"oddsaudit.{module}.*" for module in modules]
    command = [sys.executable, "-m", "mutmut", "run", "--max-children=1", *names]
    with (STAGE / "mutmut.log").open("w") as log:
        print(f"mutmut is at work; its log is {log.name}", file=sys.stderr)
        environment = os.environ | {"PYTHONPATH": ""}
        subprocess.run(command, cwd=STAGE, env=environment, stdout=log, stderr=log, check=True)
    with chdir(STAGE):
        return _report()


def _stage() -> None:
    """A copy of the project with the package under src/, where mutmut looks for it."""
    shutil.rmtree(STAGE, ignore_errors=True)
    package, caches = STAGE / "src" / "oddsaudit", shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "scripts" / "oddsaudit", package, ignore=caches)
    shutil.copytree(ROOT / "config", package / "bundled" / "config")
    for folder in "tests", "benchmarks":
        shutil.copytree(ROOT / folder, STAGE / folder, ignore=caches)
    for path in (path for pattern in MUTATED for path in package.glob(pattern)):
        path.write_text(_with_bare_properties(path.read_text()))
    settings = {
        "source_paths": ["src"],
        "also_copy": ["benchmarks"],
        "only_mutate": [f"src/oddsaudit/{pattern}" for pattern in MUTATED],
        "pytest_add_cli_args": ["--import-mode=importlib", "--tb=no", "-p", "no:cacheprovider"],
        "pytest_add_cli_args_test_selection": [f"tests/{name}" for name in TESTS],
        "timeout_multiplier": 5.0,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    (STAGE / "pyproject.toml").write_text("\n".join(["[tool.mutmut]", *lines]))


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


def _report() -> int:
    from mutmut.mutation.diff_apply import get_diff_for_mutant

    tried, killed = Counter[str](), Counter[str]()
    for record in sorted(Path("mutants/src").rglob("*.py.meta")):
        for name, code in json.loads(record.read_text())["exit_code_by_key"].items():
            if code is None:  # not asked for
                continue
            folder = name.split(".")[1]
            tried[folder] += 1
            killed[folder] += code not in _SURVIVED
            if code in _SURVIVED:
                diff = get_diff_for_mutant(name).splitlines()[2:]
                changed = (line for line in diff if line.startswith(("-", "+")))
                print(f"{name} {_SURVIVED[code]}", *changed, sep="\n  ")
    print("\n| Code | Mutants | Killed |\n|---|--:|--:|")
    for folder in tried:
        print(f"| {folder} | {tried[folder]} | {killed[folder] / tried[folder]:.1%} |")
    print(f"| All | {tried.total()} | {killed.total() / tried.total():.1%} |")
    return int(killed.total() < TARGET * tried.total())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
