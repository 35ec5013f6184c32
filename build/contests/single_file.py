"""Contests that take one source file, such as CodinGame and CodeCup."""

import base64
import json
import os
import sys
import zlib
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from entrant.arena.process import PlayerProcess
from entrant.base.errors import InputError, quote
from entrant.base.variables import OWN_PARAMETERS_VARIABLE, PARAMETERS_VARIABLE, given_parameters
from entrant.bots.keywords import value_of
from entrant.build.making.script_parts import ScriptParts
from entrant.build.targets import LINUX, SOURCE, Target
from entrant.build.tools import PACKED, Log

CODINGAME_CHARS, CODECUP_BYTES = 100_000, 1_474_560
START_SECONDS = 30.0
_SETTINGS = "_params.json"
_READ_ITS_INPUT = 86  # the exit status of a trial that gets so far
_PARTS_LISTED = 4


class SingleFile(Target):
    """Joins a Python bot's modules as readable text, since contests forbid obscured code."""

    def join(
        self, bot: str, includes: Sequence[str], options: Mapping[str, str], output: str, log: Log
    ) -> bytes:
        """Return the source, once it is within the limit and has been seen to start."""
        parts = ScriptParts(_script(bot), includes, os.path.abspath(output))
        for path in (parts.root / name for name in parts.sources):
            if os.path.exists(output) and path.samefile(output):
                raise InputError(f"{output}: that is one of the bot's own files")
        _add_settings(parts, options, log)
        pieces = {name: _literal(source) for name, source in parts.sources.items()}
        pieces |= {name: _squeezed(data) for name, data in parts.data.items()}
        text = _joined(parts, pieces)
        if len(packed := text.encode()) > self.most_bytes:
            largest = sorted(pieces, key=lambda name: -len(pieces[name]))[:_PARTS_LISTED]
            raise InputError(
                f"the file has {len(packed):,} bytes, over the --max-size of {self.most_bytes:,}; "
                f"its largest parts are {', '.join(f'{n} ({len(pieces[n]):,})' for n in largest)}"
            )
        _try(packed, log)
        log(f"joined {', '.join(pieces)}")
        if packages := parts.packages():
            log(f"warning: the contest must have {', '.join(packages)}, which the bot imports")
        for doubt in parts.doubts():
            log(f"warning: {doubt}")
        if len(text) > CODINGAME_CHARS and self.most_bytes == CODECUP_BYTES:
            log(f"warning: CodinGame takes {CODINGAME_CHARS:,} characters; this has {len(text):,}")
        return packed


def _script(bot: str) -> Path:
    path = Path(os.path.abspath(bot))
    path = path / "main.py" if path.is_dir() else path
    if path.suffix.lower() != SOURCE or not path.is_file():
        raise InputError(f"--bot {quote(bot)} is neither a .py file nor a folder with a main.py")
    return path


def _add_settings(parts: ScriptParts, options: Mapping[str, str], log: Log) -> None:
    """Pack the file that ``ENTRANT_PARAMS`` names, with any ``--option`` on top."""
    if not (values := given_parameters() | {key: value_of(t) for key, t in options.items()}):
        return
    if not any(PARAMETERS_VARIABLE in source for source in parts.sources.values()):
        raise InputError(f"the bot does not read {PARAMETERS_VARIABLE}, so it takes no settings")
    log(f"packing the settings {json.dumps(values)}")
    parts.data[_SETTINGS] = json.dumps(values).encode()


def _joined(parts: ScriptParts, pieces: Mapping[str, str]) -> str:
    if len(pieces) == 1:  # the mark of another encoding, if it has one, is no longer true
        source = parts.sources[parts.main]
        return source if source.isascii() else f"# coding: utf-8\n{source}"
    lines = ["# Joined from several files by entrant bundle.", "_SOURCES, _DATA = {}, {}"]
    for name, piece in pieces.items():
        lines.append(f"\n{'_SOURCES' if name in parts.sources else '_DATA'}[{name!a}] = {piece}")
    loader = (PACKED / "single_file_loader.py").read_text("utf-8")
    settings = _SETTINGS if _SETTINGS in parts.data else None
    return "\n".join(
        [*lines, "\n", loader, f"\n_start({parts.main!a}, _SOURCES, _DATA, {settings!a})\n"]
    )


def _literal(source: str) -> str:
    """Write a module as a string in which it looks as it does in its file."""
    for quotes in "'''", '"""':
        if quotes not in source and source.endswith("\n"):
            return f"r{quotes}{source}{quotes}"
    return "'''{}'''".format(source.replace("\\", "\\\\").replace("'", "\\'"))


def _squeezed(data: bytes) -> str:
    return repr(base64.b85encode(zlib.compress(data, 9)).decode())


def _try(packed: bytes, log: Log) -> None:
    """Run the file, alone in a folder, until it asks for its first input."""
    with TemporaryDirectory(prefix="entrant-bundle-") as folder:
        (script := Path(folder, "_joined.py")).write_bytes(packed)
        command = [sys.executable, "-EP", PACKED / "first_read.py", _READ_ITS_INPUT, script]
        variables = dict.fromkeys((PARAMETERS_VARIABLE, OWN_PARAMETERS_VARIABLE), "")
        process = PlayerProcess(list(map(str, command)), folder=folder, variables=variables)
        with closing(process):
            ended = process.exits_within(START_SECONDS)
    if not ended or process.exit_status == 0:
        how = "ends" if ended else f"runs for {START_SECONDS:g} s"
        log(f"warning: the bot {how} without reading its input")
    elif process.exit_status != _READ_ITS_INPUT:
        stderr = process.take_stderr().strip()
        cause = stderr.rpartition("\n")[2] or f"it {process.how_it_ended()}"
        missing = cause.startswith(("ModuleNotFoundError", "FileNotFoundError"))
        advice = "; if that is the bot's own, name it with --include" * missing
        error = InputError(f"the joined file does not run: {cause}{advice}")
        error.add_note(
            "\n".join(
                line
                for line in stderr.split("\n")
                if line.startswith('  File "<') and "<frozen" not in line
            )
        )
        raise error


TARGET = SingleFile("single-file", "custom", LINUX, SOURCE, most_bytes=CODECUP_BYTES)
