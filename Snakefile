# Holds three things against each other: published numbers, exact values and simulation.
# Each rule runs as `python -m oddsaudit.workflow.jobs JOB SETTINGS OUTPUT --NAME INPUT...`.
# The user's files are no rule's `input`: outputs are named by their hash, so dates never count.
# `solve` and `simulate` take several cases in a job, and skip those whose own files are there.

import sys
from pathlib import Path

# A checkout needs no install, and its own code comes before any installed copy.
sys.path.insert(0, str(Path(workflow.basedir) / "scripts"))

from oddsaudit.base.location import SELFCHECK_RULES
from oddsaudit.workflow.start import JOB, JOB_ALOUD, arguments_from, before_jobs, start
from oddsaudit.workflow.tasks import outputs_of

plan = start(workflow)
arguments = arguments_from(plan, workflow)

# Those of the first look, unless it rejects something and so asks for a second.
final_tests = lambda wildcards: checkpoints.test.get() and plan.final_tests


onstart:
    before_jobs(plan, workflow)


localrules:
    all,
    audit,
    evidence,
    tabulate,
    publish,
    gate,


rule all:
    """The report."""
    input:
        plan.receipt(plan.render.output, "passed"),


rule audit:
    """The audit's tables alone, with no simulation."""
    input:
        plan.receipt(plan.tabulate.output, "published"),


rule solve:
    """These jobs come last, so that they find the solvers that the audit has compiled."""
    output:
        touch("results/exact/{game}/{cases}.done"),
    log:
        "results/logs/solve/{game}/{cases}.log",
    priority: lambda w: plan.task(f"results/exact/{w.game}/{w.cases}.done").urgency
    resources:
        mem_mb=3000,
        runtime=15,
    params:
        arguments=arguments,
    message:
        "Solving cases of {wildcards.game}"
    shell:
        JOB


rule compile:
    output:
        touch("results/compiled/{game}/{code}.done"),
    log:
        "results/logs/compile/{game}/{code}.log",
    priority: 3
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        arguments=arguments,
    message:
        "Compiling the simulator of {wildcards.game}"
    shell:
        JOB


rule simulate:
    input:
        ancient(lambda wildcards: plan.compilations[wildcards.game].output),
    output:
        touch("results/shards/{game}/{shards}.done"),
    log:
        "results/logs/simulate/{game}/{shards}.log",
    priority: 1
    resources:
        mem_mb=500,
        runtime=lambda w: plan.task(f"results/shards/{w.game}/{w.shards}.done").minutes,
    params:
        arguments=arguments,
    message:
        "Simulating cases of {wildcards.game}"
    shell:
        JOB


checkpoint test:
    input:
        exact=outputs_of(plan.solving),
        shards=outputs_of(plan.simulating),
    output:
        plan.test.output,
    log:
        "results/logs/test.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        arguments=arguments,
    message:
        "Testing simulation against theory"
    shell:
        JOB


rule look_again:
    """Repeats the rejected tests on fresh games, which the rule `simulate` plays."""
    input:
        rules.test.input,
        second_shards=lambda wildcards: checkpoints.test.get() and outputs_of(plan.simulating_again),
    output:
        "results/second_looks/{name}.json",
    log:
        "results/logs/look_again/{name}.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        arguments=arguments,
    message:
        "Taking a second look at the tests that were rejected"
    shell:
        JOB


rule judge_claims:
    output:
        plan.audit.output,
    log:
        "results/logs/audit.log",
    priority: 2
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        arguments=arguments,
    message:
        "Auditing the published numbers"
    shell:
        JOB


rule check_log:
    output:
        "results/checks/{name}.json",
    log:
        "results/logs/check_log/{name}.log",
    resources:
        mem_mb=3000,
        runtime=60,
    params:
        arguments=arguments,
    message:
        "Checking a log of games"
    shell:
        JOB


rule tabulate:
    input:
        audit=rules.judge_claims.output,
    output:
        plan.tabulate.output,
    log:
        "results/logs/tabulate.log",
    params:
        arguments=arguments,
    message:
        "Writing the audit's tables"
    shell:
        JOB_ALOUD


rule render:
    input:
        exact=rules.test.input.exact,
        tests=final_tests,
        audit=rules.judge_claims.output,
        logs=plan.render.inputs["logs"],
    output:
        plan.render.output,
    log:
        "results/logs/render.log",
    resources:
        mem_mb=2000,
        runtime=30,
    params:
        arguments=arguments,
    message:
        "Drawing the report"
    shell:
        JOB


rule evidence:
    """All that a report rests on. `oddsaudit rerun` asks for this, and draws the report itself."""
    input:
        rules.render.input,


rule publish:
    """The output folder is no rule's output, or a failed job would delete the last good report."""
    input:
        bundle="results/bundles/{name}.zip",
    output:
        touch(plan.receipt("{name}", "published")),
    log:
        "results/logs/publish/{name}.log",
    params:
        arguments=arguments,
    message:
        "Publishing"
    shell:
        JOB_ALOUD


rule gate:
    input:
        rules.publish.output,
        bundle=rules.publish.input.bundle,
    output:
        touch(plan.receipt("{name}", "passed")),
    log:
        "results/logs/gate/{name}.log",
    params:
        arguments=arguments,
    message:
        "Checking that no test disagrees"
    shell:
        JOB


include: SELFCHECK_RULES
