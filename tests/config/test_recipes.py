import pytest

from scirel.config.recipes import drop_other_family_keys, parse_recipe
from scirel.core.errors import ScirelError


def test_parse_recipe_rejects_an_unknown_key():
    with pytest.raises(ScirelError, match=r"recipe: unknown key `filter_count`\. Did you mean `filters`"):
        parse_recipe({"family": "cnn", "filter_count": 7})


def test_parse_recipe_rejects_a_key_of_another_family():
    with pytest.raises(ScirelError, match="unknown key `trees`"):
        parse_recipe({"family": "cnn", "trees": 7})


def test_drop_other_family_keys_keeps_unknown_keys():
    values = {"family": "cnn", "filters": 7, "trees": 7, "filter_count": 7}
    assert drop_other_family_keys(values) == {"family": "cnn", "filters": 7, "filter_count": 7}
