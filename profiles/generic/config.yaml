# For any scheduler: replace the submit command, which is Slurm's here, and edit status.sh and cancel.sh.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p .snakemake/cluster_logs &&
  sbatch --parsable --output=.snakemake/cluster_logs/%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  $([ {resources.gpu} = 0 ] || echo --gres=gpu:{resources.gpu})
cluster-generic-status-cmd: status.sh
cluster-generic-cancel-cmd: cancel.sh
default-resources: [gpu=0]

jobs: 50
retries: 2 # each retry requests more memory and time
latency-wait: 60
show-failed-logs: true
local-cores: 2
max-threads: 16

# Members take seconds, so ten share one submission. These limits apply inside a submission:
# its members run sequentially, on one GPU and one core.
groups: [train_member=members, train_fold=folds]
group-components: [members=10, folds=10]
resources: [gpu=1, slots=1]
