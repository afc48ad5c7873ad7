import os
from pathlib import Path

from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Shared by all tests and the processes that they start, so that each kernel compiles once.
os.environ["ODDSAUDIT_CACHE"] = str(ROOT / ".pytest_cache" / "oddsaudit")
os.environ["MPLCONFIGDIR"] = str(ROOT / ".pytest_cache" / "matplotlib")
os.environ["PYTHONPATH"] = str(ROOT / "scripts")
