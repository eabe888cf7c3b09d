"""Where a network runs."""

import torch

from deixis.errors import InputError


def device_named(name: str) -> torch.device:
    try:
        device = torch.device(name.lower())
    except RuntimeError:
        raise InputError(f"--device takes cpu, cuda, cuda:N or mps, not {name!r}") from None
    if device.type != "cpu":
        found = torch.accelerator.current_accelerator(check_available=True)
        if not found or found.type != device.type or (device.index or 0) >= torch.accelerator.device_count():
            raise InputError(f"--device {name}: PyTorch finds no such device here, so use --device cpu")
    return device


def precision_on(device: torch.device) -> torch.dtype:
    return torch.bfloat16 if gains_from_halving(device) else torch.float32


def gains_from_halving(device: torch.device) -> bool:
    """bfloat16 is twice as fast on a processor that has it, and far slower on one that hasn't."""
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
