"""The workflow's jobs one after another in this process, which is far quicker than Snakemake."""

import html
import re

from oddsaudit.config.settings import make_settings
from oddsaudit.report.contents import render_report
from oddsaudit.workflow.jobs import render
from oddsaudit.workflow.plan import Plan
from tests.project import run_jobs


def findings_of(**config):
    """Writes under the current folder."""
    plan = run_jobs(Plan(make_settings(config)))
    return render.gather(**plan.task(plan.render.output).given)


def text_of(findings):
    page = re.sub(
        r"(?s)<style>.*?</style>|</?(i|b|bdi|code|span)\b[^>]*>", "", render_report(findings).html
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())
