"""Chooses the device that a network trains on, and seeds PyTorch."""

import torch

from entrant.base.errors import InputError, quote


def start_torch(seed: int, threads: int, device: str = "auto") -> torch.device:
    """Seed PyTorch and pick the device. On a CPU, the same seed and threads repeat a run."""
    torch.manual_seed(seed % 2**64)
    torch.set_num_threads(threads)
    return choose_device(device)


def choose_device(name: str) -> torch.device:
    """Return PyTorch's device of this name. ``auto`` is a GPU when there is one."""
    name = name.strip().lower()
    if name == "auto":
        name = (
            "cuda"
            if torch.cuda.is_available()
            else "mps"
            if torch.backends.mps.is_available()
            else "cpu"
        )
    try:
        device = torch.device(name)
        torch.ones(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError):  # each backend has its own way to say no
        raise InputError(f"PyTorch cannot use the device {quote(name)} here; try cpu") from None
    return device
