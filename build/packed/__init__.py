"""Programs that run without entrant: in a bundle, or around one. They are copied, not imported."""
