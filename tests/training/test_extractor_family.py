"""The extractor's training targets, and the effect of each of its options."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from model_support import DEVICE, DOCUMENT_SCHEMA, DOCUMENTS, EXTRACTOR_FORMAT_2, make_extractor_family, save_member
from safetensors.torch import load_file
from support import make_document
from torch.optim.optimizer import register_optimizer_step_pre_hook

from scirel.core.document import Relation, Term
from scirel.evaluation.extraction import evaluate_extraction
from scirel.inference.crops import Role
from scirel.inference.pipelines.extraction import load_extraction_pipeline
from scirel.inference.thresholds import Thresholds
from scirel.modeling.losses import IGNORE_INDEX
from scirel.modeling.span_relation import ROLE_COUNT
from scirel.training.data import TrainingData
from scirel.training.extractor import fit_extractor
from scirel.training.families.extractor_examples import UNRELATED, iter_training_examples

THREE_TERM_DOCUMENT = replace(DOCUMENTS[-1], terms=(*DOCUMENTS[-1].terms, Term("T3", 0, 1, "Task")))


def build_member(**settings):
    torch.manual_seed(0)
    return make_extractor_family(dropout=0, **settings).build_member("cpu")


def run_backward(member, documents=DOCUMENTS[:2]):
    """Compute the gradients of `member` on `documents`, and return the loss."""
    objective = member.build_objective(documents)
    loss = objective.compute_loss(np.arange(len(objective.lengths)))
    loss.backward()
    return loss.item()


def list_trained_role_ids(member):
    run_backward(member)
    return member.network.role_embedding.weight.grad.any(dim=1).nonzero()[:, 0].tolist()


def test_fit_extractor_learns_with_all_options_and_saves_them(tmp_path):
    family = make_extractor_family(
        typed_pairs=True, predicted_pairs=True, both_directions=True, neighbours=3, epochs=20
    )
    member, _ = fit_extractor(family, TrainingData(DOCUMENTS), [0, 0], DEVICE)
    member_directories = [save_member(member, tmp_path)]
    pipeline = load_extraction_pipeline(family.recipe, family.schema, family.assets, member_directories, DEVICE)
    predicted = list(pipeline.extract(DOCUMENTS, Thresholds(term=0.5, relation=0.5)))
    assert evaluate_extraction(DOCUMENTS, predicted, DOCUMENT_SCHEMA).compute_score("strict_relation_f1") > 90


def test_save_extractor_writes_the_weight_keys_of_format_2(tmp_path):
    build_member(frozen_layers=1, typed_pairs=True).save(tmp_path)
    expected = {*load_file(EXTRACTOR_FORMAT_2 / "extract/0/weights.safetensors"), "heads.kinds.weight"}
    assert load_file(tmp_path / "weights.safetensors").keys() == expected


def test_typed_pairs_trains_the_type_projection():
    member = build_member(typed_pairs=True)
    run_backward(member)
    assert member.network.type_projection.weight.grad.any()


def test_both_directions_trains_the_reversed_roles():
    forward_ids = list_trained_role_ids(build_member())
    expected = forward_ids + [role_id + ROLE_COUNT for role_id in forward_ids]
    assert list_trained_role_ids(build_member(both_directions=True)) == expected


@pytest.mark.parametrize("shows_other_terms", [False, True])
def test_shows_other_terms_trains_the_in_term_roles(shows_other_terms):
    role_ids = list_trained_role_ids(build_member(shows_other_terms=shows_other_terms))
    assert (max(role_ids) >= len(Role)) == shows_other_terms


@pytest.mark.parametrize(("predicted_pairs", "expected_pair_count"), [(False, 1), (True, 6)])
def test_predicted_pairs_adds_the_pairs_of_two_false_terms(predicted_pairs, expected_pair_count):
    member = build_member(predicted_pairs=predicted_pairs)
    member.network.type_classifier.bias.data[0] = -6  # every span is predicted to be a term
    pair_counts = []
    member.network.coarse_classifier.register_forward_pre_hook(lambda _, inputs: pair_counts.append(len(inputs[0])))
    run_backward(member, DOCUMENTS[:1])
    assert pair_counts == [expected_pair_count]


def test_neighbours_lengthens_the_training_examples():
    document = make_document("a", "It is new.", "A [parser] for [search|Task]. USED-FOR 1", "It is not.")
    _, plain_length, _ = build_member().build_objective([document]).lengths
    _, extended_length, _ = build_member(neighbours=3).build_objective([document]).lengths
    assert extended_length == plain_length + 2 * (3 + 1)  # with a separator on each side


@pytest.mark.parametrize("word_dropout", [0, 0.3])
def test_word_dropout_masks_its_fraction_of_subwords(word_dropout):
    member = build_member(word_dropout=word_dropout)
    input_ids = []
    member.backend.frozen_layers.register_forward_pre_hook(lambda _, inputs: input_ids.append(inputs[0][inputs[1]]))
    run_backward(member, DOCUMENTS)
    list(member.pipeline.predict(DOCUMENTS, keep_terms=True))
    training_ids, prediction_ids = input_ids
    mask_id = member.backend.subwords.tokenizer.token_to_id("[MASK]")
    assert (training_ids == mask_id).float().mean() == pytest.approx(word_dropout, rel=0.2)
    assert mask_id not in prediction_ids


def test_head_rate_factor_scales_the_rate_of_all_but_the_pretrained_layers():
    family = make_extractor_family(head_rate_factor=7, learning_rate=0.001, schedule="constant", epochs=1)
    groups = []
    with register_optimizer_step_pre_hook(lambda optimizer, *_: groups.extend(optimizer.param_groups)):
        member, _ = fit_extractor(family, TrainingData(DOCUMENTS[:2]), [0, 0], "cpu")
    rates = {parameter: group["lr"] for group in groups for parameter in group["params"]}
    for name, parameter in member.network.named_parameters():
        is_pretrained = name.startswith(("trainable_layers.", "pair_layers."))
        assert rates[parameter] == pytest.approx(0.001 if is_pretrained else 0.007), name


@pytest.mark.parametrize("is_complete", [False, True])
def test_labels_only_gives_no_relation_no_gradient_from_an_incomplete_document(is_complete):
    member = build_member(finds_terms=False, extra_pairs="labels_only")
    run_backward(member, [replace(DOCUMENTS[0], complete=is_complete)])
    no_relation_gradient, *relation_gradients = member.network.relation_classifier.bias.grad.tolist()
    assert any(relation_gradients)
    assert bool(no_relation_gradient) == is_complete


def test_fit_extractor_learns_the_scores_of_soft_labels():
    soft_documents = [
        replace(document, relations=tuple(replace(relation, score=0.6) for relation in document.relations))
        for document in DOCUMENTS
    ]
    family = make_extractor_family(earlier_epochs=14, epochs=1, finds_terms=False)
    member, history = fit_extractor(family, TrainingData(DOCUMENTS[-1:], intermediate=soft_documents), [0, 0], DEVICE)
    predicted = member.pipeline.predict(DOCUMENTS[:12], keep_terms=True)
    scores = [relation.score for document in predicted for relation in document.relations]
    assert np.mean(scores) == pytest.approx(0.6, abs=0.1)
    assert len(history) == 1


def test_fit_extractor_progress_includes_the_intermediate_epochs(monkeypatch, caplog):
    monkeypatch.setattr("scirel.core.progress.LOG_INTERVAL_SECONDS", 0)
    data = TrainingData(DOCUMENTS[:8], intermediate=DOCUMENTS[:8])
    with caplog.at_level("INFO"):
        fit_extractor(make_extractor_family(earlier_epochs=3, epochs=2), data, [0, 0], DEVICE)
    assert [message.split("%")[0] for message in caplog.messages if "% done" in message] == ["20", "40", "60", "80"]


def test_iter_training_examples_gives_a_complete_document_negative_targets():
    (example,) = iter_training_examples(THREE_TERM_DOCUMENT, build_member().pipeline)
    assert list(example.pair_targets.values()) == [UNRELATED] * 3
    assert IGNORE_INDEX not in example.type_targets


def test_iter_training_examples_gives_an_incomplete_document_no_negative_target():
    pipeline = build_member().pipeline
    document = replace(THREE_TERM_DOCUMENT, complete=False, relations=(Relation("T2", "T1", "used-for"),))
    (example,) = iter_training_examples(document, pipeline)
    (target,) = example.pair_targets.values()
    assert pipeline.labels.labels[target.label_index] == ("USED-FOR", True)
    assert 0 not in example.type_targets
