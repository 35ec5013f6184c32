"""The systems that bundles are made for, and what each outside tool calls them."""

import platform
import sys
from typing import NamedTuple

WINDOWS, LINUX, LINUX_ARM64 = "windows", "linux", "linux-arm64"
MACOS, MACOS_INTEL = "macos", "macos-intel"
X86_64, ARM64 = "x86-64", "Arm"
OLDEST_GLIBC, OLDEST_MACOS = "2.17", "11.0"
NEWEST_GLIBC = 28  # today's numpy and onnxruntime ask for 2.28
_PROCESSORS = {"x86_64": X86_64, "amd64": X86_64, "aarch64": ARM64, "arm64": ARM64}


class System(NamedTuple):
    """Describes an operating system on one kind of processor."""

    family: str  # WINDOWS, LINUX or MACOS
    processor: str
    conda: str
    zig: str
    wheels: tuple[str, ...]  # pip's platforms, of which it prefers the first

    @property
    def title(self) -> str:
        family = {WINDOWS: "Windows", LINUX: "Linux", MACOS: "macOS"}[self.family]
        return f"{family} on {self.processor}"

    @property
    def is_this_machine(self) -> bool:
        family = {"win32": WINDOWS, "darwin": MACOS}.get(sys.platform, sys.platform)
        processor = _PROCESSORS.get(platform.machine().lower())
        return (family, processor) == (self.family, self.processor)


def _linux(processor: str, conda: str, machine: str) -> System:
    wheels = [f"manylinux_2_{minor}_{machine}" for minor in range(NEWEST_GLIBC, 4, -1)]
    zig = f"{machine}-linux-gnu.{OLDEST_GLIBC}"
    return System(LINUX, processor, conda, zig, (*wheels, f"manylinux2014_{machine}"))


def _macos(processor: str, conda: str, machine: str, zig: str) -> System:
    """pip takes each of its platforms to include the older ones. onnxruntime asks for 14."""
    wheels = f"macosx_{OLDEST_MACOS.replace('.', '_')}_{machine}", f"macosx_14_0_{machine}"
    return System(MACOS, processor, conda, f"{zig}-macos.{OLDEST_MACOS}", wheels)


SYSTEMS = {
    WINDOWS: System(WINDOWS, X86_64, "win-64", "x86_64-windows-gnu", ("win_amd64",)),
    LINUX: _linux(X86_64, "linux-64", "x86_64"),
    LINUX_ARM64: _linux(ARM64, "linux-aarch64", "aarch64"),
    MACOS: _macos(ARM64, "osx-arm64", "arm64", "aarch64"),
    MACOS_INTEL: _macos(X86_64, "osx-64", "x86_64", "x86_64"),
}
