"""The versions that a result depends on."""

import platform
from functools import cache
from importlib.metadata import version

from oddsaudit.base.version import __version__

LIBRARIES = (
    *("numpy", "numba", "scipy", "pandas", "statsmodels"),
    *("matplotlib", "jinja2", "weasyprint", "snakemake"),
)


@cache
def version_of(library: str) -> str:
    return version(library)


def all_versions() -> dict[str, str]:
    """The versions of this package, Python and the libraries that results depend on."""
    own = {"oddsaudit": __version__, "python": platform.python_version()}
    return own | {library: version_of(library) for library in LIBRARIES}
