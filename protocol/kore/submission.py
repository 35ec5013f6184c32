"""Loads someone's ``main.py`` or archive as Kaggle does, quirks included."""

import os
import sys
import tarfile
from collections.abc import Callable
from typing import Any

from entrant.base.errors import InputError, quote
from entrant.base.files import read_text

ENTRY = "main.py"
MAX_UNPACKED_BYTES = 4 << 30
MAX_MEMBERS = 100_000


class Struct(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __init__(self, fields: dict[str, Any]) -> None:
        super().__init__(fields)
        self.__dict__ = self


def unpack(path: str, folder: str) -> str:
    """Returns the path of its ``main.py``. Only plain files inside the folder are written."""
    total, entries = 0, []
    try:
        with tarfile.open(path) as archive:
            for count, member in enumerate(archive):
                name, total = os.path.normpath(member.name), total + member.size
                if (
                    os.path.isabs(name)
                    or os.path.splitdrive(name)[0]
                    or os.pardir in name.split(os.sep)
                ):
                    raise InputError(f"{path}: {quote(member.name)} lies outside the archive")
                if total > MAX_UNPACKED_BYTES or count >= MAX_MEMBERS:
                    limits = f"{MAX_UNPACKED_BYTES >> 20} MB or {MAX_MEMBERS} files"
                    raise InputError(f"{path}: it unpacks to more than {limits}")
                if not member.isdir():
                    _extract(archive, member, os.path.join(folder, name))
                    entries += [member.name] if os.path.basename(name) == ENTRY else []
    except (tarfile.TarError, EOFError, OSError, KeyError, RecursionError) as error:
        raise InputError(f"{path}: not a readable .tar.gz ({error})".replace("\n", " ")) from None
    if not os.path.isfile(os.path.join(folder, ENTRY)):
        found = f", not at {quote(entries[0])}" if entries else ""
        raise InputError(f"{path}: {ENTRY} must be at the archive's root{found}")
    return os.path.join(folder, ENTRY)


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo, target: str) -> None:
    """A link becomes a copy of the member that it names."""
    source = archive.extractfile(member)
    if source:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(target, "wb") as file:
            while data := source.read(1 << 20):
                file.write(data)
        os.chmod(target, 0o755 if member.mode & 0o100 else 0o644)


class Submission:
    """Its text runs on the first turn, in an empty namespace; the last callable is the agent."""

    def __init__(self, path: str) -> None:
        self._path = os.path.abspath(path)
        self._text = read_text(path)
        self._namespace: dict[str, Any] = {}
        self._agent: Callable[..., object] | None = None

    def act(self, observation: Struct, configuration: Struct) -> object:
        agent = self._agent = self._agent or self._load()
        configuration["__raw_path__"] = self._path
        code = getattr(agent, "__code__", None)
        return agent(*[observation, configuration][: code.co_argcount if code else 2])

    def _load(self) -> Callable[..., object]:
        sys.path.append(os.path.dirname(self._path))
        exec(compile(self._text, self._path, "exec"), self._namespace)
        sys.path.pop()
        callables = [value for value in self._namespace.values() if callable(value)]
        if not callables:
            raise LookupError("the file defines no function")
        return callables[-1]  # type: ignore[no-any-return]

    def wrong_entry(self) -> str | None:
        """A warning, if the file has an ``agent`` that Kaggle would not call."""
        if self._agent is None or self._namespace.get("agent", self._agent) is self._agent:
            return None
        name = [name for name, value in self._namespace.items() if value is self._agent][-1]
        return f"Kaggle calls {name}, the last callable in the file, and not agent; move agent last"

    def explain(self, error: BaseException) -> str | None:
        """The usual mistake that this error points to."""
        text, missing = str(error), str(getattr(error, "name", "")).partition(".")[0]
        sibling = os.path.join(os.path.dirname(self._path), missing)
        if isinstance(error, NameError) and missing == "__file__":
            return 'Kaggle sets no __file__; the path comes as configuration["__raw_path__"]'
        if "relative import" in text or "'__name__' not in globals" in text:
            return "Kaggle runs main.py outside any package, so its imports must be absolute"
        if isinstance(error, ImportError) and "GLIBC" in text:
            return "a native module needs a newer C or C++ runtime; build it against an older one"
        if isinstance(error, ModuleNotFoundError) and (
            os.path.isdir(sibling) or os.path.isfile(f"{sibling}.py")
        ):
            return (
                f"its folder is on the path only while main.py loads; import {missing} at the top"
            )
        return self.wrong_entry()
