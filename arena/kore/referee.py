"""Referees Kore between processes, under Kaggle's clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.base.errors import IllegalMoveError
from entrant.bots.interface import result_for
from entrant.engines.kore.boards import new_board
from entrant.engines.kore.configuration import Configuration
from entrant.engines.kore.game import ACTIVE, ERROR, TIMEOUT, Game
from entrant.protocol.channel import Asker, Channel, LateError, PeerError
from entrant.protocol.kore.episode import episode_text, step_entry
from entrant.protocol.kore.lines import parse_reply, turn_text
from entrant.protocol.notes import GameNotes


@dataclass
class KoreReferee:
    configuration: Configuration
    overage: float
    seats: int = 2

    def connect(self, channel: Channel, player: Player) -> Asker:
        return Asker(channel)

    def play(self, number: int, setup: str, seats: Sequence[Seat[Asker]]) -> Outcome:
        """Play one episode.

        Each game has new processes, since agents keep state and are told of no new game.
        """
        episode = _Episode(
            Game(new_board(int(setup), self.seats, self.configuration)), seats, self.overage
        )
        game, names = episode.game, [seat.player.name for seat in seats]
        try:
            while not game.over:
                episode.play_turn()
            points, reason = game.points(), "; ".join(episode.forfeits.values()) or game.ending()
            for place, seat in enumerate(seats):
                seat.tell_result("kore", result_for(place, points, reason, game.state))
        finally:
            for seat in seats:
                seat.close()
        moves = repr([[each["action"] for each in step] for step in episode.steps]).encode()
        notes = GameNotes(episode.seconds, episode.forfeits)
        return Outcome(
            points,
            reason,
            {".json": episode_text(game, episode.steps, names, notes)},
            episode.seconds,
            blake2b(moves).hexdigest(),
            set(episode.forfeits),
            scores=[reward or 0 for reward in game.rewards],
            traits={"size": "{0}x{0}".format(self.configuration["size"])},
        )


class _Episode:
    def __init__(self, game: Game, seats: Sequence[Seat[Asker]], overage: float) -> None:
        self.game = game
        self.seconds: list[list[float]] = [[] for _ in seats]
        self.forfeits: dict[int, str] = {}
        self._seats = seats
        self._overages = [overage] * len(seats)
        self._free_seconds = game.state.configuration["actTimeout"]
        self.steps = [step_entry(game, [{}] * len(seats), self._overages)]

    def play_turn(self) -> None:
        game, state = self.game, self.game.state
        actions: list[object] = [{} for _ in self._seats]
        failures: dict[int, str] = {}
        for hearing in False, True:
            for number, seat in enumerate(self._seats):
                if game.statuses[number] != ACTIVE or number in failures:
                    continue
                state.me, state.overage = number, self._overages[number]
                try:
                    if hearing:
                        actions[number] = self._hear(number)
                    else:
                        seat.client().ask(turn_text(state))
                except PeerError as error:
                    if state.turn == 0:
                        seat.raise_refusal()
                    failures[number] = TIMEOUT if isinstance(error, LateError) else ERROR
                    self.forfeits[number] = (
                        f"forfeit at step {state.turn}: {seat.player.name} {error}"
                    )
                    actions[number] = None
        for number in failures:
            self._seats[number].close()
        game.step(actions, failures)
        self.steps.append(step_entry(game, actions, self._overages))

    def _hear(self, number: int) -> object:
        line, seconds = (
            self._seats[number].client().hear(self._free_seconds + self._overages[number])
        )
        self.seconds[number].append(seconds)
        if seconds > self._free_seconds:
            self._overages[number] = round(self._overages[number] + self._free_seconds - seconds, 6)
        self._seats[number].forbid_fallback()
        actions = parse_reply(line)
        try:
            self.game.state.check(actions)
        except IllegalMoveError as error:
            raise PeerError(
                f"gave an order that would abort an official episode: {error}"
            ) from None
        return actions
