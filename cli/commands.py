"""The commands that a game runs in a way of its own, with flags of its own."""

from argparse import ArgumentParser
from collections.abc import Callable
from typing import NamedTuple

from entrant.base.registry import Part


class Command(NamedTuple):
    run: Callable[[ArgumentParser, list[str]], None]  # given the words after the game


ENGINE = Part("engine", Command, "entrant.cli.engine.{}", "engine command of its own")
REFEREE = Part("referee", Command, "entrant.cli.referee.{}", "official referee to stand in for")
LAYERS = Part("layers", Command, "entrant.cli.layers.{}", "layers to draw")
