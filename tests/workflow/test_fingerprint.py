import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import grimp

from oddsaudit.base.fingerprint import PACKAGE, _scan, source_files
from oddsaudit.config.settings import make_settings
from oddsaudit.workflow.plan import Plan

_PLAY = """
import sys
from oddsaudit.workflow.running import run_job
for arguments in {}:
    run_job(*arguments)
print(*sys.modules)
"""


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


def test_every_part_that_the_registry_loads_is_named_where_the_hashes_see_it():
    for path in PACKAGE.rglob("*.py"):
        calls = re.findall(r"(?<!def )load_part\(", path.read_text(encoding="utf-8"))
        assert len(calls) == len(_scan(path)[1]), path


def test_simulating_loads_only_hashed_code_and_neither_pandas_nor_scipys_statistics(tmp_path):
    sweeps = [
        {"game": "old_maid", "params": {"cards": 5, "players": [2, 3]}},
        {"game": "dreidel", "params": {"players": 2}},
        {"game": "dreidel_ruin", "params": {"players": 2, "coins": 2}},
    ]
    plan = Plan(make_settings({"sweeps": sweeps, "trials": 10}))
    shards = [shard for (shard,) in plan.shards.values()]
    with chdir(tmp_path):
        for shard in shards:
            shard.write_settings()
        program = _PLAY.format([shard.arguments for shard in shards])
        loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert {"pandas", "scipy.stats", "scipy.special", "scipy.sparse"}.isdisjoint(loaded)
    hashed = {
        module_of(Path(file)) for s in shards for files in s.sources.values() for file in files
    }
    unhashed = {name for name in loaded - hashed if name.startswith("oddsaudit.games.")}
    empty_packages = "old_maid", "dreidel", "rules_file"  # dreidel_ruin's is imported by name
    assert unhashed == {f"oddsaudit.games.{name}" for name in empty_packages}


def test_solving_a_simple_game_loads_neither_pandas_nor_scipy():
    parts = "workflow.jobs.solve", "games.dreidel.solver", "games.old_maid.solver"
    program = (
        "".join(f"import oddsaudit.{part}; " for part in parts) + "import sys; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"pandas", "scipy"}.isdisjoint(loaded)
