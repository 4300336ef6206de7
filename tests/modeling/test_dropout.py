import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from scirel.modeling.dropout import Dropout


@given(st.floats(0, 0.95), st.sampled_from([torch.float32, torch.bfloat16]))
def test_dropout_zeroes_its_rate_and_preserves_the_mean(rate, dtype):
    torch.manual_seed(0)
    output = Dropout(rate)(torch.ones(333, 301, dtype=dtype))
    assert (output == 0).float().mean() == pytest.approx(rate, abs=0.01)
    assert output.float().mean() == pytest.approx(1, abs=0.05)


def test_dropout_is_the_identity_in_evaluation_mode():
    values = torch.rand(30, 20)
    assert Dropout(0.5).eval()(values).equal(values)
