"""What the Snakemake rules call: the plan, each job's description (`steps`), and each job's work (`jobs`)."""
