"""Writes archives that hold no time, owner or order of the machine that made them."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping

from entrant.build.targets import ZIP
from entrant.build.tools import file_mode

_UNIX = 3
_DATE = (2000, 1, 1, 0, 0, 0)
_SECONDS = 946_684_800  # the same moment
_LEVEL = 6  # higher ones take thrice as long to save a hundredth


def pack(files: Mapping[str, bytes], suffix: str) -> bytes:
    return pack_zip(files) if suffix == ZIP else _pack_tar(files)


def pack_zip(files: Mapping[str, bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in sorted(files.items()):
            info = zipfile.ZipInfo(name, _DATE)
            info.create_system = _UNIX
            info.external_attr = (stat.S_IFREG | file_mode(name, data)) << 16
            archive.writestr(info, data, method, _LEVEL)
    return out.getvalue()


def _pack_tar(files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=out, mode="wb", compresslevel=_LEVEL, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as archive,
    ):
        for name, data in sorted(files.items()):
            info = tarfile.TarInfo(name)
            info.size, info.mode, info.mtime = len(data), file_mode(name, data), _SECONDS
            archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


def largest(parts: Mapping[str, Mapping[str, bytes]], count: int) -> list[tuple[str, int]]:
    """Return the ``count`` parts that are largest when compressed, with those sizes in bytes."""
    sizes: Counter[str] = Counter()
    for part, files in parts.items():
        sizes[part] = sum(len(zlib.compress(data, _LEVEL)) for data in files.values())
    return sizes.most_common(count)
