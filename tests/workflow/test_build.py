"""The real workflow, from the config to the numbers in the PDF."""

import re
import shutil

import pytest
from pypdf import PdfReader

from tests.project import DREIDEL_BUG, Project, copy_project

pytestmark = pytest.mark.xdist_group("build")

CONFIG = """
claims: ["my {table}.csv"]
sweeps:
  - {game: old_maid, params: {cards: [5, 51]}, trials: 1e6}
  - {game: dreidel, params: {players: 3}, trials: 1e7}
"""
DRAWING = {"render": 1, "publish": 1, "gate": 1}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = copy_project(tmp_path_factory.mktemp("built"), CONFIG)
    (project.folder / "my {table}.csv").write_text(
        'source,cards,dealer wins\n"=1+1 <b>me</b>",101,50.1%\n"=1+1 <b>me</b>",11,58.5%\n'
    )
    result = project.snakemake(cores=8)
    assert result.returncode == 0, result.stdout
    return project


@pytest.fixture
def project(built, tmp_path):
    """A finished build that a test may change."""
    shutil.copytree(built.folder, tmp_path / "copy")
    return Project(tmp_path / "copy")


def test_the_first_page_gives_the_answers(built):
    first = built.pages()[0]
    assert "Is dreidel fair? No." in first
    assert "takes home 1.143 antes on average and the last 0.857" in first
    assert "The dealer wins 60.0% of games with 5 cards and 50.4% with 51" in first
    assert "0.956, which should read 0.959" in first
    assert "Does simulation agree with theory? Yes." in first


def test_the_pdf_holds_the_articles_tables_and_the_simulated_numbers(built):
    text = " ".join(built.pages())
    assert "49 24 50.2% 46.2% 51 25 50.4% 42.7%" in text
    assert "3 1.361 [0.956] 0.959 0.680 [2.997] 3" in text
    assert re.search(r"26\.8% 0\.2667 4/15 0\.060 ≈ within noise", text)
    (test,) = [
        r for r in built.table("tests") if (r["params"], r["metric"]) == ("pairs=25", "dealer_wins")
    ]
    estimate, low, high = (
        f"{100 * float(test[name]):.3f}%" for name in ("estimate", "low", "high")
    )
    assert f"51 50.4% 50.412% ✓ confirmed {estimate} {low} to {high} ✓ agrees" in text


def test_the_pdf_has_bookmarks_and_page_numbers_and_the_html_stands_alone(built):
    pdf = PdfReader(built.folder / "reports" / "report.pdf")
    assert "Simulation against theory" in str(pdf.outline)
    assert f"2 / {len(pdf.pages)}" in built.pages()[1]
    html = (built.folder / "reports" / "report.html").read_text()
    assert set(re.findall(r'(?:src="|href="|url\()(data:|#|.)', html)) == {"data:", "#"}


def test_the_audit_confirms_the_summary_table_and_refutes_one_number(built):
    rows = [row for row in built.table("audit") if row["file"] == "published:articles.csv"]
    assert len(rows) == 83
    assert [row["verdict"] for row in rows if row["note"] == "summary table"] == ["confirmed"] * 52
    assert [row["printed"] for row in rows if row["verdict"] == "refuted"] == ["0.956"]
    assert built.summary()["status"] == "agrees"


def test_a_users_claims_are_audited_outside_the_sweeps_and_stay_text(built):
    mine = [row for row in built.table("audit") if row["file"] == "my {table}.csv"]
    assert [row["verdict"] for row in mine] == ["confirmed", "refuted"]
    assert mine[0]["source"] == "'=1+1 <b>me</b>"
    assert "=1+1 <b>me</b>" in " ".join(built.pages())


def test_a_clean_build_takes_no_second_look(built):
    assert len(list(built.folder.glob("results/shards/*/*.json"))) == 3
    assert not (built.folder / "results" / "second_looks").exists()


def test_a_second_run_does_nothing(built):
    assert "Nothing to be done" in built.snakemake().stdout


def test_one_core_gives_the_same_tables_as_eight(built, project):
    shutil.rmtree(project.folder / "results" / "shards")
    shutil.rmtree(project.folder / "results" / "tests")
    result = project.snakemake("--config", "output=one core", cores=1)
    assert result.returncode == 0, result.stdout
    assert project.table_bytes("one core") == built.table_bytes()


def test_an_edit_reruns_what_depends_on_it_and_nothing_else(project):
    project.edit("report/chapters/methods.html.j2", "Exact values", "The exact values")
    assert project.planned_jobs() == DRAWING
    project.edit(*DREIDEL_BUG)
    assert (
        project.planned_jobs()
        == {"compile": 1, "simulate": 1, "test": 1, "judge_claims": 1} | DRAWING
    )


def test_a_new_seed_or_case_reruns_only_what_it_changes(project):
    assert project.planned_jobs("--config", "seed=7") == {"simulate": 2, "test": 1} | DRAWING
    project.configure(CONFIG.replace("[5, 51]", "[5, 7, 51]"))
    assert project.planned_jobs() == {"solve": 1, "simulate": 1, "test": 1} | DRAWING


def test_a_deleted_or_replaced_report_is_restored_without_redrawing(built, project):
    (project.folder / "reports" / "report.pdf").unlink()
    (project.folder / "reports" / "tables" / "tests.csv").write_text("from another build")
    result = project.snakemake()
    assert result.returncode == 0
    assert "Drawing" not in result.stdout
    assert (project.table_bytes(), project.pages()) == (built.table_bytes(), built.pages())


def test_the_audit_target_needs_no_simulation(built, project):
    for stage in "shards", "tests", "exact", "compiled":
        shutil.rmtree(project.folder / "results" / stage)
    result = project.snakemake("audit", "--config", "output=only", cores=1)
    assert result.returncode == 0, result.stdout
    assert project.table("audit", "only") == built.table("audit")
    assert not (project.folder / "results" / "shards").exists()


def test_a_bad_config_is_refused_before_any_work(tmp_path):
    project = copy_project(tmp_path, "seed: 1\nseed: 2\ntrails: 5")
    result = project.snakemake("--config", "alpha=nan")
    assert result.returncode == 2
    assert result.stdout.count("error: ") == 3
    assert "Traceback" not in result.stdout
    assert not (tmp_path / "results").exists()


def test_a_planted_bug_shows_in_the_report_and_fails_the_workflow_every_time(tmp_path):
    project = copy_project(tmp_path)
    project.edit(*DREIDEL_BUG)
    result = project.snakemake()
    assert result.returncode != 0
    assert "simulation disagrees with theory" in result.stdout
    assert "Does simulation agree with theory? No." in project.pages()[0]
    assert {test["metric"] for test in project.summary()["disagreements"]} == {"winnings"}
    assert result.stdout.count("(Rule: simulate)") == 2  # one for each look
    assert {test["second_trials"] for test in project.summary()["disagreements"]} == {4 * 10**6}
    reported = project.oddsaudit("report")
    assert reported.returncode == 1
    assert "  dreidel players=2 winnings seat 1: z test" in reported.stdout
    assert reported.stdout.endswith("report.pdf\n")
