# Holds three things against each other: published numbers, exact values and simulation.

import sys
from pathlib import Path

# A checkout needs no install, and its own code comes before any installed copy.
sys.path.insert(0, str(Path(workflow.basedir) / "scripts"))

from oddsaudit.workflow.start import JOB, start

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
        "{JOB:q} selfcheck gate {input.bundle} 2> {log}"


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
        "{JOB:q} solve {output} {params.case:q} 2> {log}"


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
        "{JOB:q} compile {wildcards.game} 2> {log}"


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
        "{JOB:q} simulate {output} {params.shard:q} 2> {log}"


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
        "{JOB:q} test {output} 2> {log}"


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
        "{JOB:q} audit {output} 2> {log}"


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
        "{JOB:q} tabulate {output} {input} 2>&1 | tee {log} >&2"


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
        "{JOB:q} render {output} 2> {log}"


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
        "{JOB:q} selfcheck play {output} 2> {log}"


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
        "{JOB:q} selfcheck render {output} 2> {log}"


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
        "{JOB:q} publish {input} {params.folder:q} 2>&1 | tee {log} >&2"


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
        "{JOB:q} gate {input.bundle} 2> {log}"
