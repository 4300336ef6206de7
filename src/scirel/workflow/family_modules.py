"""The modules that are specific to each model family, so that editing one family reruns no job of another."""

from collections.abc import Collection

# These are the modules that a dispatcher imports inside a function. What only they import need not be listed.
FAMILY_MODULES = {
    "cnn": (
        "scirel.inference.cnn_inputs",
        "scirel.inference.backends.pytorch.cnn",
        "scirel.training.families.cnn",
    ),
    "encoder": (
        "scirel.inference.marking",
        "scirel.inference.backends.pytorch.encoder",
        "scirel.training.families.encoder",
    ),
    "extractor": (
        "scirel.inference.pipelines.extraction",
        "scirel.inference.backends.pytorch.extractor",
        "scirel.training.families.extractor",
    ),
    "lstm": ("scirel.training.families.lstm",),
    "svm": ("scirel.training.families.linear",),
    "logistic": ("scirel.training.families.linear",),
    "forest": ("scirel.training.families.forest",),
}


def list_unused_family_modules(families: Collection[str]) -> tuple[str, ...]:
    """Return the entries of `FAMILY_MODULES` that none of `families` has."""
    all_modules = {module for modules in FAMILY_MODULES.values() for module in modules}
    used_modules = {module for family in families for module in FAMILY_MODULES[family]}
    return tuple(sorted(all_modules - used_modules))
