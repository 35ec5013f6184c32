"""The folder in which a match saves its games."""

import json
import os
from pathlib import Path

from entrant.arena.referee import Outcome
from entrant.base.errors import InputError
from entrant.base.files import make_folder, write_atomically


class RunFolder:
    def __init__(self, path: Path) -> None:
        make_folder(path)
        if any(path.glob("game-*")) or (path / "results.json").exists():
            raise InputError(f"{path}: holds an earlier match; choose another folder")
        if not os.access(path, os.W_OK):
            raise InputError(f"{path}: cannot write to the folder")
        self._path = path

    def save_game(self, number: int, outcome: Outcome) -> None:
        for suffix, record in outcome.records.items():
            write_atomically(self._path / f"game-{number:04}{suffix}", record)
        for seat, text in outcome.stderr.items():
            write_atomically(self._path / f"game-{number:04}-seat-{seat + 1}.log", text + "\n")

    def save_results(self, results: object) -> None:
        write_atomically(self._path / "results.json", json.dumps(results, indent=1) + "\n")
