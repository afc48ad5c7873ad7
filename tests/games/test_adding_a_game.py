import shutil

from tests.project import ROOT, copy_project

CONFIG = """
articles: false
claims: [mine.csv]
sweeps: [{game: first_six, params: {players: [2, 3]}, trials: 1e6}]
"""


def test_a_new_folder_in_games_is_swept_tested_audited_and_drawn(tmp_path):
    project = copy_project(tmp_path, CONFIG)
    games = tmp_path / "scripts" / "oddsaudit" / "games"
    shutil.copytree(ROOT / "tests" / "data" / "game_folder", games, dirs_exist_ok=True)
    (tmp_path / "mine.csv").write_text("players,throws,Player 1 rolls the six\n2,6.0,5/11\n")

    result = project.snakemake()
    assert result.returncode == 0, result.stdout
    assert [row["verdict"] for row in project.table("tests")] == ["agrees"] * 9
    audit = [(row["fraction"], row["verdict"]) for row in project.table("audit")]
    assert audit == [("6", "confirmed"), ("6/11", "refuted")]
    assert "First six: rolls the six" in " ".join(project.pages())
