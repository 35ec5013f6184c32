"""Kore 2022 bots."""
