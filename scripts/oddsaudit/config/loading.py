"""Reads config files strictly: values stay text, and a repeated key is a problem."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from oddsaudit.base.errors import InputError
from oddsaudit.base.fields import quote
from oddsaudit.reading.formats.decoding import decode

_MOST_BYTES = 100_000
_MOST_VALUES = 100_000  # aliases can make a small file expand without end
_TEXT_KEYS = ("title", "output")


def read_config(path: Path, problems: list[str]) -> dict[str, object]:
    """Returns a config file's keys and values, and adds any repeated key to `problems`.

    Raises InputError if the file cannot be read as a YAML mapping.
    """
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path}: a config file may have at most {_MOST_BYTES:,} bytes")
        text, _ = decode(path.read_bytes(), str(path))
        content = _parse(text, path, problems)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: this is not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: this is not a text file") from None
    except RecursionError:
        raise InputError(f"{path}: lists or mappings are nested too deeply") from None
    if content is None:
        return {}
    if not isinstance(content, dict):
        raise InputError(f"{path}: a config file holds lines of the form `key: value`")
    return content


def read_overrides(words: Iterable[str], problems: list[str]) -> dict[str, object]:
    """Parses the KEY=VALUE words after --config, and adds any bad word to `problems`.

    A value is the text as typed, unless it is a YAML list or mapping.
    """
    given: dict[str, object] = {}
    for word in words:
        key, equals, text = word.partition("=")
        if not (key and equals):
            problems.append(f"--config takes words of the form KEY=VALUE, not {quote(word)}")
            continue
        # A profile hands on its text in quotes.
        given[key] = re.sub(r"""^(['"])((?:(?!\1).)*)\1$""", r"\2", text) or None
        if text.startswith(("[", "{")) and key not in _TEXT_KEYS:
            with suppress(yaml.YAMLError, RecursionError):
                given[key] = _parse(text, "--config", problems)
    return given


def write_config(config: Mapping[str, Any]) -> str:
    """Writes a config as YAML for people, with no quotes around numbers that were kept as text."""
    text = _dump({key: value for key, value in config.items() if key != "sweeps"}, in_line=False)
    sweeps = [_dump(sweep, in_line=True) for sweep in config["sweeps"]]
    text += "sweeps:\n- " + "- ".join(sweeps) if sweeps else "sweeps: []\n"
    return re.sub(r"(?<=[ \[])'([\d.]+)'(?=[,\]}\n])", r"\1", text)


def _dump(content: object, in_line: bool) -> str:
    return yaml.safe_dump(content, default_flow_style=in_line, sort_keys=False, allow_unicode=True)


def _parse(text: str, origin: Path | str, problems: list[str]) -> object:
    """Parses YAML into lists, dicts and text. `origin` names the text in messages."""
    document = yaml.compose(text, Loader=yaml.SafeLoader)
    return _YamlAsText(origin, problems).value(document) if document else None


class _YamlAsText:
    """Turns YAML's nodes into lists and dicts, and leaves every single value as text.

    YAML's own typing is skipped: it reads 010 as 8, 1:30 as 90 and 1e7 as text.
    """

    def __init__(self, path: Path | str, problems: list[str]) -> None:
        self.path, self.problems, self.values = path, problems, 0

    def value(self, node: yaml.Node) -> object:
        self.values += 1
        if self.values > _MOST_VALUES:
            raise InputError(f"{self.path}: more than {_MOST_VALUES:,} values")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item) for item in node.value]
        if isinstance(node, yaml.MappingNode):
            return self.mapping(node)
        return None if node.tag.endswith(":null") else node.value

    def mapping(self, node: yaml.MappingNode) -> dict[str, object]:
        """Returns a mapping with what `<<` merges into it, and notes any key that comes twice."""
        inherited: dict[str, object] = {}
        own: dict[str, object] = {}
        for key, value_node in node.value:
            name, value = str(self.value(key)), self.value(value_node)
            if key.tag.endswith(":merge") and isinstance(value, dict):
                inherited |= value
                continue
            if name in own:
                line = key.start_mark.line + 1
                self.problems.append(f"{self.path}, line {line}: {quote(name)} is given twice")
            own[name] = value
        return inherited | own
