"""The quick self-check, through the real workflow."""

import json

from oddsaudit.workflow.bundles import SUMMARY, read_bundle, write_bundle
from tests.project import TINY, copy_project


def test_the_target_publishes_its_chapter_and_fails_only_after_publishing(tmp_path):
    project = copy_project(tmp_path, TINY + "selfcheck: quick\n")
    assert not any("selfcheck" in rule for rule in project.planned_jobs())
    result = project.snakemake("selfcheck")
    assert result.returncode == 0, result.stdout

    summary, pages = project.summary()["selfcheck"], project.pages()
    assert summary["status"] == "passed"
    assert summary["bugs"] > 40
    assert "loaded_top" in summary["survivors"]
    assert {"stream_used_twice", "dreidel_bits_reused"}.isdisjoint(summary["survivors"])
    assert "Would these tests notice a mistake? Most kinds." in pages[0]
    assert any("too likely, at 25.025%. Caught in" in page for page in pages)
    bugs = {row["bug"]: row for row in project.table("planted_bugs")}
    assert (bugs["coin_toss"]["rate"], bugs["coin_toss"]["test"]) == ("1.0", "binomial")
    assert {row["verdict"] for row in project.table("calibration")} == {"holds"}

    # As if it had failed; drawing the report again would double this test's time.
    (bundle,) = tmp_path.glob("results/bundles/selfcheck-*.zip")
    failed = project.summary() | {"selfcheck": summary | {"failures": ["a bug survived"]}}
    write_bundle(bundle, read_bundle(bundle) | {SUMMARY: json.dumps(failed)})
    result = project.snakemake("selfcheck")
    assert result.returncode != 0
    assert "a bug survived" in result.stdout
    assert project.summary() == failed
