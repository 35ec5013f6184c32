"""A folder for a GUI or a match manager on Linux, with no limits."""

from entrant.build.targets import LINUX, Target

TARGET = Target("linux", None, LINUX, in_folder=True)
