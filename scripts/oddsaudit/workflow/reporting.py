"""`oddsaudit report`: builds in the working folder, and ends with what the report found."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import chdir
from pathlib import Path

from oddsaudit.base.terminal import Status, say
from oddsaudit.base.wording import counted, listed
from oddsaudit.workflow.arguments import Launch
from oddsaudit.workflow.bundles import SUMMARY, failures, is_published, read_bundle
from oddsaudit.workflow.launch import run_snakemake
from oddsaudit.workflow.plan import Plan

_MOST_LISTED = 5
_OF_TESTS = {"agrees": "agreeing", "disagrees": "disagreeing", "no_exact_value": "without theory"}
_VERDICTS = {
    "agrees": "simulation agrees with theory",
    "inconclusive": "nothing disagrees, but some tests need more games",
    "disagrees": "simulation disagrees with theory",
    "untested": "no simulation was tested against theory",
}


def build_report(launch: Launch) -> Status:
    """Builds the report, says what it found, and returns the command's exit status."""
    build = run_snakemake(launch, launch.settings(), launch.folder, "report")
    bundle = None if launch.building_nothing else _published(launch, build.plan)
    # A finding only if the build got as far as publishing a report that shows a failure.
    failed = failures(bundle) if bundle else {}
    if not failed:
        build.check()
    if bundle:
        for line in closing_lines(bundle, launch.folder / build.plan.settings.output):
            say(line)
    elif build.log:
        say(f"Snakemake finished, and published no report; see {build.log}")
    return Status.FINDING if failed else Status.FINE


def _published(launch: Launch, plan: Plan) -> Path | None:
    """Finds the fullest bundle that the targets ask for and the output folder holds."""
    targets = launch.options.targets or ["all"]
    with chdir(launch.folder):
        tasks = {"selfcheck": plan.render_selfcheck, "all": plan.render, "audit": plan.tabulate}
        bundles = (Path(task.output).absolute() for name, task in tasks.items() if name in targets)
        return next((path for path in bundles if is_published(path, plan.settings.output)), None)


def closing_lines(bundle: Path, output: Path) -> Iterator[str]:
    """Yields the command's last words: the verdict, what failed or was refuted, and where."""
    files = read_bundle(bundle)
    if SUMMARY in files:
        summary = json.loads(files[SUMMARY])
        tests = _in_words({_OF_TESTS.get(name, name): n for name, n in summary["tests"].items()})
        games = counted(summary["games"], "game")
        yield _VERDICTS[summary["status"]] + (f" ({games}; tests: {tests})" if tests else "")
    for heading, details in failures(bundle).items():
        yield f"{heading}:"
        yield from _some(details)
    yield from _claims(files["tables/audit.csv"], files["tables/unchecked.csv"])
    is_report = "report.pdf" in files
    yield f"the report is {output / 'report.pdf'}" if is_report else f"the tables are in {output}"


def _claims(audit: bytes, unchecked: bytes) -> Iterator[str]:
    """Yields a count of the published numbers by verdict, then the first few refuted ones."""
    rows, unread = (list(csv.DictReader(io.StringIO(t.decode()))) for t in (audit, unchecked))
    counts = Counter(row["verdict"] for row in rows) + Counter(not_checked=len(unread))
    if counts:
        yield f"published numbers: {_in_words(counts)}"
    yield from _some([_refutation(row) for row in rows if row["verdict"] == "refuted"])


def _refutation(row: Mapping[str, str]) -> str:
    words = row["game"], row["params"], row["metric"], row["summary"], row["level"]
    quantity = " ".join(filter(None, [*words, row["seat"] and f"seat {row['seat']}"]))
    right = f", which should read {row['should_print']}" if row["should_print"] else ""
    return f"refuted: {row['printed']}{right} ({quantity}; {row['file']}, {row['place']})"


def _in_words(counts: Mapping[str, int]) -> str:
    return listed(f"{n:,} {verdict.replace('_', ' ')}" for verdict, n in counts.items() if n)


def _some(lines: list[str]) -> Iterator[str]:
    """Indents the first few lines, and says how many more there are."""
    yield from (f"  {line}" for line in lines[:_MOST_LISTED])
    if more := lines[_MOST_LISTED:]:
        yield f"  and {len(more):,} more"
