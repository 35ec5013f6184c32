"""Bundles for Macs and for Linux on Arm: what is read from their binaries, and what is not run."""

import hashlib
import platform
import struct
import sys

import pytest
from bundles import archive

from entrant.arena.checks import Finding
from entrant.arena.submissions import programs_in, require_entry
from entrant.base.errors import InputError
from entrant.build.binaries import is_signed, mac_libraries, signed_again, systems_of
from entrant.build.checking import check
from entrant.build.checking.check import Request, check_bundle
from entrant.build.systems import SYSTEMS
from entrant.build.targets import CONTESTS
from entrant.build.tools import file_mode

APPLE, INTEL = 0x0100000C, 0x01000007
PROGRAM, LIBRARY = 2, 6
PAGE, CODE_BYTES = 4096, 6000
ELF_ARM, ELF_X86 = (b"\x7fELF\x02\x01" + bytes(12) + machine for machine in (b"\xb7\0", b"\x3e\0"))
MANIFEST = {"app/_bundle/bundle.json": '{"game": "hive", "target": "macos"}'}


def mach_o(processor=APPLE, kind=PROGRAM, needs="/usr/lib/libSystem.B.dylib", *, flags=2):
    """Two pages, and their signature. With ``flags`` of None there is no signature."""
    commands = struct.pack("<III12x64s", 0xC, 88, 24, needs.encode())
    commands += b"" if flags is None else struct.pack("<IIII", 0x1D, 16, CODE_BYTES, 124)
    count = 1 + (flags is not None)
    header = struct.pack("<II4xIII8x", 0xFEEDFACF, processor, kind, count, len(commands))
    code = (header + commands).ljust(CODE_BYTES, b"c")
    blobs = struct.pack(">5I", 0xFADE0CC0, 124, 1, 0, 20)
    directory = struct.pack(
        ">9I4B", 0xFADE0C02, 104, 0, flags or 0, 40, 0, 0, 2, 6000, 32, 2, 0, 12
    )
    hashes = b"".join(hashlib.sha256(page).digest() for page in (code[:PAGE], code[PAGE:]))
    return code if flags is None else code + blobs + directory + hashes


def universal(*images):
    table, at = struct.pack(">II", 0xCAFEBABE, len(images)), PAGE
    for image in images:
        table += image[4:8][::-1] + struct.pack(">4xII4x", at, len(image))
        at += len(image)
    return table.ljust(PAGE, b"\0") + b"".join(images)


def edited(image):
    return image[:5000] + b"/opt/python" + image[5011:]


