"""Locates the Snakefile, config/ and profiles/, in the checkout or inside an installed wheel."""

from oddsaudit.base.fingerprint import PACKAGE

# An editable install has a bundled copy too, frozen at install time, so the checkout comes first.
_CHECKOUT = PACKAGE.parents[1]
_IS_CHECKOUT = PACKAGE.parent.name == "scripts" and (_CHECKOUT / "Snakefile").is_file()
ROOT = _CHECKOUT if _IS_CHECKOUT else PACKAGE / "bundled"

SNAKEFILE = ROOT / "Snakefile"
SELFCHECK_RULES = PACKAGE / "workflow" / "selfcheck.smk"
EXAMPLE_RULES = ROOT / "config" / "rules"
DEFAULT_CONFIG = ROOT / "config" / "config.yaml"
