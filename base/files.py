"""Bounded reads of users' files, and atomic writes."""

import errno
import io
import os
import stat
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, TYPE_CHECKING, Any

from entrant.base.errors import InputError
from entrant.base.limits import MAX_FILE_BYTES, MAX_RECORD_BYTES

if TYPE_CHECKING:
    from json import JSONDecodeError

FilePath = str | os.PathLike[str]
Room = Callable[[bytes], int]  # from a file's start, a higher limit on its size, or 0

_MAX_LINKS = 40  # in a chain, as on Linux
_STDOUT = 1
START_BYTES = 1 << 20
_CHUNK_BYTES = 8 << 20  # one holds any shipped model
_MAX_LAYERS = 3  # of packing, as when a zstd replay is gzipped

_held: dict[FilePath, bytes] = {}  # what came through the pipes that are being read again


@contextmanager
def _opened(path: FilePath) -> Iterator[IO[bytes]]:
    try:
        with io.BytesIO(_held[path]) if path in _held else io.FileIO(path) as file:
            file.name = ""  # xopen would trust a suffix above the content
            yield io.BufferedReader(file)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{path!r}: not a file name") from None


def _within_limit(path: FilePath, stream: IO[bytes], room: Room | None = None) -> bytes:
    first = stream.read(_CHUNK_BYTES)
    limit = max(MAX_FILE_BYTES, min(room(first[:START_BYTES]), MAX_RECORD_BYTES) if room else 0)
    content = io.BytesIO(first)  # which copies nothing unless more is written
    while content.seek(0, io.SEEK_END) <= limit:
        if not (chunk := stream.read(_CHUNK_BYTES)):
            return content.getvalue()
        content.write(chunk)
    raise InputError(f"{path}: larger than the limit of {limit >> 20} MB")


@contextmanager
def _unpacked(path: FilePath, stream: IO[bytes]) -> Iterator[IO[bytes]]:
    from xopen import xopen

    packing = "packed"
    try:
        for _ in range(_MAX_LAYERS):
            if (inner := xopen(stream, "rb", threads=0)) is not stream:
                stream, packing = inner, _name_of(inner)
        yield stream
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each codec has errors of its own
        cause = "it is cut short" if isinstance(error, EOFError) else error
        raise InputError(f"{path}: damaged {packing} file ({cause})") from None


def _name_of(codec: IO[bytes]) -> str:
    name = type(getattr(codec, "raw", codec)).__name__.lower().replace("lzma", "xz")
    return "gzip" if "gzip" in name else name.removesuffix("file")


@contextmanager
def rereadable(path: FilePath) -> Iterator[None]:
    """Let a pipe be read more than once meanwhile, as a file can be."""
    if not os.path.isfile(path):
        _held[path] = read_stored(path)
    try:
        yield
    finally:
        _held.pop(path, None)


def read_start(path: FilePath, count: int) -> bytes:
    """Read at most ``count`` bytes from the start of a file, without unpacking it."""
    with _opened(path) as file:
        return file.read(count)


def read_stored(path: FilePath) -> bytes:
    """Read a whole file as it is stored."""
    with _opened(path) as file:
        return _within_limit(path, file)


def read_unpacked_start(path: FilePath) -> bytes:
    """Read as much of a file's content as a ``Room`` is shown."""
    with _opened(path) as file, _unpacked(path, file) as stream:
        return stream.read(START_BYTES)


def read_bytes(path: FilePath, room: Room | None = None) -> bytes:
    """Read a file's content, unpacked if it is in gzip, bzip2, xz or zstd."""
    with _opened(path) as file, _unpacked(path, file) as stream:
        return _within_limit(path, stream, room)


def decode(data: bytes) -> str:
    """Decode text as editors save it: UTF-8, UTF-16 or Windows-1252, with any line ending."""
    from bs4.dammit import UnicodeDammit

    # The detector gets an even number of bytes, so that it still recognises empty or cut UTF-16.
    shown = data.ljust(max(6, len(data) + len(data) % 2))
    encoding = UnicodeDammit(shown, user_encodings=("utf-8", "latin-1")).original_encoding
    # As in a browser, Latin-1 stands for Windows-1252, which the detector would rule out for any of
    # its five undefined bytes.
    codec = str(encoding).replace("latin-1", "cp1252")
    return _tidy(data.removeprefix(BOM_UTF8).decode(codec, "replace"))


def _tidy(text: str) -> str:
    text = text.replace("\ufeff", "").rstrip("\x1a")  # joined files have marks inside too
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: FilePath, room: Room | None = None) -> str:
    """Read a file's text, with ``\\n`` line endings and no byte-order mark."""
    return decode(read_bytes(path, room))


def own_form(path: FilePath, text: str) -> bytes:
    """Return a text as entrant stores it: in UTF-8, and gzipped if the name ends in ``.gz``."""
    import gzip

    return gzip.compress(text.encode(), mtime=0) if _is_gz(path) else text.encode()


def read_own(path: FilePath, decode: Callable[[bytes], str] = decode) -> str:
    """Read a kind of file that entrant writes and engines load, such as a model.

    In ``own_form`` it needs no library, so engines start fast and bundles hold none. Once an editor
    or an archiver has changed that form, it is read as any user's file is.
    """
    stored = read_stored(path)
    if (text := _own_text(path, stored)) is not None:
        return text
    try:
        with _unpacked(path, io.BytesIO(stored)) as stream:
            data = _within_limit(path, stream)
        return decode(data)
    except ImportError as error:
        raise InputError(f"{path}: save it as UTF-8, since {error.name} is not here") from None


def _own_text(path: FilePath, stored: bytes) -> str | None:
    faults: tuple[type[Exception], ...] = (UnicodeDecodeError, OSError, EOFError)
    stream: Any = io.BytesIO(stored)
    if _is_gz(path):
        import gzip
        import zlib

        stream, faults = gzip.GzipFile(fileobj=stream), (*faults, zlib.error)
    with suppress(*faults):
        return _tidy(_within_limit(path, stream).decode())
    return None


def _is_gz(path: FilePath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def json_fault(error: "JSONDecodeError") -> str:
    text = error.doc.rstrip()
    ends_early = error.pos >= len(text) or (text.lstrip()[:1] == "{" and text[-1] != "}")
    return "it is cut short" if text and ends_early and error.msg != "Extra data" else error.msg


def parse_json(path: FilePath, text: str, **options: Any) -> Any:
    """Parse a file's JSON, with an InputError for a fault. ``options`` go to ``json.loads``."""
    import json

    try:
        return json.loads(text, **options)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}" + (f", column {error.colno}" if error.colno > 200 else "")
        raise InputError(f"{path}: {place}: not valid JSON: {json_fault(error)}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path}: nested too deeply, or holds too long a number") from None


def read_json_object(path: FilePath) -> dict[str, Any]:
    fields = parse_json(path, read_own(path))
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
        if target == _STDOUT and is_broken_pipe(error):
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
    """Tell whether a path is a FIFO, a device or an open descriptor, and so no regular file."""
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


def is_broken_pipe(error: OSError) -> bool:
    """Tell whether a write failed because its reader has gone. Windows calls that EINVAL."""
    invalid = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and invalid)
