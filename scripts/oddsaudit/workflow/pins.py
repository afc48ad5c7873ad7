"""This environment by name and version, as a file from which ./run or conda can make it again.

`python -m oddsaudit.workflow.pins` prints it.
"""

import platform
import re
import sys
from importlib.metadata import distributions
from pathlib import Path

import yaml


def pinned_environment() -> str:
    """Writes an environment file that pins every installed package to its version.

    Conda's packages come first, then every Python library under its name on PyPI, for a venv too.
    """
    # Conda keeps a file NAME-VERSION-BUILD.json for each package.
    records = (path.name.rsplit("-", 2) for path in Path(sys.prefix).glob("conda-meta/*-*-*.json"))
    packages = {name: version for name, version, _ in records}
    libraries: dict[str, str] = {}
    for library in distributions():  # the first on the search path is the one in use
        if name := re.sub(r"[-_.]+", "-", library.metadata.get("Name", "")).lower():
            libraries.setdefault(name, library.version)
    libraries.pop("oddsaudit", None)
    packages = packages or {"python": platform.python_version(), "pip": libraries.get("pip", "*")}
    content = {
        "name": "oddsaudit",
        "channels": ["conda-forge", "nodefaults"],
        "dependencies": [*_pins(packages), {"pip": _pins(libraries)}],
    }
    heading = f"# Every version in use on {platform.system()} {platform.machine()}.\n"
    return heading + yaml.safe_dump(content, sort_keys=False)


def _pins(versions: dict[str, str]) -> list[str]:
    return [f"{name}=={versions[name]}" for name in sorted(versions)]


if __name__ == "__main__":
    print(pinned_environment(), end="")
