"""A policy-value net, in JSON or ONNX, made ready to play and to describe."""

import math
import shlex
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from entrant.base.errors import InputError, naming
from entrant.bots.games import FOUND_OPTIONS, NEEDS_OPTIONS, Facts, Kind, ModelFile, Options
from entrant.bots.gomoku.conventions import (
    ONNX_CONVENTIONS,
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

FLAG = "--model-option"


class Net(NamedTuple):
    guide: CallbackPolicyValue | NetworkPolicyValue  # the policy-value net itself
    size: Point | None  # None if it plays on any
    check_size: Callable[[Point], None]
    facts: dict[str, object]

    def probe(self) -> dict[str, object]:
        """Test the net without search on one-move wins, and warn if it misses many."""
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
        **{key: value for key, value in net.reading.items() if value != ONNX_CONVENTIONS[key][0]},
    }
    if len(names := net.net.output_names) > 2:
        facts["policy_output"] = names[net.policy_output]
        facts["value_output"] = None if net.value_output is None else names[net.value_output]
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
    found = _found_options(file, options)
    try:
        net, needed = _net(file, options), False
    except InputError:
        if not found:
            raise
        net, needed = _net(file, found | dict(options)), True
    facts: Facts = {"game": "gomoku", "kind": "onnx", **net.facts}
    if file.kind != "onnx":
        facts = {**header_facts(file.content), **net.facts, "search": values_of(_settings(file))}
    with naming(file.path):
        facts |= net.probe()
    if list(found) == ["output"] and "warning" not in facts:  # which changes no first choice
        facts[FOUND_OPTIONS] = found
    elif found:
        wins = _net(file, found | dict(options)).probe()["one_move_wins"]
        flags = shlex.join(word for pair in found.items() for word in (FLAG, "=".join(pair)))
        lack = "plays only once its planes are named" if needed else "is read wrongly as it is"
        facts["warning"] = (
            f"the net {lack}. It finds {wins} one-move wins with {flags}. To write them into "
            "the file, run entrant model convert with --detect and -o NAME.onnx"
        )
        if found.get("planes", "").count(",") > 1:
            facts["note"] = "the probe sees little of planes beside the stones, so check those"
        facts |= {FOUND_OPTIONS: found, NEEDS_OPTIONS: needed or None}
    return facts


def _found_options(file: ModelFile, options: Options) -> dict[str, str]:
    if file.kind != "onnx":
        return {}
    from entrant.bots.gomoku.detection import find_options

    return find_options(file.content, options)


def _doubt(file: ModelFile, options: Options) -> str | None:
    with naming(file.path):
        facts = _net(file, options).probe()
    if "warning" not in facts:
        return None
    return (
        f"its net finds only {facts['one_move_wins']} one-move wins. Unless it is weak, it is fed "
        "the wrong planes, and entrant model info may find the right options"
    )


def _load(file: ModelFile, options: Options) -> Model:
    if file.kind == "onnx":
        from entrant.bots.gomoku.convert import from_onnx

        return from_onnx(file.path, options)
    refuse_json_options(file.path, options)
    _net(file, {})
    return dict(file.content)


KIND = Kind({"mcts": _bot, "policy": _bot}, _describe, _load, _settings, OPTIONS, _doubt)
