"""What stands in for names of an earlier release that have no equivalent. Nothing imports this."""

from entrant.base import registry
from entrant.bots.games import catalogue

GAMES = {game: f"entrant.bots.{game}.catalogue" for game in registry.GAMES.built_in}
MORE_SUFFIXES = {game: catalogue(game).suffixes for game in GAMES if catalogue(game).suffixes}
OWN_CLASSES = tuple(game for game in GAMES if catalogue(game).own_classes)
