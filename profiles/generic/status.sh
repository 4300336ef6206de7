#!/bin/sh
# Given a job's id, print running, success or failed. Print the cause of a failure to standard error.
# Where there are several clusters, sbatch gives `id;cluster`, and squeue prints the cluster's name first.
job_id=${1%%;*}
case "$1" in *";"*) cluster="--clusters=${1#*;}" ;; esac
state=$(squeue --noheader --states=all --format=%T --jobs="$job_id" ${cluster:+"$cluster"} 2>&1 | tail -n 1)
case "$state" in
COMPLETED) echo success ;;
BOOT_FAIL | CANCELLED* | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT)
    echo "Slurm's state for job $job_id is $state. Its log is .snakemake/cluster_logs/$job_id.log" >&2
    echo failed
    ;;
*"Invalid job id"*)
    echo "Slurm has no record of job $job_id. Its log is .snakemake/cluster_logs/$job_id.log" >&2
    echo failed
    ;;
*) echo running ;;
esac
