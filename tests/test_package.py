"""What holds for the package as a whole."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

import grimp

from tests.conftest import ROOT

PACKAGE = ROOT / "scripts" / "oddsaudit"


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too, and so do those for type checking."""
    graph = grimp.build_graph("oddsaudit", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # its CycleError names the circle
    assert order.index("oddsaudit.claims.auditing") < order.index("oddsaudit.cli.audit")


def test_a_class_name_stands_for_one_thing_but_for_each_games_parameters():
    files = defaultdict(list)
    for path in sorted(PACKAGE.rglob("*.py")):
        for name in re.findall(r"(?m)^ *class (\w+)[(:\[]", path.read_text(encoding="utf-8")):
            files[name].append(path)
    assert files.pop("Parameters") == sorted(PACKAGE.glob("games/*/parameters.py"))
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
