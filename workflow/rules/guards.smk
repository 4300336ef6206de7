# Checks on the requested targets and on the user's inputs. They need every other rule to be defined.

PRODUCING_RULES = list(workflow.rules)


rule unknown_recipe:
    """Its input function exits with the closest recipe name, so it never runs."""
    input:
        lambda wildcards: guards.reject_unknown_recipe(PLAN, wildcards.name),
    output:
        PATHS.unknown_recipe_file,
    wildcard_constraints:
        name=f"(?!(?:{match_any(PLAN.registry.names)})/)[^/]+",


if workflow.is_main_process:
    with exit_on_error():
        guards.check_inputs_are_not_outputs(PLAN, lambda path: any(rule.is_producer(path) for rule in PRODUCING_RULES))
    for warning in [*PLAN.registry.warnings, *GPU_WARNINGS]:
        logger.warning(f"Warning: {warning}")
