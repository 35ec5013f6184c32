"""Takes ``--option`` and ``ENTRANT_PARAMS`` into a bundle, by the route that a match uses."""

import os
from collections.abc import Mapping

from entrant.arena.player_files import imported_siblings
from entrant.arena.player_options import equip
from entrant.arena.players import Player, built_in_players, parse_spec
from entrant.base.errors import InputError, quote
from entrant.base.variables import PARAMETERS_VARIABLE, given_parameters
from entrant.bots.user import is_class_spec
from entrant.build.making.bundle import Order
from entrant.build.tools import Log
from entrant.protocol.games import SERVER


def with_options(order: Order, options: Mapping[str, str], log: Log) -> Order:
    """Return the order for a bot that plays as it would in a match with these options."""
    tuned, spec = os.environ.get(PARAMETERS_VARIABLE), order.config.bot
    if not (options or tuned):
        return order
    built_in, model = spec in built_in_players(order.game), next(iter(order.models), None)
    if model and not os.path.exists(model):
        model = model.partition("=")[2] or model
    if built_in or is_class_spec(spec):
        player = parse_spec(order.game, spec)
        player.bot = order.config._replace(model=model)
    else:
        files = [os.path.abspath(spec)]
        player = Player(spec, [], ours=False, files=[*files, *imported_siblings(files)])
    player.options = dict(options)
    if tuned:
        player.variables[PARAMETERS_VARIABLE] = tuned
        log(f"packing the values in {tuned}, which {PARAMETERS_VARIABLE} names")
    equip(order.game, [player], lambda text: log(f"warning: {text}"))
    config = player.bot or order.config
    if player.bot and (config.bot, config.model) != (spec, model):
        raise InputError("a bundle's bot and model are given by --bot and --model")
    for key in (key for key in player.options if key.lower() in SERVER.of(order.game).options):
        raise InputError(f"{quote(key)} is set through the game's protocol, so it cannot be packed")
    if tuned and not built_in and player.parameters is None:
        player.parameters = given_parameters(tuned)
    return order._replace(config=config._replace(model=None), parameters=player.parameters)
