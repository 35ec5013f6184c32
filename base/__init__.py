"""Errors, stated limits, the version, safe file access and the registry of games."""

from entrant.base import deprecation

deprecation.install()
