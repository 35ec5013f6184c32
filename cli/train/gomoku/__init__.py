"""Gomoku's training methods."""

from argparse import ArgumentParser

from entrant.arena.gomoku.match import parse_rule
from entrant.cli.train import Training
from entrant.cli.train.fit import add_fit
from entrant.cli.train.gomoku.nets import add_alphazero, add_dqn
from entrant.cli.train.nnue import add_nnue_parser
from entrant.cli.train.tune import add_tune
from entrant.cli.train.win_rates import add_calibration


def _add_methods(parser: ArgumentParser) -> None:
    add_method = add_tune(parser)
    add_nnue_parser(add_method)
    add_fit(add_method)
    add_dqn(add_method("dqn", help="train a dense net by deep Q-learning"), parse_rule)
    add_alphazero(add_method("alphazero", help="train a residual net by tree search"), parse_rule)
    add_calibration(add_method)


TRAINING = Training(_add_methods)
