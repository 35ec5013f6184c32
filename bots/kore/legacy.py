"""What stands in for names of an earlier release. Nothing imports this."""

from entrant.bots.kore.settings import SETTINGS_BY_KIND
from entrant.bots.legacy import ranges

RANGES = {kind: ranges(settings) for kind, settings in SETTINGS_BY_KIND.items()}
