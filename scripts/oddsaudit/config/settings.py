"""Defines the config's keys, and checks them all at once before any work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from oddsaudit import published
from oddsaudit.agreement.checks import Subject
from oddsaudit.base.errors import InputError, Problems
from oddsaudit.base.fields import amount, explain, quote, whole, write
from oddsaudit.config.entries import FilesKey, file_entries
from oddsaudit.config.loading import read_config, read_overrides
from oddsaudit.config.logs import log_entries
from oddsaudit.config.rules_files import open_rules, rename_rules
from oddsaudit.config.sweeps import expand_sweeps, meet_margins
from oddsaudit.simulation.blocks import DEFAULT_SEED, MAX_SEED, MAX_TRIALS, Experiment
from oddsaudit.stats.precision import DEFAULT_ALPHA, LEAST_EXPECTED, LEAST_EXPECTED_IN_A_SERIES

_SHIPPED = "published:"


def _one_or_many(given: object) -> object:
    """Wraps a single entry in a list, so that a key may hold one entry or several."""
    return [given] if isinstance(given, str | Mapping) else given


Text = Annotated[str, Field(min_length=1)]
Files = Annotated[tuple[Any, ...], BeforeValidator(_one_or_many)]


class Config(BaseModel):
    """Holds the keys of a config, which config/README.md describes."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    title: Annotated[Text, Field(max_length=200)] = "Games of chance, audited"
    seed: Annotated[int, whole(0, MAX_SEED)] = DEFAULT_SEED
    alpha: Annotated[Fraction, amount(1e-9, 0.5)] = Fraction(str(DEFAULT_ALPHA))
    output: Text = "reports"
    trials: Annotated[int | None, whole(1, MAX_TRIALS)] = None
    run: Annotated[int, whole(0, 10**6)] = 0
    articles: bool = True
    selfcheck: Literal["quick", "full"] = "full"
    claims: Files = ()
    tops: Files = ()
    formulas: list[Any] = []
    logs: Annotated[list[Any], BeforeValidator(_one_or_many)] = []
    sweeps: list[Any] = []


@dataclass(frozen=True)
class Settings:
    """Holds a checked config, with its sweeps expanded into the cases to simulate."""

    config: Config
    subjects: tuple[Subject, ...]

    @property
    def family_alpha(self) -> float:
        """Returns this build's false-alarm rate. Over a series of runs these add up to `alpha`."""
        return _family_alpha(self.config)

    @property
    def least_expected(self) -> int:
        """Returns the fewest games that a bin of a chi-square test must expect."""
        return LEAST_EXPECTED_IN_A_SERIES if self.config.run else LEAST_EXPECTED

    @property
    def output(self) -> Path:
        return Path(self.config.output).expanduser()

    def files(self, key: FilesKey) -> dict[Path, dict[str, Any]]:
        """Returns the files under one of the keys that name some, each once, with its options."""
        articles = [published.ARTICLES] if key == "claims" and self.config.articles else []
        return {path: {} for path in articles} | _files(key, getattr(self.config, key))

    def experiment(self, subject: Subject) -> Experiment:
        """Returns the simulation of one case, on this build's random streams."""
        return Experiment(subject.case, subject.trials, self.config.seed, self.config.run)

    def to_json(self, rename: Callable[[str], str] = str) -> dict[str, Any]:
        """Returns a config that gives these same settings, with `rename` applied to its files."""
        stated = {name: value for name, value in self.config if value is not None}
        return rename_files(stated, rename) | {"alpha": write(self.config.alpha)}

    def to_portable_json(self) -> dict[str, Any]:
        """Returns the config without this machine's folders, for a reader elsewhere."""
        config = self.to_json(lambda name: name_of(locate(name)))
        del config["output"]
        return config


def rename_files(config: Mapping[str, Any], rename: Callable[[str], str]) -> dict[str, Any]:
    """Returns the config with `rename` applied to every file name in it, rules files too."""
    renamed = {
        key: [
            {"file": rename(entry.file), **entry.options} if entry.options else rename(entry.file)
            for entry in file_entries(key, config[key])
        ]
        for key in get_args(FilesKey)
    }
    logs = [
        entry.model_dump(exclude_defaults=True) | {"file": rename(entry.file)}
        for entry in log_entries(config.get("logs"))
    ]
    return rename_rules({**config} | renamed | ({"logs": logs} if logs else {}), rename)


