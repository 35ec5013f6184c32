"""Referees Halite III between bots that speak the contest's protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from entrant.arena.clock import Clock
from entrant.arena.halite.game import Game
from entrant.arena.halite.setups import parse_setup
from entrant.arena.players import Player
from entrant.arena.process import PlayerProcess
from entrant.arena.referee import Outcome, Seat
from entrant.engines.halite.constants import Constants
from entrant.engines.halite.start import new_game
from entrant.protocol.channel import Channel
from entrant.protocol.halite.client import HaliteClient
from entrant.protocol.halite.hlt import pack_replay
from entrant.protocol.halite.recorder import Recorder


@dataclass
class HaliteReferee:
    clock: Clock
    constants: Constants
    seats: int = 2

    def connect(self, channel: Channel, player: Player) -> HaliteClient:
        if isinstance(channel, PlayerProcess):  # the map may be more than a pipe holds
            channel.first_read_seconds = self.clock.start_seconds
        return HaliteClient(channel)

    def play(self, number: int, setup: str, seats: Sequence[Seat[HaliteClient]]) -> Outcome:
        seed, size = parse_setup(setup)
        state = new_game(seed, self.seats, size, self.constants)
        game = Game(Recorder(state), seats, self.clock)
        game.play()
        names = [seat.player.name for seat in seats]
        moves = repr([frame["moves"] for frame in game.recorder.frames]).encode()
        records = {".hlt": pack_replay(game.replay(names))}
        transcript = blake2b(moves).hexdigest()
        return Outcome(
            game.points(),
            game.reason(),
            records,
            game.seconds,
            transcript,
            set(game.ejections),
            scores=[player.score for player in state.players()],
            traits=parse_setup(setup).traits(),
        )
