"""Hive's part of ``train``."""

from argparse import ArgumentParser

from entrant.cli.fit import add_fit
from entrant.cli.train_nnue import add_nnue_parser
from entrant.cli.tune import add_methods


def add_train_arguments(parser: ArgumentParser) -> None:
    from entrant.cli.hive_profiles import add_profile_methods  # other commands start without it

    add_method = add_methods(parser)
    add_fit(add_method)
    add_nnue_parser(add_method)
    add_profile_methods(add_method)
