"""An extractor's loss on a batch of examples: for the spans, the coarse pair scores, and the rescored pairs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from scirel.inference.backends.pytorch.execution import to_tensor
from scirel.inference.backends.pytorch.extractor import TorchExtractorBackend, to_crop_tensors
from scirel.inference.candidates import SpanPair, WordSpan, enumerate_pairs
from scirel.inference.crops import PAIR_PRUNING_THRESHOLD, build_crop_batches
from scirel.inference.decoding import MIN_TERM_SCORE
from scirel.inference.passage_batch import PairIndices, PassageBatch
from scirel.modeling.losses import compute_soft_cross_entropy
from scirel.modeling.span_relation import Encoding, SpanRelationModel
from scirel.training.families.extractor_examples import UNRELATED, PairTarget, TrainingExample

COARSE_LOSS_WEIGHT = 0.5
MAX_FALSE_TERMS_PER_PASSAGE = 2  # under `predicted_pairs`


def compute_extractor_loss(backend: TorchExtractorBackend, examples: Sequence[TrainingExample]) -> Tensor:
    """Return the loss of the one member of `backend`, summed over `examples`."""
    (network,) = backend.networks
    recipe = network.recipe
    batch = PassageBatch([example.passage for example in examples], backend.subwords.padding_id)
    attention_mask = to_tensor(batch.attention_mask, backend.device)
    is_masked = torch.rand(batch.input_ids.shape, device=backend.device) < recipe.word_dropout
    input_ids = to_tensor(batch.input_ids, backend.device).masked_fill(is_masked, backend.subwords.mask_id)
    terms = [[span for span, _ in example.passage.terms] for example in examples]
    pair_targets = [example.pair_targets for example in examples]
    losses = []
    with backend.encoder.autocast(backend.device):
        encoding = network.encode(backend.frozen_layers(input_ids, attention_mask), attention_mask)
        if recipe.finds_terms:
            logits = network.score_spans(encoding, to_tensor(batch.locate_candidates(), backend.device))
            targets = torch.from_numpy(np.concatenate([example.type_targets for example in examples]))
            confidences = torch.from_numpy(np.concatenate([example.type_confidences for example in examples]))
            losses.append(compute_soft_cross_entropy(logits, targets, confidences))
            if recipe.predicted_pairs:
                for index, term_scores in enumerate(batch.split_by_passage(1 - _compute_none_probabilities(logits))):
                    false_terms = _select_false_terms(examples[index], term_scores)
                    if false_terms:
                        terms[index] += false_terms
                        negatives = dict.fromkeys(enumerate_pairs(terms[index]), UNRELATED)
                        pair_targets[index] = negatives | pair_targets[index]
        if any(pair_targets):
            pairs = batch.locate_pairs([list(targets_by_pair) for targets_by_pair in pair_targets], terms)
            losses += _compute_pair_losses(network, encoding, pairs, pair_targets, examples)
    return torch.stack(losses).sum()


def _compute_pair_losses(
    network: SpanRelationModel,
    encoding: Encoding,
    pairs: PairIndices,
    pair_targets: Sequence[dict[SpanPair, PairTarget]],
    examples: Sequence[TrainingExample],
) -> list[Tensor]:
    """The pair layers train on those of `pairs` that are related, or that the coarse scores do not prune."""
    device = encoding.upper_states.device
    flat_targets = [target for targets_by_pair in pair_targets for target in targets_by_pair.values()]
    targets = torch.tensor([target.label_index for target in flat_targets])
    confidences = torch.tensor([target.confidence for target in flat_targets], dtype=torch.float64)
    pair_counts = list(map(len, pair_targets))
    is_label_only = torch.from_numpy(np.repeat([example.is_label_only for example in examples], pair_counts))

    coarse = network.score_pairs(encoding, to_tensor(pairs.rows, device))
    losses = [COARSE_LOSS_WEIGHT * compute_soft_cross_entropy(coarse.logits, targets, confidences, is_label_only)]
    is_unpruned = _compute_none_probabilities(coarse.logits) < PAIR_PRUNING_THRESHOLD
    indices = np.flatnonzero((targets.numpy() > 0) | is_unpruned)
    if len(indices):
        crops = to_crop_tensors(build_crop_batches(pairs.select_pairs(indices), network.recipe, device.type), device)
        logits = network.rescore_pairs(encoding, coarse.select_pairs(to_tensor(indices, device)), crops)
        losses.append(
            compute_soft_cross_entropy(logits, targets[indices], confidences[indices], is_label_only[indices])
        )
    return losses


def _select_false_terms(example: TrainingExample, term_scores: np.ndarray) -> list[WordSpan]:
    """Return the candidate spans of `example` with the highest `term_scores` among those that are not terms."""
    indices = np.flatnonzero((example.type_targets == 0) & (term_scores > MIN_TERM_SCORE))
    top_indices = indices[np.argsort(-term_scores[indices], kind="stable")[:MAX_FALSE_TERMS_PER_PASSAGE]]
    return [(first, last) for first, last in example.passage.candidate_spans[top_indices].tolist()]


def _compute_none_probabilities(logits: Tensor) -> np.ndarray:
    return logits.detach().softmax(dim=1)[:, 0].cpu().numpy()
