"""Hive's training methods."""

from argparse import ArgumentParser

from entrant.cli.train import Training
from entrant.cli.train.fit import add_fit
from entrant.cli.train.hive.book import add_book
from entrant.cli.train.hive.profiles import add_profile_methods
from entrant.cli.train.nnue import add_nnue_parser
from entrant.cli.train.tune import add_tune
from entrant.cli.train.win_rates import add_calibration


def _add_methods(parser: ArgumentParser) -> None:
    add_method = add_tune(parser)
    add_fit(add_method)
    add_nnue_parser(add_method)
    add_profile_methods(add_method)
    add_calibration(add_method)
    add_book(add_method)


TRAINING = Training(_add_methods)
