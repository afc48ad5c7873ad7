"""Makes a game's `Parameters` from a rules file's METRICS and its functions' arguments."""

import inspect
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from pathlib import Path
from types import FunctionType, NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, Union, get_args, get_origin

from pydantic import ConfigDict, PlainValidator, create_model, model_validator

from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import parse_number, parse_whole, quote, write
from oddsaudit.base.wording import listed
from oddsaudit.games.rules_file.referee import GIVEN_BY_US, Rules
from oddsaudit.games.rules_file.script import FAULTS, Script, run_script
from oddsaudit.games.rules_file.trial import check_start, nanoseconds_a_game
from oddsaudit.model.game import GameParameters, Key, Kind, Metric

# The columns of our tables and the options of our functions. This list never grows.
RESERVED = (
    *("game", "params", "metric", "seat", "level", "summary", "origin", "source", "note", "ignore"),
    *("trials", "runs", "seed", "columns", "pattern", "patterns", "seats", "seats_from"),
    *("tolerance", "margin", "digits", "wide"),
)
MOST_PLAYERS, MOST_NUMBERS = 200, 500  # numbers: a case's metrics, counted once for each seat
_KINDS = {"chance": Kind.PROPORTION, "mean": Kind.MEAN, "count": Kind.DISTRIBUTION}
_NAME = re.compile(r"(?!model_)[^\W\d_]\w*")
_NONE = inspect.Parameter.empty
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class RulesParameters(GameParameters):
    """Is the base of each rules file's `Parameters`."""

    model_config = ConfigDict(protected_namespaces=(), defer_build=False)
    SCRIPT: ClassVar[Script]

    def __getattribute__(self, name: str) -> Any:
        """Finds our own methods first, so that a user's parameter may share a name with one.

        Its value is still there for `dict(self)`.
        """
        if isinstance(method := getattr(RulesParameters, name, None), FunctionType):
            return partial(method, self)
        return super().__getattribute__(name)

    @model_validator(mode="after")
    def _check_by_starting_a_game(self) -> Self:
        if len(self.rules().keys) > MOST_NUMBERS:
            raise ValueError(f"a case may have at most {MOST_NUMBERS} metrics, counted by seat")
        check_start(self.rules())
        return self

    def rules(self) -> Rules:
        """Returns this case in the form that the solver and the simulator take."""
        seats = range(1, self.players + 1)
        kinds = {
            Key(metric.name, seat): metric.kind
            for metric in self.METRICS
            for seat in (seats if metric.per_seat else [None])
        }
        return Rules(self.SCRIPT, tuple(self), tuple(kinds), tuple(kinds.values()))

    def seat_total(self, metric: Metric) -> None:
        """Returns None, as no total over the seats is known: several may win, or none."""

    def nanoseconds(self) -> float:
        return nanoseconds_a_game(self.rules())

    def nominal_nanoseconds(self) -> float:
        return GameParameters.nanoseconds(self)


class _Declared(NamedTuple):
    """Holds the type and default that `start` or `turn` gives a parameter."""

    annotation: Any
    default: Any


def declare(path: Path, source: bytes) -> type[RulesParameters]:
    """Runs a rules file, and returns the `Parameters` class of its game.

    Raises InputError with all that is wrong with its declarations.
    """
    script, problems = run_script(path, source), Problems()
    metrics: tuple[Metric, ...] = ()
    fields: dict[str, Any] = {}
    with problems.caught(f"{path.name}: "):
        metrics = _metrics(getattr(script.module, "METRICS", None))
    with problems.caught():
        fields = _fields(script, metrics)
    problems.raise_any()
    title, _, description = inspect.cleandoc(str(script.module.__doc__ or "")).partition("\n")
    facts: dict[str, object] = {
        "SCRIPT": script,
        "TITLE": title.strip().removesuffix(".")[:120] or path.stem,
        "DESCRIPTION": description.strip(),
        "FILE": path.name,
        "CODE": script.code_hash,
        "METRICS": metrics,
        "VARIANTS": dict(_variants(fields)),
    }
    with warnings.catch_warnings(action="ignore"):  # of names that pydantic has too, such as `copy`
        model: type[RulesParameters] = create_model(
            "Parameters", __base__=RulesParameters, **fields
        )
    if "players" not in fields:
        facts["players"] = 0
    for name, fact in facts.items():
        setattr(model, name, fact)
    return model


