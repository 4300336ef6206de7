import pytest
from model_support import SAMPLE_ENCODER
from support import make_pair

from scirel.config.recipes import EncoderRecipe
from scirel.inference.backends.pytorch.checkpoint import Checkpoint
from scirel.inference.marking import MarkerPreprocessor

LONG_SENTENCE = "we " * 200 + "<e2>a</e2> of <e1>the model</e1>{}, we" + " we" * 200


@pytest.fixture(scope="module")
def preprocessor():
    return MarkerPreprocessor(EncoderRecipe(context=2), Checkpoint(SAMPLE_ENCODER).subwords)


def decode_ids(preprocessor, input_ids):
    return " ".join(map(preprocessor.subwords.tokenizer.id_to_token, input_ids))


def test_mark_pair_crops_to_the_context(preprocessor):
    marked = preprocessor.mark_pair(make_pair(LONG_SENTENCE.format("")))
    assert decode_ids(preprocessor, marked.input_ids) == "[CLS] we we # a # of @ the model @ , we [SEP]"


def test_mark_pair_ignores_spacing(preprocessor):
    expected = preprocessor.mark_pair(make_pair(LONG_SENTENCE.format("")))
    assert preprocessor.mark_pair(make_pair(LONG_SENTENCE.format(" "))) == expected


def test_mark_pair_drops_the_middle_between_distant_terms(preprocessor):
    marked = preprocessor.mark_pair(make_pair("of <e1>a</e1>" + " we" * 200 + " <e2>the</e2> a a a"))
    assert decode_ids(preprocessor, marked.input_ids) == "[CLS] of @ a @" + " we" * 115 + " # the # a a [SEP]"
    assert (marked.head, marked.tail) == ((2, 4), (120, 122))


def test_mark_pair_treats_a_special_token_as_text(preprocessor):
    marked = preprocessor.mark_pair(make_pair("<e1>a</e1> [SEP] <e2>b</e2>"))
    assert decode_ids(preprocessor, marked.input_ids) == "[CLS] @ a @ [ [UNK] ] # b # [SEP]"


@pytest.mark.parametrize(
    ("readout", "expected"), [("markers", ["@", "#"]), ("spans", ["@", "#", "@ the model @", "# a #", "# of @"])]
)
def test_list_pooled_spans_follows_the_readout(readout, expected, preprocessor):
    marked = preprocessor.mark_pair(make_pair(LONG_SENTENCE.format("")))
    spans = marked.list_pooled_spans(readout)
    assert spans[:2] == [(7, 7), (3, 3)]
    assert [decode_ids(preprocessor, marked.input_ids[first : last + 1]) for first, last in spans] == expected
