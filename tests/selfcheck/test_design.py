from dataclasses import replace
from itertools import chain

from oddsaudit.agreement.checks import alpha_of_each
from oddsaudit.base.fingerprint import PACKAGE, source_files
from oddsaudit.base.location import DEFAULT_CONFIG
from oddsaudit.config.settings import load_settings
from oddsaudit.model.registry import game_names, part_name
from oddsaudit.selfcheck import design
from oddsaudit.selfcheck.detection import planted_bugs
from tests.games.making import all_bugs


def test_the_family_under_examination_is_that_of_the_default_config():
    settings = load_settings([DEFAULT_CONFIG])
    assert set(settings.subjects) == set(design.default_family())
    assert alpha_of_each(settings.subjects, settings.family_alpha) == design.default_alpha_of_each()


def test_bugs_are_planted_in_cases_of_the_shipped_reports_up_to_their_games():
    configs = DEFAULT_CONFIG, DEFAULT_CONFIG.with_name("house_rules.yaml")
    shipped = {subject for path in configs for subject in load_settings([path]).subjects}
    for planting in design.plantings():
        assert set(planting.subjects) <= shipped or planting.game not in game_names()
        assert design.SIZES["full"].ladder(planting)[-1].trials == planting.trials
        assert design.SIZES["quick"].ladder(planting)
        for subject in planting.subjects:
            clean = replace(subject, trials=design.CLEAN_TRIALS)
            assert design.clean_family()[clean] == planting.name


def test_every_size_plays_every_bug_and_each_family_once():
    for size in design.SIZES.values():
        played = [
            bug for game, part in size.bug_jobs.values() for _, bug in planted_bugs(game)[part]
        ]
        names = [bug.name for bug in played if not bug.is_control]
        assert len(set(names)) == len(names)
        assert {bug.name for bug in all_bugs()} <= {bug.name for bug in played}
        assert sum(bug.is_control for bug in played) == len(design.plantings())
        assert sorted(chain(*size.family_jobs.values())) == list(range(size.families))
    assert design.SIZES["full"].families >= 300


def test_no_production_code_imports_a_planted_bug():
    jobs = [path.stem for path in (PACKAGE / "workflow" / "jobs").glob("*.py")]
    modules = [
        "oddsaudit.cli.main",
        *(f"oddsaudit.workflow.jobs.{job}" for job in jobs if "selfcheck" not in job),
        *(part_name(game, part) for game in game_names() for part in ("simulator", "solver")),
    ]
    planted = {*PACKAGE.glob("games/*/mistakes/*.py"), *PACKAGE.glob("games/*/mistakes.py")}
    assert planted
    assert not planted & source_files(*modules)
