from itertools import chain

from oddsaudit.agreement.bugs import all_bugs
from oddsaudit.agreement.checks import alpha_of_each
from oddsaudit.base.fingerprint import PACKAGE, source_files
from oddsaudit.base.location import DEFAULT_CONFIG
from oddsaudit.config.settings import load_settings
from oddsaudit.model.registry import game_names, part_name
from oddsaudit.selfcheck import design

BUGS = [bug for bug in all_bugs() if bug.game != "dreidel_ruin"]


def test_the_family_under_examination_is_that_of_the_default_config():
    settings = load_settings([DEFAULT_CONFIG])
    assert set(settings.subjects) == {
        s for part in design.examined().values() for s in part.REPORTED
    }
    assert settings.family_alpha == design.DEFAULT_ALPHA
    assert alpha_of_each(settings.subjects, settings.family_alpha) == design.default_alpha_of_each()


def test_bugs_are_planted_in_cases_of_the_default_family():
    for bug in BUGS:
        assert set(design.planted_family(bug.game, 7)) <= set(design.default_family(7))


def test_every_size_plays_every_bug_and_each_family_once():
    for size in design.SIZES.values():
        played = [
            bug
            for game, share in size.bug_jobs.values()
            for bug in [bug for bug in BUGS if bug.game == game][share]
        ]
        assert sorted(played, key=BUGS.index) == list(BUGS)
        assert sorted(chain(*size.family_jobs.values())) == list(range(size.families))
    assert design.SIZES["full"].families >= 300


def test_no_production_code_imports_a_planted_bug():
    jobs = [path.stem for path in (PACKAGE / "workflow" / "jobs").glob("*.py")]
    modules = [
        "oddsaudit.cli.main",
        *(f"oddsaudit.workflow.jobs.{job}" for job in jobs if "selfcheck" not in job),
        *(part_name(game, part) for game in game_names() for part in ("simulator", "solver")),
    ]
    planted = set(PACKAGE.glob("games/*/mistakes/*.py"))
    assert planted
    assert not planted & source_files(*modules)
