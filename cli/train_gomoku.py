"""Gomoku's part of ``train``."""

from argparse import ArgumentParser

from entrant.arena.gomoku.match import parse_rule
from entrant.cli.fit import add_fit
from entrant.cli.gomoku_nets import add_alphazero, add_dqn
from entrant.cli.train_nnue import add_nnue_parser
from entrant.cli.tune import add_methods


def add_train_arguments(parser: ArgumentParser) -> None:
    add_method = add_methods(parser)
    add_nnue_parser(add_method)
    add_fit(add_method)
    add_dqn(add_method("dqn", help="train a dense net by deep Q-learning"), parse_rule)
    add_alphazero(add_method("alphazero", help="train a residual net by tree search"), parse_rule)
