"""What a NERO bot of your own needs. docs/reference/own-bots.md explains it."""

from entrant.bots.interface import GameResult, Turn
from entrant.bots.nero.agents import Agent
from entrant.bots.nero.battle import STAND_STILL, Battle, Rows
from entrant.engines.nero.world import World

__all__ = ["STAND_STILL", "Agent", "Battle", "GameResult", "Rows", "Turn", "World"]
