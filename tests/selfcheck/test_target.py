"""The quick self-check, through the real workflow."""

from oddsaudit.files import read_sealed, write_sealed
from tests.project import TINY, copy_project


def test_the_target_publishes_its_chapter_and_fails_only_after_publishing(tmp_path):
    project = copy_project(tmp_path, TINY + "selfcheck: quick\n")
    result = project.snakemake("selfcheck")
    assert result.returncode == 0, result.stdout

    summary, pages = project.summary()["selfcheck"], project.pages()
    assert (summary["status"], summary["bugs"]) == ("passed", 11)
    assert "stream_used_twice" in summary["survivors"]
    assert "Would these tests notice a mistake? Most kinds." in pages[0]
    assert any("The last two blocks share a random stream. Caught in" in page for page in pages)
    bugs = {row["bug"]: row for row in project.table("planted_bugs")}
    assert (bugs["coin_toss"]["rate"], bugs["coin_toss"]["test"]) == ("1.0", "binomial")
    assert [row["verdict"] for row in project.table("calibration")] == ["holds"] * 16

    # The plain report needs none of this work.
    assert project.planned_jobs() == {"render": 1, "publish": 1, "gate": 1}

    (clean,) = tmp_path.glob("results/selfcheck/*/clean-0.json")
    write_sealed(clean, [family | {"alarm": True} for family in read_sealed(clean)])
    result = project.snakemake("selfcheck")
    assert result.returncode != 0
    assert "“Clean families raise no alarm” fails" in result.stdout
    assert project.summary()["selfcheck"]["status"] == "failed"
    pages = project.pages()
    assert "Do not count on it." in pages[0]
    assert any("The self-check failed" in page for page in pages[1:])
