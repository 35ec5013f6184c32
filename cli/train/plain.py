"""The training of a game that gives only its rules, which is ``tune``."""

from entrant.cli.train import Training
from entrant.cli.train.tune import add_tune

TRAINING = Training(add_tune)
