"""The built-in bots of a game that gives only its rules."""

from entrant.base.registry import Game
from entrant.bots.games import RANDOM, Catalogue, ModelFreeBot
from entrant.bots.plain.tree_bot import SETTINGS, TreeBot


def for_game(game: Game) -> Catalogue:
    return Catalogue(game.title, {"default": ModelFreeBot(TreeBot, SETTINGS), "random": RANDOM})
