"""The `scirel` command: one module for each subcommand, imported only when that subcommand runs."""
