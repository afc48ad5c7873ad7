"""What `check` says of ten bugs that are in no catalogue.

Each printed description is read back and held against the bug's true values. Those come from long
runs of the same plain program with and without the bug, so nothing of oddsaudit enters them.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path

import pandas as pd
from scipy.stats import ks_2samp

from benchmarks.measuring import Row
from benchmarks.suite import Simulator

_LOGS = 20  # of each bug
_SIZES = (300, 1000, 3000, 10_000)
_TRUE_GAMES, _TRUE_SEED = 200_000, 0
_FIRST_SIX = str(Path(__file__).parents[1] / "config" / "rules" / "first_six.py")
_GAMES = {
    "dreidel": ("players=4", "hay_takes_a_third", "fifth_face", "turns_backwards"),
    "dreidel_ruin": (
        "players=3 coins=3",
        *("counter_from_one", "gimel_spins_again", "taker_antes_nothing"),
    ),
    "old_maid": ("players=3 pairs=5", "newest_card_drawn", "loser_one_seat_on"),
    _FIRST_SIX: ("players=3", "five_sided_die", "round_played_out"),
}
UNLISTED = {
    bug: Simulator("unlisted.py", rules, bug, options={"game": Path(game).stem}, game=game)
    for game, (rules, *bugs) in _GAMES.items()
    for bug in bugs
}
_REORDERED = "The seats are in another order.*"
# Any other cause is wrong, and so is every cause of the other bugs.
_TRUE_CAUSES = {
    "turns_backwards": rf"{_REORDERED}|The seats of .* are reversed after seat 1.*",
    "counter_from_one": r"The count of .* is one too many",
    "loser_one_seat_on": rf"{_REORDERED}|The seats of loses are shifted: seat 1’s .* as seat 2’s",
    "fifth_face": r"The faces are not equally likely: .*",
}
_FIVE_FACES = {"nun": 20, "gimel": 20, "hay": 20, "shin": 40}
_HEADERS = {"wins": "winner", "loses": "loser"}

_NAME = r"“(?P<metric>\w+)”(?: for seat (?P<seat>\d))?"
_FAR = re.compile(
    rf"the (?:games are|(?P<noun>mean|chance) of {_NAME}(?: being at most (?P<level>\S+))? is) "
    r"(?P<size>[\d.]+)(?:%| points)? too (?P<way>\w+), give or take (?P<reach>[\d.]+): "
    r"\S+(?: (?P<length>\w+) on average)?, not \S+"
)
_NEAR = re.compile(
    rf"(?:the|each seat’s) (?P<noun>mean|chance) of {_NAME} is within (?P<bound>[\d.]+)(?: points)?"
)
_EXCLUDED = re.compile(r"the rules exclude at least (?P<games>[\d,]+) of [\d,]+ games")


def measure() -> Iterator[Row]:
    total: Counter[str] = Counter()
    for bug in UNLISTED:
        total += (counts := outcomes(bug, _LOGS))
        shown = "{caught} caught, {right} with a true cause, {wrong} with a wrong one"
        yield Row(f"{bug}: {_LOGS} logs", shown.format_map(counts), counts["caught"], at_least=1)
    caught, true, wrong = total["caught"], total["true"], total["wrong"]
    what = "Caught logs of unlisted bugs that are {}, in percent".format
    yield Row(what("described truly"), f"{true} of {caught}", 100 * true / caught, at_least=100)
    yield Row(what("given a wrong cause"), f"{wrong} of {caught}", 100 * wrong / caught, at_most=5)


def outcomes(bug: str, logs: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed, games in zip(range(1, logs + 1), cycle(_SIZES)):
        if (checked := UNLISTED[bug].check(seed, games)).disagrees:
            causes = [is_true_cause(bug, each.description) for each in checked.diagnoses]
            counts["caught"] += 1
            counts["true"] += is_true_description(bug, checked.departure, seed, games)
            counts["right"] += any(causes)
            counts["wrong"] += not all(causes)
    return counts


def is_true_cause(bug: str, description: str) -> bool:
    intervals = re.findall(r"(\w+) has about \S+ \((\S+)% to (\S+)%\)", description)
    are_right = all(float(low) <= _FIVE_FACES[face] <= float(high) for face, low, high in intervals)
    return are_right and bool(re.fullmatch(_TRUE_CAUSES.get(bug, ""), description))


def is_true_description(bug: str, text: str, seed: int, games: int) -> bool:
    """A clause that cannot be read back counts as false."""
    game = UNLISTED[bug].options["game"]
    wrong, right = _true_games(game, bug), _true_games(game, "none")
    for clause in re.split(r"; |\. ", text.lower().replace("−", "-").removesuffix(".")):
        if said := _FAR.fullmatch(clause):
            ((theirs, ours),) = zip(_values(wrong, said), _values(right, said), strict=True)
            gap = 100 * (theirs / ours - 1) if said["length"] else theirs - ours
            gap *= 1 if said["way"] in ("high", "long") else -1
            holds = gap > 0 and abs(gap - float(said["size"])) <= float(said["reach"])
        elif said := _NEAR.fullmatch(clause):
            pairs = zip(_values(wrong, said), _values(right, said), strict=True)
            holds = all(abs(theirs - ours) <= float(said["bound"]) for theirs, ours in pairs)
        elif said := _EXCLUDED.fullmatch(clause):
            log = pd.DataFrame(UNLISTED[bug].play(games, seed))
            unseen = ~log.isin({name: set(right[name]) for name in log}).all(axis=1)
            holds = unseen.sum() >= int(said["games"].replace(",", ""))
        else:
            names = re.findall(r"“(\w+)”", clause)
            holds = clause.endswith("off too") and all(_differs(wrong, right, n) for n in names)
        if not holds:
            return False
    return True


@cache
def _true_games(game: str, bug: str) -> pd.DataFrame:
    simulator = next(each for each in UNLISTED.values() if each.options["game"] == game)
    return pd.DataFrame(replace(simulator, mistake=bug).play(_TRUE_GAMES, _TRUE_SEED))


def _columns(games: pd.DataFrame, metric: str) -> list[str]:
    return [
        name for name in games.columns if name.startswith((metric, _HEADERS.get(metric, metric)))
    ]


def _values(games: pd.DataFrame, said: re.Match[str]) -> list[float]:
    """Returns what a clause speaks of, for its seat or else for each; chances in percent."""
    level = said.groupdict().get("level")
    columns = [games[name] for name in _columns(games, said["metric"] or said["length"])]
    if said["noun"] == "chance" and not level:
        columns = [columns[0] == seat for seat in range(1, columns[0].max() + 1)]
    if said["seat"]:
        columns = [columns[int(said["seat"]) - 1]]
    scale = 100 if said["noun"] == "chance" else 1
    return [scale * (each <= float(level) if level else each).mean() for each in columns]


def _differs(wrong: pd.DataFrame, right: pd.DataFrame, metric: str) -> bool:
    return any(ks_2samp(wrong[each], right[each]).pvalue < 1e-3 for each in _columns(wrong, metric))
