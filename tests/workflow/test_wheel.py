import os
import subprocess
import sys

from tests.project import ROOT, TINY, pdf_pages

OWN_SWEEP = "  - {game: mine.py, params: {sides: [4, 6]}, metrics: [wins], trials: 1e6}\n"


def test_the_installed_wheel_builds_a_report_in_a_folder_with_a_space(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "my site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, wheel], check=True, capture_output=True)

    folder = tmp_path / "my report"
    folder.mkdir()
    (folder / "tiny.yaml").write_text(TINY + OWN_SWEEP)
    (folder / "numbers.py").write_text("raise SystemExit('a file of the user was imported')")

    def oddsaudit(*words):
        command, environment = (
            [site / "bin" / "oddsaudit", *words],
            os.environ | {"PYTHONPATH": str(site)},
        )
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return result

    oddsaudit("new", "mine.py")
    rules = folder / "mine.py"
    rules.write_text(rules.read_text().replace("== sides:", ">= sides - 1:"))
    assert "3/5" in oddsaudit("exact", "mine.py").stdout
    oddsaudit("report", "--configfile", "config/quick.yaml", "tiny.yaml")
    assert str(site / "oddsaudit" / "bundled") in (folder / "results/logs/report.log").read_text()
    assert "agree with theory? Yes." in pdf_pages(folder / "reports" / "report.pdf")[0]
    assert (folder / "reports" / "figures" / "sweep_mine_wins_by_sides.svg").exists()
    assert (site / "oddsaudit" / "py.typed").exists()
