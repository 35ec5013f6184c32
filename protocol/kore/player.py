"""A Kore bot kept to Kaggle's clock, and to orders that abort no episode."""

from entrant.bots.interface import BotConfig
from entrant.engines.kore.state import State
from entrant.protocol.host.handler import Request, Warn
from entrant.protocol.host.player import guarded_bot
from entrant.protocol.kore.lines import turn_text
from entrant.protocol.limits import Limits

RESERVE_SECONDS = 0.4  # Kaggle's clock also runs while the observation and the reply travel
SPARE_STEPS = 100  # the overage is shared among these too, so that some is always left


def turn_seconds(state: State) -> float:
    share = state.overage / (state.steps_left + SPARE_STEPS)
    return float(state.configuration["actTimeout"]) + share


class KorePlayer:
    def __init__(self, config: BotConfig, warn: Warn) -> None:
        self.player = guarded_bot("kore", config, warn)
        self.built_in = self.player.built_in
        self._last_step: int | None = None

    def act(self, state: State, request: Request) -> dict[str, str]:
        """Choose this step's orders.

        There is no message for a new game, so a step that does not rise starts one.
        """
        seconds = turn_seconds(state)
        if self._last_step is None or state.turn <= self._last_step:
            start = Request("")
            start.deadline.cut(request.arrived + seconds / 2)
            self.player.new_game(start)
        self._last_step = state.turn
        return self.player.decide(
            state.copy(),
            request,
            Limits(seconds),
            reserve=RESERVE_SECONDS,
            fallback={},
            check=state.check,
            place=lambda: (state.turn, turn_text(state)),
        )
