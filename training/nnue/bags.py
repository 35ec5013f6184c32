"""Sums rows of a table, with a gradient that is several times faster than PyTorch's own."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

GPU_COPIES = 16


class _Lists(NamedTuple):
    items: Tensor
    starts: Tensor
    shares: Tensor | None

    def summed(self, table: Tensor) -> Tensor:
        return functional.embedding_bag(
            self.items, table, self.starts, mode="sum", per_sample_weights=self.shares
        )


class Bags:
    """Lists each bag's rows for the forward pass, and each row's bags for the backward pass."""

    def __init__(
        self,
        rows: NDArray[Any],
        sizes: NDArray[Any],
        row_count: int,
        device: torch.device,
        shares: NDArray[np.float32] | None = None,
    ) -> None:
        """Index the bags. ``rows`` runs through them in turn, and ``shares`` weigh those rows."""

        def lists(items: NDArray[Any], counts: NDArray[Any], weights: Any) -> _Lists:
            fields = items.astype(np.int32), (counts.cumsum() - counts).astype(np.int32)
            first, second = (torch.from_numpy(field).to(device) for field in fields)
            return _Lists(
                first, second, None if weights is None else torch.tensor(weights, device=device)
            )

        order = np.argsort(rows, kind="stable")  # a radix sort, for 16 bits
        bags = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)[order]
        self.by_bag = lists(rows, sizes, shares)
        uses = np.bincount(rows, minlength=row_count)
        self.by_row = lists(bags, uses, None if shares is None else shares[order])

    def sums(self, table: Tensor) -> Tensor:
        result: Tensor = _Sum.apply(table, self)  # type: ignore[no-untyped-call, unused-ignore]
        return result


def as_tensor(values: NDArray[Any], device: torch.device) -> Tensor:
    """Move an array to a device. Row numbers become signed, which PyTorch handles better."""
    signed = values.view(np.int16) if values.dtype == np.uint16 else values
    return torch.from_numpy(signed).to(device)


def row_summer(
    rows: NDArray[Any], row_count: int, device: torch.device
) -> Callable[[Tensor], Tensor]:
    """Return ``sum_rows`` for these bags, having done the work that needs no table."""
    if device.type == "cpu":
        return Bags(rows.ravel(), np.full(len(rows), rows.shape[1]), row_count, device).sums
    return lambda table: sum_rows(table, as_tensor(rows, device))


def sum_rows(table: Tensor, rows: Tensor) -> Tensor:
    """Sum the table's rows for each bag, which is a row of ``rows``."""
    if table.device.type == "cpu":
        return row_summer(rows.numpy(), len(table), table.device)(table)
    # A GPU adds up one row's gradient in one thread, so the commonest rows need several copies.
    copies = torch.arange(len(rows), dtype=torch.int32, device=rows.device) % GPU_COPIES
    spread = rows.int() + copies[:, None] * len(table)
    return functional.embedding_bag(spread, table.repeat(GPU_COPIES, 1), mode="sum")


class _Sum(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, bags: Bags) -> Tensor:
        context.bags = bags
        return bags.by_bag.summed(table.detach())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.bags.by_row.summed(gradients[0].contiguous()), None