def _metrics(declared: object) -> tuple[Metric, ...]:
    """Reads a file's METRICS, such as {"wins": "chance by seat"}. Raises InputError."""
    example = 'METRICS = {"wins": "chance by seat", "turns": "count"}'
    if not (isinstance(declared, Mapping) and declared):
        raise InputError(f"METRICS must name what a game scores, as in {example}")
    metrics, problems = [], Problems()
    words = {name: str(kind).lower().split() for name, kind in declared.items()}
    by_seat = [name for name, said in words.items() if said[1:]]
    for name, (kind, *rest) in ((name, said or [""]) for name, said in words.items()):
        with problems.caught():
            _check_name("metric", name)
            if kind not in _KINDS or rest not in ([], ["by", "seat"]):
                raise InputError(
                    f"the metric {name} must be a chance, a mean or a count, with `by seat` after "
                    f"it if each seat has one; not {quote(declared[name])}"
                )
            title = name.replace("_", " ").capitalize()
            metrics.append(Metric(name, _KINDS[kind], title, bool(rest), implied=by_seat == [name]))
    problems.raise_any()
    return tuple(metrics)


def _check_name(what: str, name: object) -> None:
    """Raises InputError if a metric's or parameter's name is malformed or reserved."""
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise InputError(
            f"the {what} {quote(name)} needs a name like first_out: a letter, then letters, "
            "digits and underscores, but not model_ at the start"
        )
    if name in RESERVED:
        raise InputError(f"{name} is a word of oddsaudit's own; give the {what} another name")


def _fields(script: Script, metrics: tuple[Metric, ...]) -> dict[str, Any]:
    """Returns each parameter's type and default, as pydantic takes them. Raises InputError."""
    if not hasattr(script.module, "start"):
        raise InputError(f"{script.path.name}: there is no `def start(...)` to begin a game")
    declared: dict[str, list[_Declared]] = {}
    places: dict[str, str] = {}
    for place, name, said in _arguments(script):
        declared.setdefault(name, []).append(said)
        places[name] = place
    fields, problems = {}, Problems()
    for name, sayings in declared.items():
        with problems.caught(f"{places[name]}: "):
            _check_name("parameter", name)
            if any(metric.name == name for metric in metrics):
                raise InputError(f"{name} is a parameter and a metric; give one another name")
            fields[name] = _field(name, sayings)
    if "players" not in declared:
        problems += [
            f"{script.path.name}: {metric.name} is by seat, so start needs `players: int`"
            for metric in metrics
            if metric.per_seat
        ]
    problems.raise_any()
    return fields


def _arguments(script: Script) -> Iterator[tuple[str, str, _Declared]]:
    """Yields each parameter of `start` and `turn`: its function's place, its name and its type."""
    for name in filter(partial(hasattr, script.module), ("start", "turn")):
        function = getattr(script.module, name)
        if not inspect.isfunction(function):
            raise InputError(f"{script.path.name}: write {name} as a plain `def {name}(...)`")
        place = f"{script.path.name}, line {inspect.unwrap(function).__code__.co_firstlineno}"
        try:
            arguments = inspect.signature(function, eval_str=True).parameters.values()
        except FAULTS as error:
            raise InputError(f"{place}: an annotation of {name} fails: {error}") from None
        for each in arguments:
            if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                raise InputError(f"{place}: name each argument of {name}, in place of {each}")
            if (name, each.name) == ("start", "state"):
                raise InputError(f"{place}: start returns the first state, and is given none")
            if each.name not in GIVEN_BY_US:
                yield place, each.name, _Declared(each.annotation, each.default)


