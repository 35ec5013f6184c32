"""A folder for a GUI or a match manager on Linux on 64-bit Arm, with no limits."""

from entrant.build.systems import LINUX_ARM64
from entrant.build.targets import Target

TARGET = Target("linux-arm64", None, LINUX_ARM64, in_folder=True)
