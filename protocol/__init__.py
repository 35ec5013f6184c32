"""Each game's wire format and records, and the loop that hosts an engine."""
