# The `selfcheck` target. It lies in the package, so that a wheel holds it too.


rule selfcheck:
    """The report, with a chapter on planted bugs and on the calibration of the tests."""
    input:
        plan.receipt(plan.render_selfcheck.output, "passed"),


rule play_selfcheck:
    output:
        "results/selfcheck/{share}.json",
    log:
        "results/logs/selfcheck/{share}.log",
    priority: 2
    resources:
        mem_mb=1000,
        runtime=30,
    params:
        arguments=arguments,
    message:
        "Checking the checks"
    shell:
        JOB


use rule render as render_selfcheck with:
    input:
        rules.render.input,
        shares=plan.render_selfcheck.inputs["shares"],
    output:
        plan.render_selfcheck.output,
    log:
        "results/logs/selfcheck/render.log",
