"""Hive's bots and their models."""
