"""A kernel's version changes whenever a seed gives it other games.

Reruns pool, and replays compare, the runs of one version. So a line of kernel_digits.json is never
edited: raise the kernel's VERSION, and add lines for the new one.
"""

import json
from importlib import import_module

import pytest

from oddsaudit.base.files import digest
from oddsaudit.base.fingerprint import PACKAGE
from oddsaudit.games.dreidel.simulator import fair_top
from oddsaudit.model.registry import folder_of, open_game, parse_identity
from oddsaudit.simulation import blocks
from oddsaudit.simulation.blocks import Experiment, play_blocks
from oddsaudit.simulation.kernels import kernel_of
from tests.project import ROOT

# By case, then by the kernel and version that played it.
PINS = json.loads((ROOT / "tests" / "data" / "kernel_digits.json").read_text())


@pytest.fixture(autouse=True)
def rules_files():
    """Their kernel is pinned on these."""
    for name in "lcr", "tempting_maid":
        open_game(ROOT / "tests" / "data" / "rules_files" / f"{name}.py")


def seeded_digits(identity):
    """A hash of the sizes of a case's blocks, and of what the first few hold."""
    experiment = Experiment(parse_identity(identity), 10**9, seed=7, run=3)
    sizes = [experiment.games_in(block) for block in range(30)]
    tallies = [tally.to_json() for tally in play_blocks(experiment, range(6))]
    for tally in tallies:  # a sum of floats may differ in its last bits between processors
        tally["sums"] = [[*key, *map(rounded, (a, b))] for *key, a, b in tally["sums"]]
    rows = [{name: sorted(map(str, t[name])) for name in t if name != "games"} for t in tallies]
    return digest([sizes, rows])[:16]


def rounded(fraction):
    numerator, _, denominator = fraction.partition("/")
    return f"{int(numerator) / int(denominator or 1):.9g}"


def check(identity):
    kernel, digits = kernel_of(parse_identity(identity)), seeded_digits(identity)
    assert kernel in PINS[identity], f'add "{kernel}": "{digits}" under "{identity}"'
    assert digits == PINS[identity][kernel], f"{kernel} plays other games now: raise its VERSION"


@pytest.mark.parametrize("identity", PINS)
def test_a_version_of_a_kernel_keeps_its_games(identity):
    check(identity)


def test_every_kernel_is_pinned():
    sources = PACKAGE.glob("games/*/simulator/*.py")
    names = (".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in sources)
    modules = (import_module(name.removesuffix(".__init__")) for name in names)
    kernels = [m for m in modules if hasattr(m, "simulate") and not hasattr(m, "kernel_for")]
    assert all(hasattr(kernel, "VERSION") for kernel in kernels)
    cases = map(parse_identity, PINS)
    pinned = {(folder_of(case.game), kernel_of(case).split()[0]) for case in cases}
    assert len(pinned) == len({kernel.simulate for kernel in kernels})


@pytest.mark.parametrize("change", ["the kernel", "the blocks"])
def test_other_games_under_the_same_version_fail(monkeypatch, change):
    simulate = fair_top.simulate

    def with_a_word_wasted(params, games, rng):
        rng.random()
        return simulate(params, games, rng)

    if change == "the kernel":
        monkeypatch.setattr(fair_top, "simulate", with_a_word_wasted)
    else:
        monkeypatch.setattr(blocks, "_BLOCK_NANOSECONDS", 1e6)
    with pytest.raises(AssertionError, match="raise its VERSION"):
        check("dreidel players=4")
