"""Models of the kind ``nnue``, for any game. docs/nnue.md gives their tensors."""

from entrant.base.errors import InputError
from entrant.bots.model import Model, section, unpack_tensor
from entrant.engines.core.nnue import HIDDEN_UNITS, SCALES, WIDTHS, Network

KIND = "nnue"


def layout(inputs: int, width: int) -> dict[str, tuple[str, tuple[int, ...]]]:
    """Each tensor's type and shape, in the order that a Network takes them."""
    return {
        "rows": ("int16", (inputs, width)),
        "biases": ("int16", (width // 2,)),
        "hidden_weights": ("int8", (HIDDEN_UNITS, width)),
        "hidden_biases": ("int32", (HIDDEN_UNITS,)),
        "output_weights": ("int16", (HIDDEN_UNITS,)),
        "output_bias": ("int32", (1,)),
    }


def network_of(model: Model, inputs: int, kernels: str | None = None) -> Network:
    tensors, width = section(model, "tensors", SCALES), model.get("width")
    if type(width) is not int or width not in WIDTHS:
        raise InputError(f'"width" must be a multiple of {WIDTHS.step}, up to {WIDTHS[-1]}')
    rows, biases, *layers = (
        unpack_tensor(tensors, name, *form) for name, form in layout(inputs, width).items()
    )
    return Network(rows, biases, layers[0], layers[1], layers[2], layers[3], kernels)
