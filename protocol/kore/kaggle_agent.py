"""Any bot as a function that kaggle-environments can call."""

import sys
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from entrant.bots.interface import BotConfig
from entrant.engines.kore.state import State
from entrant.protocol.host.handler import Request
from entrant.protocol.kore.player import KorePlayer

Agent = Callable[[Mapping[str, Any], Mapping[str, Any]], dict[str, str]]


def make_agent(
    bot: str = "default",
    model: str | None = None,
    seed: int = 0,
    model_options: Mapping[str, str] | None = None,
) -> Agent:
    """Make an agent from the arguments of ``entrant engine kore``. Each seat gets its own bot."""
    config = BotConfig(bot, model, model_options or {}, seed)
    unseated = [KorePlayer(config, _warn)]  # made now, so that a mistake shows at once
    seated: dict[int, KorePlayer] = {}

    def agent(observation: Mapping[str, Any], configuration: Mapping[str, Any]) -> dict[str, str]:
        request, state = Request(""), State(observation, configuration)
        if state.me not in seated:
            seated[state.me] = unseated.pop() if unseated else KorePlayer(config, _warn)
        return seated[state.me].act(state, request)

    return agent


@cache
def default_agent() -> Agent:
    return make_agent()


def _warn(text: str) -> None:
    print(f"entrant: warning: {text}", file=sys.stderr)
