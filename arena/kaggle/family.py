"""Lists the environments of the installed kaggle-environments."""

from entrant.arena.games import Family
from entrant.protocol.kaggle.package import environment_names

FAMILY = Family(environment_names)
