"""Bounded reads of users' files, and atomic writes."""

import codecs
import io
import os
import stat
from typing import TYPE_CHECKING, Any

from entrant.base.errors import InputError
from entrant.base.limits import MAX_FILE_BYTES

if TYPE_CHECKING:
    from json import JSONDecodeError

FilePath = str | os.PathLike[str]

_MAX_LINKS = 40  # in a chain, as on Linux
_STDOUT = 1
_GZIP_MAGIC = b"\x1f\x8b"
_XZ_MAGIC = b"\xfd7zXZ\0"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def read_start(path: FilePath, count: int) -> bytes:
    """At most this many bytes, as they are stored."""
    try:
        with open(path, "rb") as file:
            return file.read(count)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{path!r}: not a file name") from None


def read_bytes(path: FilePath) -> bytes:
    """The file's content, unpacked if it is in gzip, xz or zstd."""
    data = read_start(path, MAX_FILE_BYTES + 1)
    if data.startswith(_GZIP_MAGIC) and len(data) <= MAX_FILE_BYTES:
        data = _gunzip(path, data)
    if data.startswith(_XZ_MAGIC) and len(data) <= MAX_FILE_BYTES:
        data = _unxz(path, data)
    if data.startswith(_ZSTD_MAGIC) and len(data) <= MAX_FILE_BYTES:
        data = _unzstd(path, data)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return data


def _gunzip(path: FilePath, data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        return gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: damaged gzip file ({error})") from None


def _unxz(path: FilePath, data: bytes) -> bytes:
    import lzma

    try:
        return lzma.LZMAFile(io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (lzma.LZMAError, EOFError) as error:
        raise InputError(f"{path}: damaged xz file ({error})") from None


def _unzstd(path: FilePath, data: bytes) -> bytes:
    """As a stream, since a frame need not state its size."""
    import zstandard

    try:
        reader = zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True)
        content = reader.read(MAX_FILE_BYTES + 1)
        if len(content) <= MAX_FILE_BYTES:  # only this other reader tells a cut-off frame
            whole = zstandard.ZstdDecompressor().decompressobj()
            whole.decompress(data)
            if not whole.eof:
                raise InputError(f"{path}: damaged zstd file (it is cut short)")
    except zstandard.ZstdError as error:
        raise InputError(f"{path}: damaged zstd file ({error})") from None
    return content


def decode(data: bytes) -> str:
    """Text as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ending."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    text = text.replace("\ufeff", "").rstrip("\x1a")  # joined files have marks inside too
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: FilePath) -> str:
    """The file's text, with ``\\n`` line endings and no byte-order mark."""
    return decode(read_bytes(path))


def json_fault(error: "JSONDecodeError") -> str:
    text = error.doc.rstrip()
    ends_early = error.pos >= len(text) or (text.lstrip()[:1] == "{" and text[-1] != "}")
    return "it is cut short" if text and ends_early and error.msg != "Extra data" else error.msg


def parse_json(path: FilePath, text: str, **options: Any) -> Any:
    """``options`` are those of ``json.loads``."""
    import json

    try:
        return json.loads(text, **options)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}" + (f", column {error.colno}" if error.colno > 200 else "")
        raise InputError(f"{path}: {place}: not valid JSON: {json_fault(error)}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: nested too deeply, or holds too long a number") from None


def read_json_object(path: FilePath) -> dict[str, Any]:
    fields = parse_json(path, read_text(path))
    if not isinstance(fields, dict):
        raise InputError(f"{path}: expected a JSON object")
    return fields


def write_atomically(path: FilePath, content: str | bytes, *, durable: bool = True) -> None:
    """Write under a temporary name and rename, so that a reader never sees half a file.

    Unless ``durable``, a power cut soon after may still leave it empty. A link stays, and its
    target is written. A FIFO, a device or a name such as ``/dev/stdout`` is written to as it is.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    target = None
    try:
        target = _follow_links(os.fspath(path))
        if isinstance(target, str) and not is_stream(target):
            _replace(target, data, durable)
        else:
            with open(target, "wb", closefd=isinstance(target, str)) as stream:
                stream.write(data)
    except OSError as error:
        if target == _STDOUT and isinstance(error, BrokenPipeError):
            raise  # as print does
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


def _follow_links(path: str) -> str | int:
    """Return the name that a chain of links ends in, or the descriptor of ours that it names."""
    for _ in range(_MAX_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            os.stat(path)  # which fails unless it is open
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return path


def is_stream(path: FilePath) -> bool:
    """Whether it is a FIFO, a device or an open descriptor, so that writing replaces no file."""
    try:
        mode = os.stat(path).st_mode
        special = not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))
        return special or isinstance(_follow_links(os.fspath(path)), int)
    except FileNotFoundError:
        return False


def _replace(path: str, data: bytes, durable: bool) -> None:
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        with open(temporary, "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if os.path.isfile(path):
            os.chmod(temporary, os.stat(path).st_mode & 0o777)
        os.replace(temporary, path)
    finally:
        if os.path.exists(temporary):
            os.unlink(temporary)


def make_folder(path: FilePath) -> None:
    """Create a folder and its parents, if they are missing."""
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot create the folder: {error.strerror}") from None
