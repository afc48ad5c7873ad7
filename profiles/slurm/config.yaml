# snakemake --profile profiles/slurm, from a folder that the nodes share. See docs/reruns.md.
executor: slurm
jobs: 200 # in the queue at once
local-cores: 1 # the few steps that run on the login node take seconds
latency-wait: 60 # a shared disk can be slow to show a new file
retries: 2 # a job gives the same result on any node, so a lost one is just run again
slurm-init-seconds-before-status-checks: 10

# Each rule states its own memory and time. Add what your cluster asks for:
# default-resources:
#   slurm_account: my_account
#   slurm_partition: short
#
# On a cluster with no accounting database, where sacct would hang:
# slurm-status-command: squeue
# slurm-no-account: true
