"""For each script of `workflow/scripts/`: the function that it calls, with the same name."""
