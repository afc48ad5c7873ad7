"""The mutation run calls a mutant killed only if a test fails on it."""

import os
import subprocess
import sys

from tests.conftest import ROOT

CODE = """
from functools import cache

def checked(x):
    return x + x

@cache
def decorated(x):
    return not x

def unchecked(x):
    return x - x

class Box:
    @property
    def unreached(self):
        return not self
"""
TESTS = """
import sample

def test_it():
    sample.unchecked(1)
    sample.decorated.cache_clear()
    assert sample.checked(1) == 2 and sample.decorated(0) is True
"""
RUN = """
import sys, pytest
from benchmarks.mutants import Trial

found = set()
trial = Trial(["sample"], (), lambda mutant, killed: found.add((mutant.name.split()[0], killed)))
pytest.main([sys.argv[1], "-qq", "-p", "no:cacheprovider"], [trial])
print(sorted(found))
"""


def test_only_what_a_test_checks_is_killed(tmp_path):
    (tmp_path / "sample.py").write_text(CODE)
    (tmp_path / "test_sample.py").write_text(TESTS)
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-c", RUN, tmp_path]
    printed = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    outcomes = {"Box.unreached": False, "checked": True, "decorated": True, "unchecked": False}
    assert printed.splitlines()[-1] == str([(f"sample:{n}", k) for n, k in outcomes.items()])
