"""The U-Net of the ``policy`` bot. It takes a map of any size, and wraps as the map does."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from entrant.bots.halite.features import ACTIONS, GLOBALS
from entrant.training.halite.hints import HINTED_PLANES, with_hints

HEAD_WIDTH = 96


def wrapped(planes: Tensor) -> Tensor:
    """Pad the planes with one cell from the far sides."""
    cells = planes.permute(0, 2, 3, 1)  # which keeps the channels last in memory
    cells = torch.cat([cells[:, -1:], cells, cells[:, :1]], 1)
    return torch.cat([cells[:, :, -1:], cells, cells[:, :, :1]], 2).permute(0, 3, 1, 2)


class _Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, 3)

    def forward(self, planes: Tensor) -> Tensor:
        return functional.relu(self.conv(wrapped(planes)))


class _Block(nn.Module):
    """Runs two layers, with a skip connection around the second."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.first, self.second = _Layer(inputs, outputs), _Layer(outputs, outputs)

    def forward(self, planes: Tensor) -> Tensor:
        found: Tensor = self.first(planes)
        return found.add(self.second(found))


class UNet(nn.Module):
    """Predicts each cell's action. Each level halves the sides and doubles the channels."""

    def __init__(self, width: int, levels: int) -> None:
        super().__init__()
        widths = [width << level for level in range(levels + 1)]
        pairs = list(pairwise(widths))
        self.down = nn.ModuleList(_Block(*pair) for pair in pairwise([HINTED_PLANES, *widths[:-1]]))
        self.middle = _Block(widths[-2] + GLOBALS, widths[-1])
        self.rise = nn.ModuleList(nn.ConvTranspose2d(wide, narrow, 2, 2) for narrow, wide in pairs)
        self.up = nn.ModuleList(_Layer(2 * narrow, narrow) for narrow in widths[1:-1])
        hidden = max(HEAD_WIDTH, width)
        self.head = nn.Sequential(
            nn.Conv2d(HINTED_PLANES + 2 * width, hidden, 3),
            nn.ReLU(),
            nn.Conv2d(hidden, hidden, 1),
            nn.ReLU(),
            nn.Conv2d(hidden, ACTIONS, 1),
        )
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d):  # PyTorch's own start lets the signal fade with depth
                nn.init.kaiming_normal_(layer.weight, nonlinearity="linear")

    def forward(self, board: Tensor, extras: Tensor) -> Tensor:
        """Return probabilities by example, y, x and action."""
        logits: Tensor = self.head(self._body(board, extras))
        return logits.permute(0, 2, 3, 1).softmax(-1)

    def logits_at(self, board: Tensor, extras: Tensor, places: Tensor) -> Tensor:
        """Return the logits only at rows of example, y and x, which makes a wide head cheap."""
        cells = self._body(board, extras).permute(0, 2, 3, 1)
        examples, ys, xs = places.T[..., None, None]
        reach = torch.arange(3, device=places.device)
        patches = cells[examples, ys + reach[:, None], xs + reach]
        logits: Tensor = self.head(patches.permute(0, 3, 1, 2))
        return logits.flatten(1)

    def _body(self, board: Tensor, extras: Tensor) -> Tensor:
        planes = given = with_hints(board, extras).permute(0, 3, 1, 2)
        skips = []  # skip connections, from each level down to the same level up
        for block in self.down:
            skips.append(block(planes))
            planes = functional.max_pool2d(skips[-1], 2, ceil_mode=True)
        joined = torch.ones_like(planes[:, :1]) * extras[..., None, None]
        planes = self.middle(torch.cat([planes, joined], 1))
        for level, skip in reversed(list(enumerate(skips))):
            risen = self.rise[level](planes)[..., : skip.shape[2], : skip.shape[3]]
            planes = torch.cat([skip, functional.relu(risen)], 1)
            if level:
                planes = self.up[level - 1](planes)
        return wrapped(torch.cat([given, planes], 1))