def _field(name: str, sayings: list[_Declared]) -> tuple[Any, Any]:
    """Returns one parameter's type and default, from what `start` and `turn` say of it.

    Raises InputError if they disagree, or say nothing.
    """
    annotations = [said.annotation for said in sayings if said.annotation is not _NONE]
    defaults = [said.default for said in sayings if said.default is not _NONE]
    kinds = annotations or [type(default) for default in defaults]
    if not kinds and name == "players":
        kinds = [int]
    for what, both in ("types", kinds), ("defaults", defaults):
        if len(both) > 1 and both[0] != both[1]:
            told = listed(getattr(each, "__name__", quote(each)) for each in both)
            raise InputError(f"{name} has two {what}, {told}; state it in one function only")
    if not kinds:
        raise InputError(
            f"{name} is none of {listed(GIVEN_BY_US)}, and so is a parameter of the game; "
            f"give it a type or a default, as in `{name}: int`, or rename it if it is the state"
        )
    parse = _parser(name, kinds[0], may_be_none=defaults[:1] == [None])
    try:
        default = parse(defaults[0]) if defaults else ...
    except ValueError as error:
        raise InputError(f"the default of {name} {error}") from None
    return Annotated[_without_none(kinds[0]), PlainValidator(parse)], default


def _without_none(kind: Any) -> Any:
    """Strips None from an optional type: `int` for `int | None`."""
    others = [each for each in get_args(kind) if each is not NoneType]
    return others[0] if get_origin(kind) in (Union, UnionType) and len(others) == 1 else kind


def _parser(name: str, kind: Any, may_be_none: bool) -> Callable[[object], object]:
    """Returns a function that reads a typed value of this type, or raises ValueError."""
    kind = _without_none(kind)
    if name == "players":
        if kind is not int or may_be_none:
            raise InputError("players counts the seats, so write `players: int`")
        return partial(parse_whole, low=1, high=MOST_PLAYERS)
    parsers: dict[type, Callable[[object], object]] = {
        int: _whole,
        float: lambda given: float(parse_number(given)),
        Fraction: parse_number,
        bool: partial(_one_of, _TRUTHS, ("true", "false")),
        str: _word,
    }
    if get_origin(kind) is Literal:
        choices = {_word(write(each)): each for each in get_args(kind)}
        parse: Callable[[object], object] = partial(_one_of, choices, tuple(choices))
    elif isinstance(kind, type) and kind in parsers:
        parse = parsers[kind]
    else:
        raise InputError(
            f"{name} needs one of the types int, float, Fraction, bool, str and Literal, as in "
            f'`{name}: int | None = None`; a list is typed as a str such as "3+5+8"'
        )
    return lambda given: None if may_be_none and write(given) == "None" else parse(given)


def _whole(given: object) -> int:
    """Reads the value of an `int` parameter, or raises ValueError with advice for a fraction."""
    if (number := parse_number(given)).denominator != 1:
        raise ValueError(
            f"is an int in the rules file, by its type or its default, and so cannot be {given}; "
            "make it a Fraction or a float there"
        )
    return parse_whole(number, -(10**18), 10**18)


def _one_of(choices: Mapping[str, object], shown: tuple[str, ...], given: object) -> object:
    """Returns the choice that the user typed, or raises ValueError that lists those `shown`."""
    for text in write(given), write(given).lower():
        if text in choices:
            return choices[text]
    raise ValueError(f"must be {listed(shown, 20, 'or')}, not {quote(given)}")


def _word(given: object) -> str:
    """Reads the value of a `str` parameter, which must be one word, as in `half=down`."""
    if not re.fullmatch(r"[^\s,]{0,100}", text := str(given)):
        raise ValueError(f"must be one word, with _ for any space or comma, not {quote(text)}")
    return text


def _variants(fields: Mapping[str, tuple[Any, Any]]) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Yields the rules that an author may leave unstated, each with all its values.

    They are the `bool` and `Literal` parameters that have a default.
    """
    for name, (annotated, default) in fields.items():
        kind = get_args(annotated)[0]
        if default is not ... and (kind is bool or get_origin(kind) is Literal):
            yield name, get_args(kind) or (False, True)
