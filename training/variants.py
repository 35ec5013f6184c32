"""Gives a player each trial's numbers, by the route that ``--option`` would take."""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from entrant.arena.player_options import give_options
from entrant.arena.players import Player
from entrant.arena.referee import Referee, Seat
from entrant.base.errors import InputError, quote
from entrant.base.variables import PARAMETERS_VARIABLE
from entrant.protocol.channel import PeerError
from entrant.protocol.host.handler import Warn
from entrant.training.spsa import Values


def variants_of(
    game: str, base: Player, first: Values, referee: Referee[Any], warn: Warn
) -> Callable[[Values], Player]:
    """Return a function that makes a copy of the player with a trial's values.

    The ``first`` values are used to find out how the player takes each one, such as by a flag.
    Every value is also in the file that ``ENTRANT_PARAMS`` names.
    """
    tried = deepcopy(base)
    give_options(game, tried, {name: str(value) for name, value in first.items()}, warn)
    added = [word.rpartition("=")[0] for word in tried.command[len(base.command) :]]
    flags = {n: flag for n in first for flag in added if _key_of(flag) == n.lower()}
    parameters = {**(tried.parameters or {}), **first}
    offered = [name for name in first if name in tried.options]

    def takes(names: list[str]) -> bool:
        options = base.options | {name: tried.options[name] for name in names}
        with closing(Seat(replace(base, options=options, parameters=parameters), referee)) as seat:
            try:
                with suppress(PeerError):  # the first trial will report this error
                    seat.client()
            except InputError:
                return False
        return True

    sent = offered
    if offered and not base.ours and not takes(offered):
        sent = [name for name in offered if takes([name])]
    if refused := [quote(name) for name in offered if name not in sent]:
        warn(
            f"{base.name} refuses {', '.join(refused)} as options, and so gets them only in "
            f"the file that {PARAMETERS_VARIABLE} names"
        )

    def with_values(values: Values) -> Player:
        return replace(
            base,
            name=f"{base.name} with {json.dumps(values)}",
            command=[*base.command, *(f"{flag}={values[name]}" for name, flag in flags.items())],
            options=base.options | {name: str(values[name]) for name in sent},
            parameters=parameters | values,
        )

    return with_values


def _key_of(flag: str) -> str:
    return flag.removeprefix("--model-option=").removeprefix("--").lower()
