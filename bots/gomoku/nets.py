"""A policy-value net, in JSON or ONNX, made ready to play and to describe."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from entrant.base.errors import naming
from entrant.bots.games import Facts, Kind, ModelFile, Options
from entrant.bots.gomoku.conventions import (
    OPTIONS,
    convention,
    refuse_json_options,
    require_size,
    settings_among,
)
from entrant.bots.gomoku.network import policy_value_net, warn_of_unused
from entrant.bots.gomoku.policy_bot import PolicyBot
from entrant.bots.gomoku.settings import MCTS
from entrant.bots.gomoku.tree_bot import TreeBot
from entrant.bots.interface import BotConfig
from entrant.bots.model import Model, header_facts
from entrant.bots.settings import Setting, model_settings, values_of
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
    warn_of_unused(path, model)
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


def _net(file: ModelFile, options: Options) -> Net:
    if file.kind == "onnx":
        return onnx_net(file.path, options, file.content)
    with naming(file.path):
        return json_net(file.path, file.content, options)


def _settings(file: ModelFile, bot: str = "mcts") -> dict[str, Setting]:
    if bot == "policy":  # which does not search
        return {}
    return MCTS if file.kind == "onnx" else model_settings(file.content, MCTS)


def _bot(file: ModelFile, config: BotConfig) -> PolicyBot | TreeBot:
    net = _net(file, config.model_options)
    settings = values_of(_settings(file), settings_among(config.model_options))
    if config.bot == "policy":
        return PolicyBot(net.guide, net.check_size)
    return TreeBot(net.guide, settings, config, net.check_size)


def _describe(file: ModelFile, options: Options) -> Facts:
    net = _net(file, options)
    facts: Facts = {"game": "gomoku", "kind": "onnx", **net.facts}
    if file.kind != "onnx":
        facts = {**header_facts(file.content), **net.facts, "search": values_of(_settings(file))}
    with naming(file.path):
        return facts | net.probe()


def _load(file: ModelFile, options: Options) -> Model:
    if file.kind == "onnx":
        from entrant.bots.gomoku.convert import from_onnx

        return from_onnx(file.path, options)
    refuse_json_options(file.path, options)
    _net(file, {})
    return dict(file.content)


KIND = Kind({"mcts": _bot, "policy": _bot}, _describe, _load, _settings, OPTIONS)
