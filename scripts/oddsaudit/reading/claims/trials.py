"""Finds the number of games behind a number: in its own label, the options, or its captions."""

from typing import NamedTuple

from oddsaudit.base.fields import quote
from oddsaudit.model.claim import Origin, UnreadCount
from oddsaudit.reading.claims.captions import Captions
from oddsaudit.reading.claims.header import Column
from oddsaudit.reading.claims.labels import Label
from oddsaudit.reading.claims.options import Options

_MOST_REPLICATIONS = 1000
_USUAL_REPLICATIONS = 30
_FEWEST_GAMES = 5  # fewer "runs" in a title are no games


class Trials(NamedTuple):
    """What is known of the simulated games behind a number: how many, and how sure that is."""

    games: int | None = None
    runs: int | None = None  # the same count, if it may rather be of replications
    is_open: bool = False  # --trials would change it, so an unread count may be the games
    others: tuple[UnreadCount, ...] = ()  # another way to read the counts that were read
    assumed: tuple[str, ...] = ()
    doubt: str = ""  # it holds if no count out of so many games prints as the number does


def find_trials(
    label: Label, captions: Captions, options: Options, column: Column | None, is_repeated: bool
) -> Trials:
    """Finds the number of games behind a number: in its label, `--trials` or the captions.

    A few runs beside a number of games are replications, so "5 runs of 2,000 games" are 10,000
    games. But a quantity that `is_repeated` in several rows is of one run in each. `column` is the
    table's column of runs, if it has one.
    """
    titled = min(captions.all("trials"), default=None)
    runs = label.runs or min(captions.all("runs"), default=None)
    games = label.trials or (None if options.trials else titled)
    is_few = runs is not None and runs <= _MOST_REPLICATIONS
    if runs and games and is_few and runs < games and (label.runs or not label.trials):
        if is_repeated and not label.runs:
            return Trials(games, assumed=(f"one run of {games:,} games in each row",))
        remedy = "a header that names them alone" if label.trials else f"--trials {games}"
        remedy = column.advice("ignore") if column else remedy
        others = (UnreadCount(games, remedy),)
        assumed = (f"{runs:,} runs of {games:,} games each",)
        return Trials(runs * games, others=others, assumed=assumed)
    if label.trials:
        return Trials(label.trials)
    if options.trials and (is_few or not label.runs):
        return Trials(options.trials)
    if label.runs:
        return Trials(label.runs, label.runs if is_few else None, doubt=_doubt_on_runs(label.runs))
    return _from_captions(label, captions)


def _from_captions(label: Label, captions: Captions) -> Trials:
    """Takes the number of games from the captions; of several counts, the smallest."""
    exact = captions.facts.get("exact")
    is_simulated = Origin.SIMULATED in (label.origin, *captions.all("origin"))
    is_exact = bool(exact and not exact.is_doubtful and not is_simulated)
    counts = {n: name for name in ("runs", "trials") for n in captions.all(name)}
    if not counts:
        return Trials(is_open=not is_exact)
    fewest = min(counts)  # which allows for the most noise
    said = captions.facts[counts[fewest]]
    if is_exact and (said.is_doubtful or said.is_stale):
        return Trials()
    runs = fewest if counts[fewest] == "runs" and fewest <= _MOST_REPLICATIONS else None
    if runs and runs < _FEWEST_GAMES:
        return Trials(runs=runs, is_open=not is_exact)
    assumed = (f"{fewest:,} {'runs' if runs else 'games'}, as {quote(said.cell.text)} says",)
    doubt = _doubt_on_runs(runs) if runs else ""
    if said.is_doubtful or said.is_stale or len(counts) > 1:
        advice = f"give its own, as in --trials {max(counts)}"
        doubt = f"the text's {fewest:,} games may not be this table's; {advice}"
    return Trials(fewest, runs, not is_exact, assumed=assumed, doubt=doubt)


def _doubt_on_runs(runs: int) -> str:
    """Returns the doubt that a few "runs" may each be of many games; empty for many runs."""
    advice = f"give all their games, as in --trials {1000 * runs}"
    doubt = f"the {runs} runs may be of many games each; {advice}"
    return doubt if runs <= _USUAL_REPLICATIONS else ""
