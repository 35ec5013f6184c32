"""A policy-value net, in JSON or ONNX, made ready to play and to describe."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from entrant.bots.gomoku.conventions import convention, require_size
from entrant.bots.gomoku.network import policy_value_net
from entrant.bots.model import Model
from entrant.engines.gomoku.notation import Point
from entrant.engines.gomoku.policy_value import CallbackPolicyValue, NetworkPolicyValue

if TYPE_CHECKING:
    from entrant.bots.onnx_net import OnnxNet


class Net(NamedTuple):
    guide: CallbackPolicyValue | NetworkPolicyValue  # the policy-value net itself
    size: Point | None  # None if it plays on any
    check_size: Callable[[Point], None]
    facts: dict[str, object]

    def probe(self) -> dict[str, object]:
        """What the raw net makes of one-move wins, with a warning if it misses many."""
        from entrant.bots.gomoku.probe import ENOUGH, POSITIONS, PROBE_SIZE, wins_found

        found = wins_found(self.guide, self.size or PROBE_SIZE)
        facts: dict[str, object] = {
            "size": "{}x{}".format(*self.size) if self.size else "any",
            "one_move_wins": f"{found} of {POSITIONS}",
        }
        if found < ENOUGH:
            facts["warning"] = (
                f"the raw net misses {POSITIONS - found} of {POSITIONS} one-move wins. Unless it "
                "is a weak net, that is the usual sign of a wrong plane order: see "
                "--model-option view=mover, view=black and planes=A,B,C"
            )
        return facts


def json_net(path: str, model: Model, options: Mapping[str, str]) -> Net:
    net = policy_value_net(model, options)
    size = net.network.size
    facts = {
        "planes": list(net.network.planes.names),
        "layers": len(model["layers"]),
        "weights": sum(math.prod(tensor["shape"]) for tensor in model["tensors"].values()),
        "value": "none"
        if model.get("value_layer") is None
        else convention("value", options, model),
    }
    return Net(net, size, partial(require_size, path, size), facts)


def onnx_net(path: str, options: Mapping[str, str], opened: "OnnxNet | None" = None) -> Net:
    from entrant.bots.gomoku.policy_net import PolicyNet

    net = PolicyNet(path, options, opened)
    facts: dict[str, object] = {
        **{key: net.net.metadata[key] for key in ["origin"] if key in net.net.metadata},
        **net.net.shapes(),
        "planes": list(net.planes.names),
        **net.conventions,
    }
    return Net(CallbackPolicyValue(net, net.planes), net.size, net.check_size, facts)
