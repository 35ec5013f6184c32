"""A folder for a GUI or a match manager on a Mac with an Intel processor, with no limits."""

from entrant.build.systems import MACOS_INTEL
from entrant.build.targets import Target

TARGET = Target("macos-intel", None, MACOS_INTEL, in_folder=True)
