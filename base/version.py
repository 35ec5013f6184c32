"""The package's version, kept here because importlib.metadata is too slow for an engine's start."""

VERSION = "0.1.0"
