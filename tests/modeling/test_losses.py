import numpy as np
import pytest
import torch

from scirel.config.recipes import CnnRecipe
from scirel.modeling.losses import (
    IGNORE_INDEX,
    compute_classification_loss,
    compute_ranking_loss,
    compute_soft_cross_entropy,
)

SCORES = torch.tensor([[1.0, -2.0, 0.5]])
TARGET_LOSS = np.log1p(np.exp(3.1 * (2.2 - 1)))
COMPETITOR_LOSS = np.log1p(np.exp(3.1 * (0.7 + 0.5)))


@pytest.mark.parametrize(
    ("no_relation_index", "expected"), [(None, TARGET_LOSS + COMPETITOR_LOSS), (0, COMPETITOR_LOSS)]
)
def test_compute_ranking_loss_matches_the_papers_formula(no_relation_index, expected):
    loss = compute_ranking_loss(SCORES, torch.tensor([0]), CnnRecipe(), no_relation_index)
    assert loss.item() == pytest.approx(expected)


def test_compute_classification_loss_selects_cross_entropy():
    loss = compute_classification_loss(SCORES, torch.tensor([0]), CnnRecipe(loss="cross_entropy"), None)
    assert loss.item() == pytest.approx(np.log(np.exp([1, -2, 0.5]).sum()) - 1)


@pytest.mark.parametrize(
    ("target", "confidence", "is_label_only", "expected"),
    [
        (1, 1.0, False, -np.log(0.3)),
        (1, 0.75, False, -0.75 * np.log(0.3) - 0.25 * np.log(0.5)),
        (1, 1.0, True, -np.log(0.6)),
        (0, 1.0, True, -np.log(0.5)),
        (IGNORE_INDEX, 1.0, False, 0),
    ],
)
def test_compute_soft_cross_entropy_matches_its_definition(target, confidence, is_label_only, expected):
    logits = torch.tensor([[0.5, 0.3, 0.2]]).log()
    arguments = (torch.tensor([value]) for value in (target, confidence, is_label_only))
    assert compute_soft_cross_entropy(logits, *arguments).item() == pytest.approx(expected)
