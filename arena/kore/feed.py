"""Shows a bot what one player of an episode saw."""

from collections.abc import Iterator
from typing import Any

from entrant.arena.playback import Playback, Shown, only_in_each
from entrant.arena.players import Player
from entrant.engines.kore.game import ACTIVE
from entrant.protocol.channel import Asker, Channel
from entrant.protocol.kore import episode as episodes
from entrant.protocol.kore.lines import parse_reply, turn_text
from entrant.protocol.limits import Limits


class KorePlayback(Playback[Asker]):
    """Shows a player an episode.

    A player is told the episode's own clock, which is part of each observation.
    """

    game, unit = "kore", "step"

    def __init__(self, episode: episodes.Json) -> None:
        self._episode = episode
        self.seats = len(episode["steps"][0])

    def positions(self, seat: int) -> Iterator[Shown]:
        episode, steps = self._episode, self._episode["steps"]
        for index, entry in enumerate(steps):
            if entry[seat]["status"] != ACTIVE:
                return
            state, recorded = episodes.state_at(episode, index, seat), None
            if index + 1 < len(steps) and seat not in episodes.failures_at(episode, index + 1):
                recorded = episodes.actions_at(episode, index + 1)[seat] or {}
            yield Shown(state.turn, state, recorded)

    def check(self, shown: Shown, answer: Any) -> Any:
        return shown.state.check(answer)

    def connect(self, channel: Channel, player: Player) -> Asker:
        return Asker(channel)

    def contrast(
        self, client: Asker, shown: Shown, limits: Limits, allowance: float
    ) -> tuple[str, str]:
        client.ask(turn_text(shown.state))
        given = parse_reply(client.hear(allowance)[0])
        return only_in_each(_orders(shown.recorded), _orders(given))


def _orders(actions: object) -> set[str]:
    found = actions.items() if isinstance(actions, dict) else ()
    return {f"{shipyard}:{action}" for shipyard, action in found if action}
