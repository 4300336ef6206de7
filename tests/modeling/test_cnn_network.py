"""The CNN against the plain reference implementation, and the effect of its options."""

from unittest import mock

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from model_support import DEVICE, make_classifier_family
from plain import PlainCnn
from support import make_pair

from scirel.core.schema import Schema
from scirel.inference.pipelines.classification import ClassificationPipeline
from scirel.inference.vocabulary import Vocabulary
from scirel.inference.windows import TokenWindow
from scirel.modeling.cnn import packed
from scirel.modeling.cnn.network import Cnn
from scirel.modeling.losses import compute_ranking_loss
from scirel.training.families.cnn import CnnMember

SCHEMA = Schema(["A", "B", "C"])
WORDS = list("abcdefgh")
WINDOW = TokenWindow(WORDS, (1, 3), (5, 6), False)


@st.composite
def generate_window(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14))
    spans = []
    for _ in range(2):
        start = draw(st.integers(0, len(words) - 1))
        spans.append((start, min(start + draw(st.integers(1, 3)), len(words))))
    return TokenWindow(words, *sorted(spans), draw(st.booleans()))


def make_member(device="cpu", **settings):
    family = make_classifier_family(SCHEMA, **{"precision": "float32"} | settings)
    torch.manual_seed(0)
    network = Cnn(family.recipe, SCHEMA, len(WORDS), family.assets.vectors.dimensions)
    return CnnMember(network.to(device), Vocabulary(WORDS), family.assets)


def run_forward(member, windows):
    """Run the network of `member` in its current mode, which is training for a new one."""
    batch = member.preprocessor.encode_windows(windows).build_batch(np.arange(len(windows)))
    return member.backend.compute_scores(member.backend.prepare_inputs(batch)).cpu()


def score_windows(member, windows):
    pipeline = ClassificationPipeline(member.preprocessor, member.backend)
    return pipeline.score_examples(member.preprocessor.encode_windows(windows))[0]


def force_padded_pooling(network):
    network._pool_packed = lambda inputs, lengths, _: network._pool_padded(inputs, lengths)


@pytest.mark.parametrize("variant", sorted({"cpu", DEVICE, "padded"}))
@given(st.lists(generate_window(), min_size=1, max_size=6), st.sampled_from([[2, 3, 4], [1], [5, 20]]), st.booleans())
def test_cnn_matches_plain_scores_and_gradients(variant, windows, widths, flag_in_positions):
    settings = {"dropout": 0, "filters": 37, "max_distance": 14}
    device = "cpu" if variant == "padded" else variant
    member = make_member(device, widths=widths, flag_in_positions=flag_in_positions, **settings)
    cnn = member.network
    plain = PlainCnn(cnn, member.vocabulary).cpu()
    if variant == "padded":
        force_padded_pooling(cnn)
    scores = run_forward(member, windows)
    expected_scores = plain([plain.encode_window(window) for window in windows])
    for output in (scores, expected_scores):
        compute_ranking_loss(output, torch.arange(len(windows)) % 3, cnn.recipe).sum().backward()
    position_gradient = torch.cat([plain.left_embedding.weight.grad, plain.right_embedding.weight.grad])
    comparisons = [
        (scores, expected_scores),
        (cnn.word_embedding.table.weight.grad, plain.word_embedding.weight.grad),
        (cnn.position_embedding.weight.grad, position_gradient),
        (cnn.output.weight.grad, plain.output.weight.grad),
    ]
    for linear, convolution in zip(cnn.convolutions, plain.convolutions, strict=True):
        comparisons.append((linear.weight.grad, convolution.weight.grad.transpose(1, 2).flatten(1)))
        comparisons.append((linear.bias.grad, convolution.bias.grad))
    for actual, expected in comparisons:
        torch.testing.assert_close(actual.cpu(), expected, atol=1e-5, rtol=1e-4)


