import os
import subprocess
import sys

from tests.project import ROOT, TINY, pdf_pages


def test_the_installed_wheel_builds_a_report_in_a_folder_with_a_space(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "my site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site]
    subprocess.run([*install, wheel], check=True, capture_output=True)

    folder = tmp_path / "my report"
    folder.mkdir()
    (folder / "tiny.yaml").write_text(TINY)
    (folder / "numbers.py").write_text("raise SystemExit('a file of the user was imported')")
    result = subprocess.run(
        [site / "bin" / "oddsaudit", "report", "--configfile", "config/quick.yaml", "tiny.yaml"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    assert str(site / "oddsaudit" / "bundled") in result.stderr
    assert "agree with theory? Yes." in pdf_pages(folder / "reports" / "report.pdf")[0]
    assert (site / "oddsaudit" / "py.typed").exists()
