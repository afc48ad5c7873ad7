# Holds three things against each other: published numbers, exact values and simulation.

import sys
from pathlib import Path

# A checkout needs no install, and its own code comes before any installed copy.
sys.path.insert(0, str(Path(workflow.basedir) / "scripts"))

from oddsaudit.workflow.start import job, start

plan = start(workflow)


localrules:
    all,
    audit,
    selfcheck,
    tabulate,
    publish,
    gate,


rule all:
    """The report."""
    input:
        plan.receipt_file(plan.report_name, "passed"),


rule audit:
    """The audit's tables alone, with no simulation."""
    input:
        plan.receipt_file(plan.audit_name, "published"),


rule selfcheck:
    """The report, with a chapter on planted bugs and on the calibration of the tests."""
    input:
        plan.receipt_file(plan.selfcheck_name, "passed"),
        bundle=plan.bundle_file(plan.selfcheck_name),
    log:
        "results/logs/selfcheck/gate.log",
    conda:
        "environment.yml"
    message:
        "Checking that the self-check passed"
    shell:
        job("selfcheck gate {input.bundle}")


rule solve:
    output:
        "results/exact/{case}.json",
    log:
        "results/logs/solve/{case}.log",
    conda:
        "environment.yml"
    resources:
        mem_mb=3000,
        runtime=15,
    params:
        case=lambda wildcards: plan.cases[wildcards.case].identity,
    message:
        "Solving {params.case}"
    shell:
        job("solve {output} {params.case:q}")


rule compile:
    output:
        touch("results/compiled/{game}/{code}.done"),
    log:
        "results/logs/compile/{game}/{code}.log",
    priority: 2
    conda:
        "environment.yml"
    resources:
        mem_mb=1000,
        runtime=15,
    message:
        "Compiling the simulator of {wildcards.game}"
    shell:
        job("compile {wildcards.game}")


rule simulate:
    input:
        ancient(lambda wildcards: plan.compiled_file(wildcards.shard)),
    output:
        "results/shards/{shard}.json",
    log:
        "results/logs/simulate/{shard}.log",
    conda:
        "environment.yml"
    resources:
        mem_mb=500,
        runtime=lambda wildcards: plan.shards[wildcards.shard].minutes,
    params:
        shard=lambda wildcards: plan.shards[wildcards.shard].arguments,
    message:
        "Simulating {params.shard[0]}"
    shell:
        job("simulate {output} {params.shard:q}")


rule test:
    input:
        plan.solution_files,
        plan.all_shard_files,
    output:
        plan.tests_file,
    log:
        "results/logs/test.log",
    conda:
        "environment.yml"
    resources:
        mem_mb=2000,
        runtime=30,
    message:
        "Testing simulation against theory"
    shell:
        job("test {output}")


rule judge_claims:
    output:
        plan.audit_file,
    log:
        "results/logs/audit.log",
    priority: 1
    conda:
        "environment.yml"
    resources:
        mem_mb=3000,
        runtime=60,
    message:
        "Auditing the published numbers"
    shell:
        job("audit {output}")


rule tabulate:
    input:
        plan.audit_file,
    output:
        plan.bundle_file(plan.audit_name),
    log:
        "results/logs/tabulate.log",
    conda:
        "environment.yml"
    message:
        "Writing the audit's tables"
    shell:
        job("tabulate {output} {input}", aloud=True)


rule render:
    input:
        plan.solution_files,
        plan.tests_file,
        plan.audit_file,
    output:
        plan.bundle_file(plan.report_name),
    log:
        "results/logs/render.log",
    conda:
        "environment.yml"
    resources:
        mem_mb=2000,
        runtime=30,
    message:
        "Drawing the report"
    shell:
        job("render {output}")


rule play_selfcheck:
    output:
        "results/selfcheck/{code}/{job}.json",
    log:
        "results/logs/selfcheck/{code}/{job}.log",
    priority: 1
    conda:
        "environment.yml"
    resources:
        mem_mb=1000,
        runtime=30,
    message:
        "Checking the checks: {wildcards.job}"
    shell:
        job("selfcheck play {output}")


rule render_selfcheck:
    input:
        rules.render.input,
        plan.selfcheck_files.values(),
    output:
        plan.bundle_file(plan.selfcheck_name),
    log:
        "results/logs/selfcheck/render.log",
    conda:
        "environment.yml"
    resources:
        mem_mb=2000,
        runtime=30,
    message:
        "Drawing the report with its self-check"
    shell:
        job("selfcheck render {output}")


rule publish:
    """The output folder is no rule's output, or a failed job would delete the last good report."""
    input:
        plan.bundle_file("{name}"),
    output:
        touch(plan.receipt_file("{name}", "published")),
    log:
        "results/logs/publish/{name}.log",
    conda:
        "environment.yml"
    params:
        folder=lambda wildcards: str(plan.output),
    message:
        "Publishing in {params.folder}"
    shell:
        job("publish {input} {params.folder:q}", aloud=True)


rule gate:
    input:
        plan.receipt_file("{name}", "published"),
        bundle=plan.bundle_file("{name}"),
    output:
        touch(plan.receipt_file("{name}", "passed")),
    log:
        "results/logs/gate/{name}.log",
    conda:
        "environment.yml"
    message:
        "Checking that no test disagrees"
    shell:
        job("gate {input.bundle}")
