"""A folder for a GUI or a match manager on a Mac with Apple silicon, with no limits."""

from entrant.build.systems import MACOS
from entrant.build.targets import Target

TARGET = Target("macos", None, MACOS, in_folder=True)
