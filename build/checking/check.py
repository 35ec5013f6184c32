"""Unpacks a bundle, plays it as its contest would, and holds what it used against the limits."""

import re
from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from entrant.arena.checks import Finding, checks_of, run_checks_on
from entrant.arena.sandbox import Sandbox, require_bubblewrap
from entrant.base.errors import InputError
from entrant.base.files import read_start
from entrant.build.checking import layout, qemu
from entrant.build.checking import target_environment as environment
from entrant.build.checking.launch import SANDBOX, MeteredProcess
from entrant.build.checking.mistakes import finding_of
from entrant.build.checking.native_code import check_binaries
from entrant.build.checking.playing import Played, is_binary, play_trial
from entrant.build.checking.target_environment import UnavailableError
from entrant.build.games import BUNDLE, TrialGame
from entrant.build.systems import LINUX, LINUX_ARM64, SYSTEMS, WINDOWS
from entrant.build.targets import MIB, Launch, Target, limit_text
from entrant.build.tools import cache_folder
from entrant.protocol.archives import unpack

AWKWARD_FOLDER = "my bots é"  # as on many a desktop
_WINE_FOLDER = "wine"
_MEASURES = ("start-up", "slowest-move", "memory")
_FIXED = ("size", "native-code", *_MEASURES)
_TOO_SLOW = re.compile(r"within [\d.]+ s|\btime\b|overran|still runs")


class Request(NamedTuple):
    """Holds what ``entrant check`` was asked about a bundle."""

    game: str
    path: str
    target: Target | None = None
    move_seconds: float | None = None
    python: str | None = None
    lent: Sequence[str] = ()
    skipped: Collection[str] = ()
    protocol: bool = False  # whether to run all the conformance checks
    entry: str | None = None  # the executable, if it is not to be guessed
    sandbox: bool = False


def check_names(game: str) -> list[str]:
    """List the checks that can be skipped."""
    trials = BUNDLE.of(game).check_games(None)
    return [*_FIXED, *(trial.name for trial in trials), *checks_of(game)]


def check_bundle(request: Request) -> Iterator[Finding]:
    """Unpack and play a bundle, and yield each finding as it is made."""
    read_start(request.path, 1)  # a missing file is the user's slip, not the bundle's fault
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        folder = Path(scratch).resolve()
        if request.sandbox:  # the unpacked copy is the bot's to write in, as in its contest
            require_bubblewrap()
            own = [str(folder / name) for name in ("bot", AWKWARD_FOLDER, _WINE_FOLDER)]
            shown = [str(folder), str(cache_folder(qemu.CACHE))]
            stack.callback(SANDBOX.reset, SANDBOX.set(Sandbox(shown, writable=own)))
        for finding in _Checker(request, folder, stack).findings():
            if finding.check not in request.skipped:
                yield finding


