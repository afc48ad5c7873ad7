"""What each kind of edit reruns: the jobs whose planned output gets another name."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from snakemake.settings.types import DAGSettings, MaxJobsPerTimespan, SchedulingSettings

from oddsaudit.base.errors import RunError
from oddsaudit.base.fingerprint import PACKAGE
from oddsaudit.config.settings import make_settings
from oddsaudit.workflow import start, tasks
from oddsaudit.workflow.plan import Plan
from oddsaudit.workflow.running import run_job
from tests.project import run_jobs

CONFIG = {
    "claims": ["mine.csv"],
    "tops": ["spins.csv"],
    "sweeps": [
        {"game": "old_maid", "params": {"cards": 5}, "trials": 1000},
        {"game": "dreidel", "params": {"players": 2}, "trials": 1000},
    ],
}
REPORT = {"render", "render_selfcheck"}
AUDIT = {"audit", "tabulate"} | REPORT
TESTS = {"test"} | REPORT
SIMULATIONS = {"simulate dreidel", "simulate old_maid"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text("cards,dealer wins\n5,60%\n")
    Path("spins.csv").write_text("nun,gimel,hay,shin\n5,6,7,8\n")
    yield
    tasks._code_of.cache_clear()


def planned(**changes):
    tasks._code_of.cache_clear()
    return Plan(make_settings(CONFIG | changes)).tasks


def rerun(before, after):
    """Such as "solve dreidel" and "test". Publishing always follows the drawing."""
    new = (task for output, task in after.items() if output not in before)
    names = {" ".join([task.job, *Path(task.output).parts[2:-1]]) for task in new}
    return names - {"publish", "gate"}


def rerun_by_editing(monkeypatch, path):
    assert path.is_file()
    before, read = planned(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda file: read(file) + b"#" * (file == path))
    return rerun(before, planned())


@pytest.mark.parametrize(
    ("file", "jobs"),
    [
        ("reading/spins/reader.py", REPORT),
        ("report/chapters/methods.html.j2", REPORT),
        ("report/templates/style.css", REPORT),
        ("games/dreidel/section/article.py", REPORT),
        ("games/dreidel/section/article.html.j2", REPORT),
        ("reading/claims/reader.py", AUDIT),
        ("published/articles.csv", AUDIT),
        ("games/dreidel/slips.py", AUDIT),
        ("agreement/family.py", TESTS | {"play_selfcheck"}),
        ("games/dreidel/solver.py", {"solve dreidel", "play_selfcheck"} | TESTS | AUDIT),
        (
            "games/dreidel/simulator/fair_top.py",
            {"compile dreidel", "simulate dreidel", "play_selfcheck"} | TESTS | AUDIT,
        ),
        ("games/dreidel/mistakes/player.py", {"play_selfcheck", "render_selfcheck"}),
        ("selfcheck/chapter.py", {"render_selfcheck"}),
        ("history/store.py", set()),
        ("cli/main.py", set()),
    ],
)
def test_an_edit_to_the_code_reruns_the_jobs_that_can_load_it(monkeypatch, file, jobs):
    assert rerun_by_editing(monkeypatch, PACKAGE / file) == jobs


@pytest.mark.parametrize(("file", "jobs"), [("mine.csv", AUDIT), ("spins.csv", REPORT)])
def test_an_edit_to_a_users_file_reruns_the_jobs_that_read_it(monkeypatch, file, jobs):
    assert rerun_by_editing(monkeypatch, Path(file).absolute()) == jobs


@pytest.mark.parametrize(
    ("change", "jobs"),
    [
        ({"title": "Mine"}, REPORT),
        ({"output": "elsewhere"}, set()),
        ({"alpha": "0.05"}, TESTS | AUDIT),
        ({"trials": 2000}, SIMULATIONS | TESTS),
        ({"seed": 2}, SIMULATIONS | TESTS | {"play_selfcheck"}),
    ],
)
def test_a_setting_reruns_the_jobs_that_are_given_it(change, jobs):
    assert rerun(planned(), planned(**change)) == jobs


def test_a_new_library_reruns_the_jobs_that_import_it(monkeypatch):
    before, version_of = planned(), tasks.version_of
    monkeypatch.setattr(
        tasks, "version_of", lambda name: version_of(name) + "+" * (name == "pandas")
    )
    assert rerun(before, planned()) == TESTS | AUDIT | {"play_selfcheck"}


def test_jobs_hold_seconds_of_work_and_between_them_every_case_once():
    sweep = {"game": "old_maid", "params": {"pairs": {"from": 0, "to": 25}}}
    for trials, jobs in (1000, range(1, 2)), (10**7, range(2, 6)), (10**9, range(26, 200)):
        plan = Plan(make_settings({"sweeps": [sweep], "trials": trials}))
        assert len(plan.simulating) in jobs
        assert [part.output for job in plan.simulating for part in job.parts] == list(
            plan.test.inputs["shards"]
        )


def test_a_grown_sweep_keeps_its_finished_cases_and_has_the_tables_of_a_new_build(monkeypatch):
    def build(cards):
        sweep = {"game": "old_maid", "params": {"cards": cards}, "trials": 1000}
        plan = run_jobs(Plan(make_settings({"articles": False, "sweeps": [sweep]})))
        files = [*plan.test.inputs["exact"], *plan.test.inputs["shards"]]
        return {(f, Path(f).stat().st_ino) for f in files}, Path(plan.test.output).read_bytes()

    first, _ = build([5, 9])
    grown, tables = build([3, 5, 7, 9])
    assert first < grown
    shutil.rmtree("results")
    monkeypatch.setattr(tasks, "_GROUP_SECONDS", 0)
    assert build([3, 5, 7, 9])[1] == tables


def test_a_forced_rule_does_its_cases_again_and_a_lost_case_reruns_its_job():
    plan = run_jobs(Plan(make_settings(CONFIG | {"articles": False})))
    for job in *plan.solving, *plan.simulating:
        Path(job.output).touch()
    Path(plan.solving[0].parts[0].output).unlink()
    start.discard_forced_parts(plan, DAGSettings(forcerun={"simulate"}))
    start._forget_undone_parts(plan)
    kept = plan.solving[1]
    assert set(map(str, Path().glob("results/[es][xh]*/*/*"))) == {
        kept.output,
        kept.parts[0].output,
    }


@pytest.mark.parametrize(
    ("is_local", "limit", "is_kept"),
    [(True, "100/1s", False), (True, "100/1m", True), (False, "100/1s", True)],
)
def test_a_clusters_limit_on_job_starts_is_kept_and_so_is_a_users_own(is_local, limit, is_kept):
    rate = MaxJobsPerTimespan.parse_choice(limit)
    workflow = SimpleNamespace(
        dag_settings=DAGSettings(),
        scheduling_settings=SchedulingSettings(max_jobs_per_timespan=rate),
        local_exec=is_local,
        scheduler=SimpleNamespace(job_rate_limiter=rate),
    )
    start.before_jobs(Plan(make_settings(CONFIG)), workflow)
    assert (workflow.scheduler.job_rate_limiter is rate) == is_kept


def test_a_job_keeps_no_result_if_its_input_changed_after_planning():
    task = Plan(make_settings(CONFIG | {"articles": False})).audit
    task.write_settings()
    Path("mine.csv").write_text("cards,dealer wins\n5,61%\n")
    with pytest.raises(RunError, match="changed during the build"):
        run_job(*task.arguments)
    assert not Path(task.output).exists()
