"""The training of a game that has only a referee's command, which is ``tune``."""

from entrant.cli.train import Training
from entrant.cli.train.tune import add_player_tune

TRAINING = Training(add_player_tune)