@given(st.lists(generate_window(), min_size=1, max_size=4), st.sampled_from(["none", "words", "all"]))
def test_cnn_packed_and_padded_pooling_agree_under_dropout(windows, input_dropout):
    def compute_scores_and_gradients(is_padded):
        member = make_member(input_dropout=input_dropout, max_distance=14)
        if is_padded:
            force_padded_pooling(member.network)
        scores = run_forward(member, windows)
        scores.square().sum().backward()
        return [scores, *(parameter.grad for parameter in member.network.parameters())]

    expected = compute_scores_and_gradients(is_padded=True)
    torch.testing.assert_close(compute_scores_and_gradients(is_padded=False), expected, atol=1e-5, rtol=1e-4)


@given(st.lists(generate_window(), min_size=1, max_size=6))
def test_cnn_rounds_to_bfloat16_in_training_only(windows):
    exact = make_member(dropout=0)
    rounded = make_member(dropout=0, precision="auto")
    with mock.patch("torch.cpu.get_capabilities", return_value={"avx512_bf16": True}):
        assert 0 < (run_forward(rounded, windows) - run_forward(exact, windows)).abs().max() < 1e-3
        assert score_windows(rounded, windows).tobytes() == score_windows(exact, windows).tobytes()


@given(st.lists(generate_window(), min_size=2, max_size=6), st.sampled_from(["max", "attention"]))
def test_cnn_scores_do_not_depend_on_the_batch(windows, pooling):
    member = make_member(pooling=pooling, entity_pooling=True, max_distance=3)
    expected = np.concatenate([score_windows(member, [window]) for window in windows])
    np.testing.assert_allclose(score_windows(member, windows), expected, atol=1e-6)


@pytest.mark.parametrize("reversal_flag", [False, True])
def test_cnn_sees_direction_only_through_the_flag(reversal_flag):
    pair = make_pair("a <e1>b</e1> c <e2>d e</e2>")
    member = make_member(reversal_flag=reversal_flag, entity_pooling=True)
    ((forward, backward),) = member.score_pairs([pair, pair.swap_terms()])
    assert np.allclose(forward, backward, atol=1e-6) != reversal_flag


@given(generate_window())
def test_cnn_flag_in_positions_swaps_the_position_tables(window):
    flagged = make_member(flag_in_positions=True)
    swapped = make_member(flag_in_positions=False)
    if window.is_reversed:
        network = swapped.network
        table = network.position_embedding.weight.data
        table.copy_(table.roll(len(table) // 2, dims=0))
        size = network.recipe.position_dimensions
        for width, convolution in zip(network.recipe.widths, network.convolutions, strict=True):
            position_weights = convolution.weight.data.view(network.recipe.filters, width, -1)[..., -2 * size :]
            position_weights.copy_(position_weights.roll(size, dims=-1))
    np.testing.assert_allclose(score_windows(flagged, [window]), score_windows(swapped, [window]), atol=1e-5)


def test_cnn_attention_pooling_trains_its_attention_weights():
    member = make_member(pooling="attention", dropout=0)
    run_forward(member, [WINDOW]).sum().backward()
    assert [bool(layer.weight.grad.any()) for layer in member.network.attention] == [True, True, True]


def test_cnn_entity_pooling_appends_the_maximum_of_each_term():
    member = make_member(entity_pooling=True)
    features = []
    member.network.output.register_forward_pre_hook(lambda _, inputs: features.extend(inputs[0]))
    score_windows(member, [WINDOW])
    table = member.network.word_embedding.table.weight
    expected = torch.cat([table[1:3].amax(dim=0), table[5]])
    assert features[0][-len(expected) - 1 : -1].equal(expected)


@pytest.mark.parametrize(
    ("input_dropout", "expected"), [("none", []), ("words", [(8, 50)]), ("all", [(8, 2, 42), (8, 50)])]
)
def test_cnn_input_dropout_selects_the_dropped_embeddings(input_dropout, expected):
    member = make_member(input_dropout=input_dropout)
    shapes = []
    member.network.dropout.register_forward_pre_hook(lambda _, inputs: shapes.append(inputs[0].shape))
    run_forward(member, [WINDOW])
    assert shapes[:-1] == expected  # the last is that of the pooled features


def test_compile_kernel_works_without_a_cache_directory():
    with mock.patch("numba.core.caching.CacheImpl._locator_classes", []):
        assert packed._compile_kernel()(lambda value: value + 1)(1) == 2
