"""Unpacks a stranger's zip or tar archive. Only plain files inside the folder are written."""

import lzma
import os
import posixpath
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Generator
from contextlib import closing, suppress
from itertools import islice
from typing import IO, NamedTuple

from entrant.base.errors import InputError, quote
from entrant.base.files import read_start
from entrant.base.limits import MAX_ARCHIVE_FILES, MAX_UNPACKED_BYTES

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError)
# A link to nowhere or to itself, a password, an unknown compression, a name with a zero.
_ODDITIES = (KeyError, RuntimeError, ValueError)


class _Member(NamedTuple):
    name: str
    content: IO[bytes] | None  # None for a folder or a device
    size: int
    mode: int


def is_zip(path: str) -> bool:
    return read_start(path, 2) == b"PK"


def unpack(path: str, folder: str) -> list[str]:
    """Unpack a zip or tar into a folder, and list the files' relative names, written with ``/``."""
    zipped, total, names = is_zip(path), 0, []
    try:
        with closing(_zip_members(path) if zipped else _tar_members(path)) as members:
            for count, member in enumerate(members):
                name, total = _inner_name(member.name), total + member.size
                if total > MAX_UNPACKED_BYTES or count >= MAX_ARCHIVE_FILES:
                    limits = f"{MAX_UNPACKED_BYTES >> 20} MB or {MAX_ARCHIVE_FILES} files"
                    raise InputError(f"it unpacks to more than {limits}")
                if member.content:
                    _write(member.content, os.path.join(folder, name), member.mode)
                    names.append(name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (*_DAMAGE, *_ODDITIES) as error:
        kind = ".zip" if zipped or path.lower().endswith(".zip") else ".tar.gz"
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"{path}: not a readable {kind} ({cause})") from None
    return names


def member_names(path: str) -> list[str]:
    """List an archive's first members. A damaged one has none here, and ``unpack`` says why."""
    with suppress(InputError, *_DAMAGE, *_ODDITIES):
        if is_zip(path):
            with zipfile.ZipFile(path) as zipped:
                return zipped.namelist()[:MAX_ARCHIVE_FILES]
        with tarfile.open(path) as archive:
            return [member.name for member in islice(archive, MAX_ARCHIVE_FILES)]
    return []


def _inner_name(stored: str) -> str:
    """Normalise a member's name, and refuse one outside the archive. It may have backslashes."""
    parts = stored.replace("\\", "/").split("/")
    if os.pardir in parts or (stored and not parts[0]) or parts[0][1:2] == ":":
        raise InputError(f"{quote(stored)} lies outside the archive")
    return "/".join(part for part in parts if part not in ("", os.curdir))


def _write(content: IO[bytes], target: str, mode: int) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with content, open(target, "wb") as file:
        shutil.copyfileobj(content, file)
    os.chmod(target, 0o755 if mode & stat.S_IXUSR else 0o644)


def _tar_members(path: str) -> Generator[_Member, None, None]:
    """Yield a tar's members.

    A link becomes a copy of the member that it names, or of the files in that folder.
    """
    with tarfile.open(path) as archive:
        for member in archive:
            yield _tar_member(archive, member, member.name)
            if member.issym():
                named = posixpath.join(posixpath.dirname(member.name), member.linkname)
                folder = posixpath.normpath(named) + "/"
                for inner in archive.getmembers():
                    if (name := posixpath.normpath(inner.name)).startswith(folder):
                        yield _tar_member(archive, inner, f"{member.name}/{name[len(folder) :]}")


def _tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo, name: str) -> _Member:
    content = archive.extractfile(member)
    size = content.seek(0, os.SEEK_END) if content and not member.isreg() else member.size
    if content:
        content.seek(0)
    return _Member(name, content, size, member.mode)


def _zip_members(path: str) -> Generator[_Member, None, None]:
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            content = None if info.filename.endswith(("/", "\\")) else archive.open(info)
            yield _Member(info.filename, content, info.file_size, info.external_attr >> 16)
