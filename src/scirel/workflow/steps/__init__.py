"""For each rule: the functions that name its inputs, and its `JobSpec`. Snakemake calls these while planning."""
