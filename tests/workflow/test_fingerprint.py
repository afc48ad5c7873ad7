import subprocess
import sys

import grimp
import pytest

from oddsaudit.base.fingerprint import PACKAGE, source_files


def module_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


def test_a_hash_covers_every_module_that_the_code_imports():
    graph = grimp.build_graph("oddsaudit", cache_dir=None)
    graph.remove_module("oddsaudit")  # holds no logic
    for module in graph.modules:
        hashed = set(map(module_of, source_files(module)))
        assert hashed >= {module, *graph.find_upstream_modules(module)}, module


@pytest.mark.parametrize("job", ["simulate", "solve"])
def test_a_short_job_imports_neither_pandas_nor_scipy(job):
    program = f"import sys, oddsaudit.workflow.jobs.{job}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"pandas", "scipy"}.isdisjoint(loaded)
