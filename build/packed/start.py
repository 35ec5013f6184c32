"""Starts the bot that ``bundle.json``, beside this file, describes.

If that fails, the reason goes to stderr and to ``startup.log``.
"""

from __future__ import annotations  # so that too old a Python reaches the check of its version

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module, util
from typing import Any, TextIO

OURS = os.path.dirname(os.path.abspath(__file__))
ROOT = os.path.dirname(OURS)  # where the bot's own files lie
RUNTIME = os.path.join(os.path.dirname(ROOT), "runtime")
STANDALONE = os.path.abspath(sys.prefix) == RUNTIME
LOG = "startup.log"
INTERRUPTED = 130
KEPT_CHARS = 10_000
ENGINE_FLAGS = ("seed", "level", "strength", "threads", "hash")
PATH_FLAGS = ("--log", "--model")


class Recorder:
    """Passes text on to a stream, and keeps the end of it."""

    def __init__(self, stream: TextIO | None) -> None:
        self.text = ""
        self._stream = stream or io.StringIO()

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-KEPT_CHARS:]
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class RenamedScript:
    """Finds the user's first file for siblings that import it by the name that ours has taken."""

    def __init__(self, manifest: dict[str, Any]) -> None:
        self._name = os.path.splitext(manifest["entry"] or manifest["script"])[0]
        self._path = os.path.join(ROOT, manifest["script"])

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        return util.spec_from_file_location(name, self._path) if name == self._name else None


def write_log(text: str) -> None:
    """Append to the log in the bundle's folder; if that is read-only, among temporary files."""
    spare = os.environ.get("TEMP") or os.environ.get("TMPDIR") or "/tmp"
    folder = os.path.dirname(ROOT) if STANDALONE else ROOT
    for path in os.path.join(folder, LOG), os.path.join(spare, f"entrant-{LOG}"):
        with suppress(OSError), open(path, "a", encoding="utf-8", errors="replace") as log:
            log.write(f"On Python {sys.version.split()[0]}, {sys.platform}:\n{text.rstrip()}\n")
            return


@contextmanager
def logged() -> Iterator[None]:
    try:
        yield
    except Exception:
        import traceback

        write_log(traceback.format_exc())
        raise


def prepare() -> dict[str, Any]:
    """Put the bundle's folders on the import path, and return its manifest."""
    with open(os.path.join(OURS, "bundle.json"), encoding="utf-8") as file:
        manifest: dict[str, Any] = json.load(file)
    python = "{}.{}".format(*sys.version_info)
    if sys.version_info < (3, 11):  # noqa: UP036
        raise RuntimeError(f"this bundle needs Python 3.11 or later, not {python}")
    folders = [os.path.join(OURS, "packages", name) for name in (python, "any")]
    if manifest["pythons"] and python not in manifest["pythons"]:
        packed = ", ".join(manifest["pythons"])
        print(f"its packages are for Python {packed}, not {python}", file=sys.stderr)
    # The bot's own files come last, as at home, where they hide no installed package.
    sys.path[:] = [OURS, *folders, *(path for path in sys.path if path != OURS), ROOT]
    if sys.platform == "win32" and STANDALONE:
        os.add_dll_directory(RUNTIME)
    if "parameters" in manifest and "ENTRANT_OWN_PARAMS" not in os.environ:
        os.environ["ENTRANT_PARAMS"] = os.path.join(OURS, "params.json")
    return manifest


def own_path(name: str | None) -> str | None:
    return name and os.path.join(OURS, "models", name)


def bot_spec(manifest: dict[str, Any]) -> str:
    spec: str = manifest["bot"]
    return os.path.join(ROOT, spec) if ".py:" in spec else spec


def with_absolute_paths(words: list[str]) -> list[str]:
    parts = []
    for word in words:
        parts += word.split("=", 1) if word.partition("=")[0] in PATH_FLAGS else [word]
    pairs = zip(["", *parts], parts, strict=False)
    return [os.path.abspath(word) if flag in PATH_FLAGS else word for flag, word in pairs]


def flags_of_copy(manifest: dict[str, Any]) -> list[str]:
    """Read the level from the executable's name, if a player has added one to it."""
    from entrant.bots.strength import flags_in_name

    name = sys._xoptions.get("launcher") or os.path.basename(sys.executable)
    return flags_in_name(name, manifest.get("executable", ""))


def run_engine(manifest: dict[str, Any]) -> None:
    flags = [f"--{name}={manifest[name]}" for name in ENGINE_FLAGS if name in manifest]
    flags += [f"--model-option={key}={value}" for key, value in manifest["model_options"].items()]
    flags += [f"--bot={bot_spec(manifest)}"] if manifest["bot"] != "default" else []
    flags += [f"--model={own_path(manifest['model'])}"] if manifest["model"] else []
    flags += flags_of_copy(manifest) if STANDALONE else []
    given = [word for word in sys.argv[1:] if word != "--force-utf8"]  # some GUIs add it
    if ":" in manifest["bot"]:
        given = with_absolute_paths(given)
        os.chdir(ROOT)
    run = import_module(manifest["program"]).main
    sys.exit(run(["engine", manifest["game"], *flags, *given]))


def run_script(manifest: dict[str, Any]) -> None:
    """Run a user's whole program, or the host that speaks for it."""
    import runpy

    os.chdir(ROOT)
    if manifest["host"]:
        sys.argv[1:] = [os.path.join(ROOT, manifest["entry"])]
        runpy.run_module(manifest["host"], run_name="__main__")
    else:
        sys.path.insert(0, ROOT)
        sys.meta_path.insert(0, RenamedScript(manifest))
        runpy.run_path(os.path.join(ROOT, manifest["script"]), run_name="__main__")


def main() -> None:
    recorder = sys.stderr = Recorder(sys.stderr)
    try:
        with logged():
            manifest = prepare()
            (run_script if manifest["script"] else run_engine)(manifest)
    except SystemExit as end:
        if end.code and end.code != INTERRUPTED:
            write_log(recorder.text + (end.code if isinstance(end.code, str) else ""))
        raise


if __name__ == "__main__":
    main()
