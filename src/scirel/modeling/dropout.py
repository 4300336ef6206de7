"""Dropout that draws 16 random bits per value. On a CPU, torch's implementation is several times slower."""

import torch
from torch import Tensor, nn

INT16_VALUE_COUNT = 2**16
DRAWS_PER_INT64 = 4


class Dropout(nn.Dropout):
    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and 0 < self.p < 1 and values.is_cpu):
            return super().forward(values)
        bits = torch.empty(values.numel() // DRAWS_PER_INT64 + 1, dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: values.numel()].view(values.shape)
        dropped_value_count = min(round(self.p * INT16_VALUE_COUNT), INT16_VALUE_COUNT - 1)
        is_kept = draws.ge_(dropped_value_count - INT16_VALUE_COUNT // 2)
        return values * is_kept.to(values.dtype) / (1 - self.p)
