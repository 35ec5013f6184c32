"""Bundles for a game that has only a referee's command. Its contest makes and tries them."""

from entrant.build.games import Bundling

BUNDLE = Bundling()
