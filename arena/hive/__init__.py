"""Hive in the arena: its referee, openings, replay check and benchmark."""
