"""Shows a bot what one side of a recorded battle sensed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

from entrant.arena.playback import Playback, Shown
from entrant.arena.players import Player
from entrant.bots.interface import Bot, BotConfig
from entrant.bots.nero.battle import Rows, checked_outputs, sensors_of
from entrant.bots.nero.catalogue import make_builtin
from entrant.engines.nero.brains import Brain
from entrant.engines.nero.rules import BLUE, RED
from entrant.engines.nero.world import World
from entrant.protocol.channel import Channel
from entrant.protocol.limits import Limits
from entrant.protocol.nero.pipes import ByteChannel, PipeClient
from entrant.protocol.nero.record import Json, entry_outputs, first_world

TOLERANCE = 1e-6  # a record rounds outputs to 32 bits
_UNITS_SHOWN = 3
_MARKS = 1024  # more than any world has units


class NeroPlayback(Playback[PipeClient]):
    game, seats, unit = "nero", 2, "tick"

    def __init__(self, record: Json) -> None:
        self._record = record

    def positions(self, seat: int) -> Iterator[Shown]:
        world = first_world(self._record)
        order, width = _acting_order(world)
        for entry in self._record["ticks"]:
            sensors, outputs = sensors_of(world, seat), entry_outputs(entry)
            world.replay(outputs)
            living = {unit.id for side in (BLUE, RED) for unit in world.units(side) if unit.alive}
            acted = [unit for unit in order if unit in living]
            rows = {unit: outputs[at * width : (at + 1) * width] for at, unit in enumerate(acted)}
            yield Shown(world.ticks, sensors, [rows.get(unit.id, ()) for unit in world.units(seat)])
        if self._record["forfeits"]:
            yield Shown(world.ticks + 1, sensors_of(world, seat), None)

    def check(self, shown: Shown, answer: Any) -> Rows:
        return checked_outputs(answer, shown.state)

    def prepared(self, player: Player, limits: Limits) -> Player:
        flags = [f"--rules={self._record['rules']}", f"--time={limits.seconds}"]
        return replace(player, command=[*player.command, *flags]) if player.bot else player

    def make_bot(self, config: BotConfig) -> Bot[Any, Any]:
        return make_builtin(config, self._record["rules"])

    def connect(self, channel: Channel, player: Player) -> PipeClient:
        return PipeClient(cast(ByteChannel, channel))

    def contrast(
        self, client: PipeClient, shown: Shown, limits: Limits, allowance: float
    ) -> tuple[str, str]:
        client.ask(shown.state)
        recorded, given = shown.recorded, client.hear(allowance)[0]
        units = [unit for unit, row in enumerate(recorded) if _differ(row, given[unit])]
        return _spell(recorded, units), _spell(given, units)


def _acting_order(world: World) -> tuple[list[int], int]:
    """Find the units' order in a record, and each one's count of outputs, by marking a tick."""
    twin, units = world.copy(), world.units(BLUE) + world.units(RED)
    for unit in units:
        brain = Brain()
        brain.hold([unit.id / _MARKS] * 4)
        twin.set_brain(unit.id, brain)
    twin.tick(record=True)
    marks = twin.recorded()
    width = len(marks) // len(units) if units else 1
    return [round(mark * _MARKS) for mark in marks[::width]], width


def _differ(recorded: Sequence[float], given: Sequence[float]) -> bool:
    """Tell whether two rows of outputs differ, once both are clamped to the range 0 to 1."""
    held = ([min(value, 1) if value >= 0 else 0 for value in row] for row in (recorded, given))
    return any(abs(ours - theirs) > TOLERANCE for ours, theirs in zip(*held, strict=False))


def _spell(rows: Sequence[Sequence[float]], units: list[int]) -> str:
    shown = [
        f"unit {unit}: " + " ".join(f"{value:.7g}" for value in rows[unit])
        for unit in units[:_UNITS_SHOWN]
    ]
    more = len(units) - len(shown)
    return "; ".join(shown + [f"and {more} more"] * (more > 0))
