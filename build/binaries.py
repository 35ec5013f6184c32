"""Reads which system a program or library is built for, and the code signatures of macOS."""

import hashlib
import re
import struct
from collections.abc import Iterator
from itertools import islice

from entrant.build.systems import LINUX, LINUX_ARM64, MACOS, MACOS_INTEL, WINDOWS

HEADER_BYTES = 4096  # enough for systems_of
ELF, MACH_O, UNIVERSAL = b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"
_ELF_MACHINES = {b"\x3e\0": LINUX, b"\xb7\0": LINUX_ARM64}
_MAC_PROCESSORS = {0x0100000C: MACOS, 0x01000007: MACOS_INTEL}
_PE_X86_64 = b"PE\0\0\x64\x86"
_MOST_SLICES = 8  # a Java class starts like a universal binary with 45 slices or more
_MACH_O_EXECUTABLE = b"\2\0\0\0"
_LOAD_LIBRARY, _CODE_SIGNATURE = 0xC, 0x1D
_CODE_DIRECTORY, _AD_HOC = b"\xfa\xde\x0c\x02", 2
_PAGE_SHIFTS, _MOST_BLOBS = range(12, 17), 16
_HASHES = {1: "sha1", 2: "sha256", 3: "sha256", 4: "sha384"}


def systems_of(start: bytes) -> list[str]:
    """List the systems that a file with this start is built for. A Mac's may suit both kinds."""
    if start.startswith(ELF + b"\2\1") and start[18:20] in _ELF_MACHINES:
        return [_ELF_MACHINES[start[18:20]]]
    if start.startswith(b"MZ"):
        return [WINDOWS] if _PE_X86_64 in start[:HEADER_BYTES] else []
    return list(mac_slices(start))


def is_program(name: str, start: bytes) -> bool:
    """Tell an executable for Linux or macOS from a library, and from any other file."""
    if start.startswith(MACH_O):
        return start[12:16] == _MACH_O_EXECUTABLE
    library = re.search(r"\.(so|dylib)(\.|$)", name.rpartition("/")[2])
    return not library and (start.startswith(ELF) or bool(mac_slices(start)))


def mac_slices(data: bytes) -> dict[str, bytes]:
    """Split a Mach-O file by the kind of Mac. Any other file has no slices."""
    slices = []
    if data.startswith(MACH_O):
        slices = [(int.from_bytes(data[4:8], "little"), 0, len(data))]
    elif data.startswith(UNIVERSAL) and (count := int.from_bytes(data[4:8])) <= _MOST_SLICES:
        slices = list(struct.iter_unpack(">I4xII4x", data[8 : 8 + 20 * count].ljust(20 * count)))
    return {
        _MAC_PROCESSORS[processor]: data[at : at + size]
        for processor, at, size in slices
        if processor in _MAC_PROCESSORS
    }


def mac_libraries(image: bytes) -> list[str]:
    """List the paths of the libraries that one slice cannot load without."""
    starts = (at + struct.unpack_from("<I", image, at + 8)[0] for at in _commands(image))
    return [image[at : image.index(0, at)].decode(errors="replace") for at in starts]


def is_signed(image: bytes) -> bool:
    """Tell whether one slice has a code signature, and all its pages have the hashes in that."""
    hashes = list(_page_hashes(image))
    return bool(hashes) and all(image.startswith(digest, at) for at, digest, _ in hashes)


def signed_again(data: bytes) -> bytes:
    """Bring the ad hoc signature of an edited Mach-O file up to date. Other files are unchanged.

    conda writes its prefix into binaries, and only on a Mac can it sign them afterwards. Apple's
    processors kill a program with a stale signature. An ad hoc one has no key, but only hashes.
    """
    signed = bytearray(data)
    for at, digest, ad_hoc in _page_hashes(data) if data.startswith(MACH_O) else ():
        if ad_hoc:
            signed[at : at + len(digest)] = digest
    return bytes(signed)


def _commands(image: bytes, wanted: int = _LOAD_LIBRARY) -> Iterator[int]:
    """Yield the offset of each load command of one kind."""
    at, end = 32, 32 + struct.unpack_from("<I", image, 20)[0]
    while at < end:
        kind, size = struct.unpack_from("<II", image, at)
        if kind == wanted:
            yield at
        at += max(size, 8)


def _page_hashes(image: bytes) -> Iterator[tuple[int, bytes, bool]]:
    """Yield where each page's hash is kept, what it should be, and whether it is ad hoc."""
    for command in islice(_commands(image, _CODE_SIGNATURE), 1):
        (start,) = struct.unpack_from("<I", image, command + 8)
        for number in range(min(struct.unpack_from(">I", image, start + 8)[0], _MOST_BLOBS)):
            at = start + struct.unpack_from(">I", image, start + 16 + 8 * number)[0]
            if not image.startswith(_CODE_DIRECTORY, at):
                continue
            flags, table, end, size, kind, shift = struct.unpack_from(">12xII12xIBBxB", image, at)
            if shift not in _PAGE_SHIFTS:
                raise ValueError("the signature's page size is unknown")
            end, step = min(end, len(image)), 1 << shift
            for page, first in enumerate(range(0, end, step)):
                digest = hashlib.new(_HASHES[kind], image[first : min(first + step, end)]).digest()
                yield at + table + page * size, digest[:size], bool(flags & _AD_HOC)
