import re

import yaml
from support import ROOT

from scirel.config import schema
from scirel.config.base import Settings
from scirel.config.recipes import FIELDS


def test_config_yaml_has_the_default_values():
    assert schema.Config.parse(yaml.safe_load((ROOT / "config.yaml").read_text())) == schema.Config()


def test_manual_documents_every_config_key():
    code_spans = re.findall("`(.*?)`", (ROOT / "docs/configuration.md").read_text())
    documented_words = set(re.findall(r"\w+", " ".join(code_spans)))
    sections = [section for section in Settings.__subclasses__() if section.__module__ == schema.__name__]
    assert {*FIELDS, *(key for section in sections for key in section.model_fields)} <= documented_words
