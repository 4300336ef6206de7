"""The loss functions of the pair classifiers and of the extractor."""

import torch
from torch import Tensor
from torch.nn import functional

from scirel.config.recipes import NeuralPairRecipe

IGNORE_INDEX = -100  # the target that torch's `nll_loss` skips


def compute_ranking_loss(
    scores: Tensor, targets: Tensor, recipe: NeuralPairRecipe, no_relation_index: int | None = None
) -> Tensor:
    """Return each example's loss of section 3.3.4, for `scores` of shape [examples, labels].

    It pushes the target's score above one margin, and the best other score below another. The label at
    `no_relation_index` is pushed neither way (dos Santos et al. 2015).
    """
    label_indices = torch.arange(scores.shape[1], device=scores.device)
    is_target = label_indices == targets[:, None]
    is_excluded = is_target if no_relation_index is None else is_target | (label_indices == no_relation_index)
    target_scores = (scores * is_target).sum(dim=1)
    competitor_scores = scores.masked_fill(is_excluded, -torch.inf).amax(dim=1)
    target_loss = functional.softplus(recipe.penalty_scale * (recipe.correct_margin - target_scores))
    competitor_loss = functional.softplus(recipe.penalty_scale * (recipe.wrong_margin + competitor_scores))
    if no_relation_index is not None:
        target_loss = target_loss * (targets != no_relation_index)
    return competitor_loss + target_loss


def compute_classification_loss(
    scores: Tensor, targets: Tensor, recipe: NeuralPairRecipe, no_relation_index: int | None
) -> Tensor:
    """Return each example's value of the loss that `recipe.loss` names."""
    if recipe.loss == "cross_entropy":
        return functional.cross_entropy(scores, targets, reduction="none")
    return compute_ranking_loss(scores, targets, recipe, no_relation_index)


def compute_soft_cross_entropy(
    logits: Tensor, targets: Tensor, confidences: Tensor, is_label_only: Tensor | None = None
) -> Tensor:
    """Return the summed cross-entropy of `logits`, of shape [examples, classes], in which class 0 means none.

    An example's distribution gives its entry of `confidences` to its target, and the remainder to class 0. Where
    `is_label_only` is set and the target is not 0, class 0 is removed from the softmax. All arguments but `logits` are
    on the CPU, so that branching on them does not synchronize a GPU.
    """
    is_positive = targets > 0
    if is_label_only is not None and is_label_only.any():
        is_removed = (is_label_only & is_positive)[:, None] & (torch.arange(logits.shape[1]) == 0)
        logits = logits.masked_fill(is_removed.to(logits.device), -torch.inf)
    log_probabilities = logits.log_softmax(dim=1)
    losses = functional.nll_loss(log_probabilities, targets.long().to(logits.device), reduction="none")
    soft_indices = ((confidences < 1) & is_positive).nonzero()[:, 0]
    if not len(soft_indices):
        return losses.sum()
    remainders = (1 - confidences[soft_indices].float()).to(logits.device)
    return losses.sum() - (remainders * (losses[soft_indices] + log_probabilities[soft_indices, 0])).sum()
