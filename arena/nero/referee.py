"""Referees NERO battles. Teams of ours play inside the referee, and other players over pipes."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from random import Random
from typing import cast

from entrant.arena.clock import Clock, SeatClock
from entrant.arena.players import Player
from entrant.arena.referee import Outcome, Seat
from entrant.bots.interface import points_for, result_for
from entrant.bots.nero.agents import Context
from entrant.bots.nero.battle import ending_of, sensors_of
from entrant.bots.nero.catalogue import is_one_bot, make_team
from entrant.bots.nero.environment import Environment, winner
from entrant.bots.nero.teams import Team
from entrant.bots.user import is_class_spec
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.rules import BLUE, RED
from entrant.engines.nero.world import World
from entrant.protocol.channel import Channel, PeerError
from entrant.protocol.nero.pipes import ByteChannel, PipeClient
from entrant.protocol.nero.record import SIDES, record_text, tick_entry
from entrant.protocol.notes import NOTES_KEY, GameNotes


@dataclass
class NeroReferee:
    clock: Clock
    rules: int
    max_ticks: int
    seats: int = 2

    def connect(self, channel: Channel, player: Player) -> PipeClient:
        return PipeClient(cast(ByteChannel, channel))

    def play(self, number: int, setup: str, seats: Sequence[Seat[PipeClient]]) -> Outcome:
        seed = int(setup)
        environment = Environment(world := World(self.rules, seed, battle=True))
        remote = {side: seat for side, seat in enumerate(seats) if not _is_local(seat.player)}
        for side, seat in enumerate(seats):
            environment.deploy(side, self._team(seat.player, 2 * seed + side))
        names, ticks = [seat.player.name for seat in seats], []
        times: list[list[float]] = [[] for _ in seats]
        forfeits: dict[int, str] = {}
        try:
            while not world.over and world.ticks < self.max_ticks:
                if forfeits := self._consult(environment, remote, times):
                    break
                environment.tick(record=True)
                ticks.append(tick_entry(world))
            won = winner(world)
            if forfeits:
                won = None if len(forfeits) > 1 else 1 - next(iter(forfeits))
            points = [0.0 if s in forfeits else each for s, each in enumerate(points_for(won))]
            causes = {
                side: f"forfeit at tick {world.ticks + 1}: {names[side]} {fault}"
                for side, fault in forfeits.items()
            }
            reason = "; ".join(causes.values()) or ending_of(world)
            for side in sorted(remote.keys() - forfeits):
                result = result_for(side, points, reason, sensors_of(world, side))
                remote[side].tell_result("nero", result, PipeClient.send_result)
        finally:
            for seat in remote.values():
                seat.close()
        header = {
            "rules": self.rules,
            "seed": seed,
            "max_ticks": self.max_ticks,
            "names": names,
            "turrets": [
                [agent.fixed for agent in environment.teams[s].agents] for s in (BLUE, RED)
            ],
            "forfeits": [SIDES[side] for side in forfeits],
            "winner": None if won is None else SIDES[won],
        }
        text = record_text({**header, NOTES_KEY: GameNotes(times, causes).as_json()}, ticks)
        moves = repr(header) + text.partition("\n")[2]  # without the times, which never repeat
        digest = blake2b(moves.encode()).hexdigest()
        return Outcome(
            points,
            reason,
            {".json": text},
            times,
            digest,
            set(forfeits),
            traits={"rules": str(self.rules)},
        )

    def _team(self, player: Player, seed: int) -> Team:
        if player.bot and _is_local(player):
            return make_team(player.bot._replace(seed=seed), self.rules)
        team = Team(Context(self.rules, Random(seed)))
        team.create_agents("random")
        for agent in team.agents:
            agent.brain = Brain()  # which repeats what the player last sent
        return team

    def _consult(
        self,
        environment: Environment,
        remote: dict[int, Seat[PipeClient]],
        times: list[list[float]],
    ) -> dict[int, str]:
        """Ask the players in other processes for this tick's outputs; return any faults by side.

        On the first tick a player also gets the time to start up.
        """
        world, faults = environment.world, {}
        allowance = SeatClock(self.clock).allowance + self.clock.start_seconds * (world.ticks == 0)
        for hearing in False, True:
            for side, seat in remote.items():
                try:
                    if not hearing:
                        seat.client().ask(sensors_of(world, side))
                    elif side not in faults:
                        rows, seconds = seat.client().hear(allowance)
                        seat.forbid_fallback()
                        times[side] += [seconds] if world.ticks else []
                        for agent, row in zip(environment.teams[side].agents, rows, strict=True):
                            if row:
                                agent.brain.hold(row)
                except PeerError as error:
                    if world.ticks == 0:
                        seat.raise_refusal()
                    faults[side] = str(error)
        return faults


def _is_local(player: Player) -> bool:
    """Tell whether a team can play inside the referee's own world.

    A user's class needs a process of its own, like any other code that is not ours. So does a
    trained policy, which must be shown all its units' sensors before the tick.
    """
    return (
        player.bot is not None and not is_class_spec(player.bot.bot) and not is_one_bot(player.bot)
    )