@pytest.fixture(autouse=True)
def on_a_machine_that_runs_none(monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setattr(platform, "machine", lambda: "riscv64")


def findings(tmp_path, files, target=None):
    request = Request("hive", str(archive(tmp_path / "a.zip", files)), target and CONTESTS[target])
    return {found.check: found[1:] for found in check_bundle(request)}


def test_a_file_tells_its_systems():
    both = universal(mach_o(INTEL), mach_o())
    java = b"\xca\xfe\xba\xbe\0\0\0\x41" + struct.pack(">I", APPLE) * 400
    files = ELF_ARM, ELF_X86, mach_o(), both, both[:10], java, b"MZ.PE\0\0\x64\x86", b"MZ", b""
    assert [" ".join(systems_of(data)) for data in files] == [
        *("linux-arm64", "linux", "macos", "macos-intel macos"),
        *("", "", "windows", "", ""),
    ]
    assert mac_libraries(mach_o(needs="@rpath/libz.1.dylib")) == ["@rpath/libz.1.dylib"]


def test_only_programs_are_marked_as_executable():
    files = {"bin/python3.11": mach_o(), "a.so": mach_o(kind=LIBRARY), "libz.so.1": ELF_ARM}
    files |= {"my.solver": ELF_ARM, "libz.dylib": universal(mach_o(kind=LIBRARY))}
    assert [n for n, data in files.items() if file_mode(n, data) & 1] == [
        "bin/python3.11",
        "my.solver",
    ]


def test_an_edited_binary_is_signed_again_unless_a_key_signed_it():
    image = mach_o()
    assert is_signed(image) and signed_again(image) == image
    assert not is_signed(edited(image)) and is_signed(again := signed_again(edited(image)))
    assert again[:CODE_BYTES] == edited(image)[:CODE_BYTES]
    for other in edited(mach_o(flags=0)), mach_o(flags=None), b"MZ":
        assert signed_again(other) == other


@pytest.mark.parametrize(
    ("files", "target", "needed"),
    [
        ({"e": mach_o(), "other.so": ELF_X86}, "macos", "macOS on Arm, so only its files"),
        ({"e": mach_o(INTEL, flags=None)}, "macos-intel", "macOS on x86-64"),
        ({"e": universal(mach_o(INTEL), mach_o())}, "macos", "macOS on Arm"),
        ({"e": ELF_ARM}, "linux-arm64", "Linux on Arm, or Linux with qemu-user"),
    ],
    ids=["apple", "intel", "universal", "arm"],
)
def test_what_cannot_be_played_is_checked_by_its_files(tmp_path, files, target, needed):
    found = findings(tmp_path, files)
    assert found["archive"][1].endswith(f"for the target {target}")
    assert found["native-code"][0] and found["native-code"][1].startswith("1 binary for")
    assert found["game"][0] is None and f"not played: it needs {needed}" in found["game"][1]


def test_a_linux_executable_is_not_failed_on_another_system(tmp_path):
    assert findings(tmp_path, {"e": ELF_X86})["game"][0] is None


@pytest.mark.parametrize(
    ("files", "name", "cause"),
    [
        ({"e": edited(mach_o())}, "native-code", "e has no valid code signature"),
        ({"e": mach_o(flags=None)}, "native-code", "e has no valid code signature"),
        ({"e": mach_o()[:100]}, "native-code", "e is a damaged Mach-O file"),
        ({"e": mach_o(needs="@rpath/libz.1.dylib")}, "native-code", "needs @rpath/libz.1.dylib"),
        ({"e": mach_o(needs="/opt/homebrew/z"), "z": ""}, "native-code", "not in the bundle"),
        ({"e": mach_o(), "a.so": ELF_X86, **MANIFEST}, "native-code", "built for Linux on x86-64"),
        ({"e": mach_o(INTEL)}, "layout", "its target is macos-intel"),
        ({"a.dylib": mach_o(kind=LIBRARY)}, "layout", "no executable for macOS on Arm"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_in_a_mac_bundle_is_named(tmp_path, files, name, cause):
    passed, detail = findings(tmp_path, files, "macos")[name]
    assert passed is False and cause in detail


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (Finding("memory", True, "90 MiB in one process"), None),
        (Finding("game", False, "forfeit at move 1: the bot gave no 'ok' within 6 s of go"), None),
        (Finding("game", False, "the bot exited; stderr ends: no module time"), False),
        (Finding("game", True, "won in 9 moves"), True),
    ],
)
def test_the_emulators_time_and_memory_are_not_held_against_a_bundle(found, verdict):
    assert check._under_qemu(found).passed is verdict


@pytest.mark.parametrize(
    ("system", "machine", "name"),
    [
        ("win32", "AMD64", "windows"),
        ("linux", "aarch64", "linux-arm64"),
        ("darwin", "arm64", "macos"),
        ("darwin", "x86_64", "macos-intel"),
    ],
)
def test_each_machine_knows_its_system(monkeypatch, system, machine, name):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        patch.setattr(platform, "machine", lambda: machine)
        found = [each for each in SYSTEMS if SYSTEMS[each].is_this_machine]
    assert found == [name]


@pytest.mark.skipif(sys.platform != "linux", reason="imitates a Mac")
def test_a_mac_bundle_is_a_player_only_on_a_mac(tmp_path, monkeypatch):
    files = {"linux": ELF_X86, "mac": mach_o(), "libz.dylib": mach_o(kind=LIBRARY)}
    with pytest.raises(InputError, match="mac is a program for macOS"):
        require_entry("hive", str(archive(tmp_path / "a.zip", {"mac": files["mac"]})))
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert programs_in(tmp_path) == [tmp_path / "linux"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        assert programs_in(tmp_path) == [tmp_path / "mac"]
