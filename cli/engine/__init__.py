"""``entrant engine``. This file comes before an engine's greeting, so it imports nothing."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser


def run(parser: "ArgumentParser", arguments: list[str]) -> None:
    from entrant.cli.engine import run_engine

    run_engine.run(parser, arguments)
