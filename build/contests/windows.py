"""A folder for a GUI or a match manager on Windows, with no limits."""

from entrant.build.targets import WINDOWS, Target

TARGET = Target("windows", None, WINDOWS, in_folder=True)
