import re

from tests.project import ROOT, copy_project

PAGE = (ROOT / "docs" / "add-a-game.md").read_text()


def test_the_docs_toy_game_is_swept_tested_audited_and_drawn(tmp_path):
    (config,) = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
    project = copy_project(tmp_path, config + "claims: [mine.csv]\n")
    for name, code in re.findall(r"`(\S+\.py)`:\n\n```python\n(.*?)```", PAGE, re.DOTALL):
        path = tmp_path / "scripts" / "oddsaudit" / "games" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(code)
    (tmp_path / "mine.csv").write_text("players,throws,Player 1 rolls the six\n2,6.0,5/11\n")

    result = project.snakemake()
    assert result.returncode == 0, result.stdout
    assert [row["verdict"] for row in project.table("tests")] == ["agrees"] * 9
    audit = [(row["fraction"], row["verdict"]) for row in project.table("audit")]
    assert audit == [("6", "confirmed"), ("6/11", "refuted")]
    assert "First six: rolls the six" in " ".join(project.pages())