class _Checker:
    def __init__(self, request: Request, scratch: Path, stack: ExitStack) -> None:
        self._request, self._scratch, self._stack = request, scratch, stack
        self._root = scratch / "bot"
        self._bundling = BUNDLE.of(request.game)

    def findings(self) -> Iterator[Finding]:
        request, path = self._request, self._request.path
        try:
            names = unpack(path, str(self._root))
        except InputError as error:
            yield Finding("archive", False, str(error).removeprefix(f"{path}: "))
            return
        target = request.target or layout.guess_target(request.game, self._root, names)
        yield Finding("archive", True, f"{len(names)} files, for the target {target.name}")
        yield finding_of("size", lambda: layout.check_size(path, target, self._root, names))
        named, prefix = request.entry, self._bundling.prefix
        found = finding_of(
            "layout", lambda: layout.find_entry(path, target, self._root, names, named, prefix)
        )
        yield found._replace(detail=f"starts from {found.detail}") if found.passed else found
        if not found.passed:
            return
        if target.script:
            yield finding_of("native-code", lambda: layout.check_native_code(self._root, names))
        elif target.system not in (WINDOWS, LINUX):
            system = target.system
            yield finding_of("native-code", lambda: check_binaries(system, self._root, names))
        try:
            launch = yield from self._prepare(target, found.detail)
        except UnavailableError as error:
            yield Finding("game", None, f"not played: {error}")
            return
        if launch:
            played = self._play(target, launch, found.detail, [] if named else names)
            yield from map(_under_qemu, played) if _needs_qemu(target) else played

    def _prepare(self, target: Target, entry: str) -> Generator[Finding, None, Launch | None]:
        system = SYSTEMS[target.system]
        if target.script:
            foreign = target.system != WINDOWS and not system.is_this_machine
            if foreign and any(self._root.rglob("*.so*")):
                raise UnavailableError(f"it needs {system.title}")
            return (yield from self._prepare_script(target, entry))
        before, variables = list[str](), environment.NO_PYTHON_PATHS
        if target.system == WINDOWS:
            windows = environment.windows(
                needs_32_bits=layout.is_32_bit(self._root / entry),
                own_prefix=self._scratch / _WINE_FOLDER if self._request.sandbox else None,
            )
            before, variables = self._stack.enter_context(windows)
            environment.lend_c_library((self._root / entry).parent)
        elif _needs_qemu(target) and read_start(self._root / entry, 2) != b"#!":
            before = qemu.emulator()
        elif not system.is_this_machine:
            raise UnavailableError(f"it needs {system.title}, so only its files were checked")
        self._root = self._root.rename(self._scratch / AWKWARD_FOLDER)
        # A manager need not start an engine in the engine's own folder.
        command = [*before, str(self._root / entry), *self._bundling.flags]
        return Launch(command, self._scratch, variables)

    def _prepare_script(
        self, target: Target, entry: str
    ) -> Generator[Finding, None, Launch | None]:
        request, root = self._request, self._root
        if not entry.endswith(".py"):
            raise UnavailableError(f"only Python is run here; build {entry} and check the command")
        if request.python:
            python = environment.given_python(request.python)
        else:
            lent = [*filter(environment.is_installed, target.provided), *request.lent]
            with_pip = target.needs_pip(root)
            python = environment.clean_python(self._scratch / "python", lent, with_pip=with_pip)
        for finding in target.set_up(python, root):
            yield finding
            if finding.passed is False:
                return None
        launch = target.launch(python, root, entry, environment.python_variables(python))
        return launch._replace(command=[*launch.command, *self._bundling.flags])

    def _play(
        self, target: Target, launch: Launch, entry: str, names: Sequence[str]
    ) -> Iterator[Finding]:
        request, results = self._request, list[tuple[TrialGame, Played]]()
        for trial in self._bundling.check_games(request.move_seconds):
            if trial.name not in request.skipped:
                usual = str(self._root / entry)
                meant = str(self._root / self._bundling.entry_for(trial, entry, names))
                command = [meant if word == usual else word for word in launch.command]
                played = play_trial(request.game, trial, launch._replace(command=command))
                if environment.WINE_GAP in (played.fault or ""):
                    yield Finding(trial.name, None, f"wine cannot run it: {played.fault}")
                    return
                yield Finding(trial.name, not played.fault, played.fault or played.summary)
                if played.process is None or played.process.start_seconds is None:
                    return  # the bundle does not start, so every other check would report the same
                results.append((trial, played))
        for found in _measures(target, results, self._bundling.start_seconds):
            blurred = request.sandbox and target.system == WINDOWS and found.check != "slowest-move"
            detail = f"{found.detail}, with wine's own share, which a sandbox cannot leave out"
            yield Finding(found.check, found.passed or None, detail) if blurred else found
        checks = {
            name: check
            for name, check in checks_of(request.game).items()
            if (request.protocol or name in self._bundling.probes) and name not in request.skipped
        }
        binary, seconds = is_binary(request.game), self._bundling.start_seconds
        yield from run_checks_on(checks, lambda: MeteredProcess(launch, binary=binary), seconds)


def _needs_qemu(target: Target) -> bool:
    emulated = target.system == LINUX_ARM64 and not target.script
    return emulated and not SYSTEMS[LINUX_ARM64].is_this_machine


def _under_qemu(found: Finding) -> Finding:
    """Give no verdict on time or memory, which would be one on the emulator."""
    line = found.detail.partition("\n")[0]
    fault = line.partition("; stderr ends")[0]
    if found.check in _MEASURES or (found.passed is False and _TOO_SLOW.search(fault)):
        return Finding(found.check, None, f"not judged under qemu: {line}")
    return found._replace(detail=f"{found.detail}, under qemu") if found.passed else found


def _measures(
    target: Target, results: list[tuple[TrialGame, Played]], start_limit: float
) -> Iterator[Finding]:
    processes = [played.process for _, played in results if played.process]
    if not processes:
        return
    start = max(process.start_seconds or 0.0 for process in processes)
    yield Finding("start-up", start <= start_limit, f"{start:.3f} s of {start_limit:g} s")
    moves = [(max(p.move_seconds), trial.move_seconds) for trial, p in results if p.move_seconds]
    if moves:
        # A move that was too slow has lost its game above; here it may be within a grace.
        seconds, limit = max(moves, key=lambda move: move[0] / move[1])
        detail = f"{seconds:.3f} s of {limit:g} s" + ", and so into the grace" * (seconds > limit)
        late = any(played.late and not played.fault for _, played in results)
        detail += "; the bot overran, and the engine moved for it" * late
        stacks = (f"\n{played.late_stack}" for _, played in results if late and played.late_stack)
        detail += next(stacks, "")
        yield Finding("slowest-move", not late, detail)
    peak, most = max(process.peak_bytes for process in processes), target.most_memory
    count = max(process.most_processes for process in processes)
    detail = f"{peak / MIB:.0f} MiB" + f" of {limit_text(most)}" * bool(most)
    detail += " in one process" if count == 1 else f" in {count} processes"
    yield Finding(
        "memory", not most or peak <= most, detail + ", over the limit" * (0 < most < peak)
    )
