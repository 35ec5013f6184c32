"""``entrant games``."""
