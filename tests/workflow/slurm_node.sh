#!/usr/bin/env bash
# slurm_node.sh FOLDER COMMAND...: runs the command beside a one-node Slurm, and lists the jobs in
# FOLDER/jobs.txt. FOLDER/root holds Debian's unpacked packages. Call it in new network, host name,
# mount and process namespaces: its mounts and its daemons then end with it.
set -euo pipefail
node=$1
shift

if [ $$ -ne 1 ] || [ -n "$(ip -oneline address)" ]; then
    echo "slurm_node.sh must start in namespaces of its own" >&2
    exit 2
fi
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, Slurm's address look-ups find nothing
hostname localhost

rm -rf "$node/state" "$node/spool"
mkdir -p "$node"/{root/etc/slurm,root/usr,state,spool}
cat >"$node/root/etc/slurm/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=$node/state
SlurmdSpoolDir=$node/spool
SlurmctldLogFile=$node/slurmctld.log
SlurmdLogFile=$node/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
MinJobAge=86400
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
for program in "$node"/root/usr/sbin/*-wlm; do # what an install would link
    if [ -e "$program" ]; then ln -sf "${program##*/}" "${program%-wlm}"; fi
done
for folder in /usr /etc; do
    mount -t overlay overlay -o "lowerdir=$node/root$folder:$folder" "$folder"
done
mount -t tmpfs tmpfs /run
mkdir /run/munge

export PATH=$PATH:/usr/sbin
mungekey --create --keyfile /run/munge/key
munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
slurmctld
slurmd
timeout 60 bash -c 'until sinfo --noheader --format %t | grep -qx idle; do sleep 0.5; done'

"$@"
squeue --states all --noheader --format '%T %k' >"$node/jobs.txt"
