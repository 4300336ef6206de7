# Snakemake reads this on every run, in addition to any --profile.
rerun-incomplete: true
scheduler: greedy  # the default solver is slow on hundreds of similar jobs
rerun-triggers: [mtime, params, input, software-env]  # not `code`, which uses a script's mtime; a param holds its digest
