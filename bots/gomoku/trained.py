"""Plays a policy from Gomoku's environment: a policy-value net whose best bot is ``policy``."""

from entrant.bots.games import Kind, ModelFile, Options
from entrant.bots.gomoku import nets
from entrant.bots.model import Model, is_onnx
from entrant.bots.trained_file import trained_options


def _as_net(file: ModelFile) -> ModelFile:
    if not is_onnx(file.path):
        return file._replace(kind=file.content["kind"])
    trained_options(file.content)  # which refuses another version of the spaces
    return file._replace(kind="onnx")


def _load(file: ModelFile, options: Options) -> Model:
    return nets.KIND.load(_as_net(file), options) | {"bot": "policy"}


KIND = Kind(
    {
        "policy": lambda file, config: nets.KIND.bots["policy"](
            _as_net(file), config._replace(bot="policy")
        ),
        "mcts": lambda file, config: nets.KIND.bots["mcts"](_as_net(file), config),
    },
    lambda file, options: nets.KIND.describe(_as_net(file), options),
    _load,
    lambda file, bot: nets.KIND.settings(_as_net(file), bot),
    nets.KIND.conventions,
)
