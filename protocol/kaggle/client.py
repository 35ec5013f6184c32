"""Drives the host of one agent of any environment."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from entrant.base.errors import quote
from entrant.protocol.channel import Asker, Channel, PeerError
from entrant.protocol.host.exiting import LONGEST_EXIT_SECONDS
from entrant.protocol.kaggle.episodes import plain
from entrant.protocol.kaggle.host import READY, SEED

BUILT_IN_FLAG = "--built-in"
ENDED = "ended"  # a host's word that one game's process has gone, and that it can play another

Written = dict[int, tuple[object, str]]  # by its id, an object that has not changed, and its JSON


class Answer(NamedTuple):
    action: Any
    seconds: float
    unsendable: str | None  # why it is no JSON, in which case ``action`` holds stand-ins
    mistake: str | None  # what the host has noticed about the file, with the first answer


class AgentClient:
    """Drives one agent's host. A fault raises PeerError, after which the host is unusable."""

    def __init__(self, channel: Channel) -> None:
        self._asker = Asker(channel)

    def begin(self, seed: int, allowance: float) -> None:
        """Wait until the host is ready, so that its start is on no clock."""
        self._asker.ask(f"{SEED}{seed}")
        if (line := self._asker.hear(allowance)[0].strip()) != READY:
            raise PeerError(f"wrote {quote(line)} when its game was to begin")

    def act(
        self,
        observation: Mapping[str, Any],
        configuration: Mapping[str, Any],
        allowance: float,
        written: Written | None = None,
    ) -> Answer:
        """Ask the agent for its action.

        The seats of one step may share ``written``, so that a common field is written once.
        """
        written = {} if written is None else written
        fields = (f"{json.dumps(str(key))}:{_text(v, written)}" for key, v in observation.items())
        self._asker.ask(f"{{{','.join(fields)}}}\n{_text(configuration, written)}")
        line, seconds = self._asker.hear(allowance)
        try:
            reply = json.loads(line)
            if "raised" in reply:
                raise PeerError(f"raised {' '.join(reply['raised'].split())[:300]}")
            return Answer(reply["action"], seconds, reply.get("unsendable"), reply.get("mistake"))
        except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
            raise PeerError(f"wrote {quote(line)}, which is no reply") from None

    def end(self) -> bool:
        """End the game, and tell whether the host can play another."""
        try:
            self._asker.ask("")
            return self._asker.hear(LONGEST_EXIT_SECONDS)[0].strip() == ENDED
        except PeerError:
            return False


def _text(value: object, written: Written) -> str:
    if id(value) not in written:
        written[id(value)] = value, json.dumps(value, separators=(",", ":"), default=plain)
    return written[id(value)][1]
