"""Training for Hive."""
