# Snakemake reads this by itself, since it lies beside the Snakefile.
nolock: true # the workflow takes a lock of its own, which ends with its process
rerun-incomplete: true
rerun-triggers: mtime # a file's name already holds a hash of its code, settings and inputs
show-failed-logs: true
scheduler: greedy # the default solves an integer program before each short job
