"""What a run shows instead of Snakemake's output: progress, warnings and errors."""
