"""Deciding whether matrix products run in bfloat16."""

import torch


def has_bfloat16(device: torch.device) -> bool:
    """Return whether `device` has native bfloat16 instructions. Emulation is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu.get_capabilities().get("avx512_bf16", False)


def autocast_bfloat16(device: torch.device, allows_bfloat16: bool) -> torch.autocast:
    """Return a context that casts products to bfloat16 if `allows_bfloat16` is set and `device` supports it."""
    return torch.autocast(device.type, torch.bfloat16, enabled=allows_bfloat16 and has_bfloat16(device))
