# snakemake --profile profiles/slurm results/ensemble_f1.txt
executor: slurm
jobs: 50
retries: 2 # each retry requests more memory and time
latency-wait: 60
show-failed-logs: true
local-cores: 2
max-threads: 16
slurm-status-command: squeue # works with or without Slurm's accounting

# Members take seconds, so ten share one submission. These limits apply inside a submission:
# its members run sequentially, on one GPU and one core.
groups: [train_member=members, train_fold=folds]
group-components: [members=10, folds=10]
resources: [gpu=1, slots=1]

# Your cluster's names go here.
# default-resources:
#   slurm_account: my-account
#   slurm_partition: cpu
# set-resources:
#   train_member: {slurm_partition: gpu, gpu_model: a100}
#   train_fold: {slurm_partition: gpu, gpu_model: a100}
#   score_members: {slurm_partition: gpu, gpu_model: a100}
#   train_extractor: {slurm_partition: gpu, gpu_model: a100}
#   extract_fold: {slurm_partition: gpu, gpu_model: a100}
#   choose_thresholds: {slurm_partition: gpu, gpu_model: a100}
#   extract_set: {slurm_partition: gpu, gpu_model: a100}
#   extract_papers: {slurm_partition: gpu, gpu_model: a100}
#   label_text: {slurm_partition: gpu, gpu_model: a100}
