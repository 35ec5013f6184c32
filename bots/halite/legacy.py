"""What stands in for names of an earlier release. Nothing imports this."""

from entrant.bots.halite.settings import SETTINGS
from entrant.bots.legacy import ranges

RANGES = ranges(SETTINGS)
