"""``entrant train kaggle:ENVIRONMENT``."""

from entrant.cli.train import Training
from entrant.cli.train.tune import add_player_tune

TRAINING = Training(add_player_tune)