def load_settings(
    files: Sequence[Path], overrides: Sequence[str] = (), kept: Mapping[str, object] | None = None
) -> Settings:
    """Reads and checks a config and the files that it names, or raises InputError.

    Each source replaces the keys of those before it: `files`, `kept`, then the KEY=VALUE words.
    """
    problems = Problems()
    given: dict[str, object] = {}
    for path in files:
        given |= read_config(path, problems)
    given |= {**(kept or {}), **read_overrides(overrides, problems)}
    with problems.caught():
        settings = make_settings(given)
    _check_files(given, problems)
    _check_formulas(given.get("formulas"), problems)
    problems.raise_any()
    return settings


def make_settings(given: Mapping[str, object]) -> Settings:
    """Checks a config's keys and expands its sweeps, or raises InputError with every problem.

    It runs any rules file, but does not read the data files that the config names.
    """
    open_rules(given)
    given = {key: value for key, value in given.items() if value is not None or key != "trials"}
    problems = Problems()
    try:
        config = Config.model_validate(given)
    except ValidationError as error:
        problems += explain(error, Config, "key")
        # Go on with stand-ins, to report the sweeps' problems in the same breath.
        sweeps = given.get("sweeps") if isinstance(given.get("sweeps"), list) else []
        config = Config.model_validate({"sweeps": sweeps, "trials": 1})
    with problems.caught():
        subjects = expand_sweeps(config.sweeps, config.trials)
    with problems.caught():
        log_entries(given.get("logs"))
    for key in get_args(FilesKey):
        with problems.caught():
            file_entries(key, _one_or_many(given.get(key)))
    problems.raise_any()
    return Settings(config, tuple(meet_margins(subjects, _family_alpha(config))))


def locate(name: str) -> Path:
    """Returns the path of a file named in a config: a shipped one, or from the working folder."""
    if name.startswith(_SHIPPED):
        return published.FOLDER / name.removeprefix(_SHIPPED)
    return Path(name).expanduser().absolute()


def name_of(path: Path) -> str:
    """Returns a file's name for tables and reports, without this machine's folders."""
    return _SHIPPED + path.name if path.parent == published.FOLDER else path.name


def _files(key: FilesKey, given: object) -> dict[Path, dict[str, Any]]:
    """Returns the path and options of each file under `claims` or `tops`, each file once."""
    files: dict[Path, dict[str, Any]] = {}
    for entry in file_entries(key, _one_or_many(given)):
        if files.setdefault(locate(entry.file), entry.options) != entry.options:
            raise InputError(f"{key}: {quote(entry.file)} comes twice, with different options")
    return files


def _family_alpha(config: Config) -> float:
    """Returns `alpha` for a single build, and alpha / (k·(k + 1)) for run k of a series."""
    return float(config.alpha / (config.run * (config.run + 1) or 1))


def _check_files(given: Mapping[str, object], problems: Problems) -> None:
    """Reads the config's claims, tops and logs, checks `output`, and adds to `problems`."""
    from oddsaudit.claims.auditing import Told, read_files
    from oddsaudit.reading.claims.reader import require_claims
    from oddsaudit.reading.spins.reader import read_spins

    with problems.caught():
        for path, options in _files("claims", given.get("claims")).items():
            with problems.caught():
                require_claims(read_files([path], Told(**options)))
    with problems.caught():
        for path, options in _files("tops", given.get("tops")).items():
            with problems.caught():
                read_spins(path, **options)
    with problems.caught():
        for entry in log_entries(_one_or_many(given.get("logs"))):
            with problems.caught():
                entry.reading(locate(entry.file))
    tables = Path(str(given.get("output", "reports"))).expanduser() / "tables"
    in_the_way = (path for path in (tables, *tables.parents) if path.is_file())
    problems += [f"output must be a folder, but {path} is a file" for path in in_the_way]


def _check_formulas(entries: object, problems: Problems) -> None:
    """Parses and evaluates each of the config's formulas, and adds to `problems`."""
    for number, entry in enumerate(entries if isinstance(entries, list) else (), 1):
        from oddsaudit.claims.formulas.checking import values_of
        from oddsaudit.claims.formulas.formula import formula_from

        with problems.caught(f"formula {number}: "):
            values_of(formula_from(entry))
