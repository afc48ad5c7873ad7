import re

from tests.project import copy_project

# All jobs run in Snakemake's own environment, since planning needs the same libraries.
DECLINED = "Specify a conda environment or container for each rule."


def test_snakemakes_linter_asks_for_nothing_but_an_environment_for_each_rule(tmp_path):
    output = copy_project(tmp_path).snakemake("--lint").stdout
    assert set(re.findall(r"^    \* (.*):$", output, re.MULTILINE)) == {DECLINED}
