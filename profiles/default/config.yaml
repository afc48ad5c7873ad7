# Snakemake reads this by itself, since it lies beside the Snakefile.
rerun-incomplete: true
show-failed-logs: true
scheduler: greedy # the default solves an integer program before each short job
