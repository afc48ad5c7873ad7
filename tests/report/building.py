"""The workflow's jobs one after another in this process, which is far quicker than Snakemake."""

import html
import os
import re
from pathlib import Path
from unittest import mock

from oddsaudit.config.settings import make_settings
from oddsaudit.report.contents import render_report
from oddsaudit.simulation.shards import play_shard, write_shard
from oddsaudit.workflow.jobs import audit, render, solve, test
from oddsaudit.workflow.plan import Plan


def findings_of(**config):
    """Writes under the current folder."""
    plan = Plan(make_settings(config))
    for case in plan.cases.values():
        solve.run(plan.solution_file(case), case.identity)
    for file, shard in zip(plan.all_shard_files, plan.shards.values(), strict=True):
        write_shard(Path(file), shard.experiment, play_shard(shard.experiment, shard.blocks))
    with mock.patch.dict(os.environ, plan.environment()):
        test.run(plan.tests_file)
        if not Path(plan.audit_file).exists():
            audit.run(plan.audit_file)
    return render.gather(plan)


def text_of(findings):
    page = re.sub(
        r"(?s)<style>.*?</style>|</?(i|b|bdi|code|span)\b[^>]*>", "", render_report(findings)
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
