"""What is shown of a run while it plays."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from entrant.base.errors import printable


class Display:
    """Shows progress as a line for each step, or at a terminal as a bar under the notable lines."""

    def start(self, done: int, total: int | None) -> None:
        """Begin the bar anew."""

    def advance(self, done: int) -> None:
        """Move the bar."""

    def say(self, status: str, lines: list[str], *, notable: bool = False) -> None:
        """Print lines of progress. Where there is a bar, ``status`` stands beside it."""
        for line in lines:
            print(printable(line), file=sys.stderr, flush=True)

    def step(self, done: int, status: str, lines: list[str], *, notable: bool = False) -> None:
        self.advance(done)
        self.say(status, lines, notable=notable)


class _Bar(Display):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        self.progress = progress.Progress(
            progress.BarColumn(bar_width=20),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            refresh_per_second=2,
            transient=True,
        )
        self._task = self.progress.add_task("", total=None)

    def start(self, done: int, total: int | None) -> None:
        self.progress.remove_task(self._task)
        self._task = self.progress.add_task("", total=total, completed=done)

    def advance(self, done: int) -> None:
        self.progress.update(self._task, completed=done)

    def say(self, status: str, lines: list[str], *, notable: bool = False) -> None:
        self.progress.update(self._task, description=printable(status))
        if notable:
            self.progress.console.out("\n".join(map(printable, lines)), highlight=False)


@contextmanager
def open_display(done: int, total: int | None) -> Iterator[Display]:
    if not sys.stderr.isatty():
        yield Display()
        return
    bar = _Bar()
    bar.start(done, total)
    with bar.progress:
        yield bar


@contextmanager
def open_screen() -> Iterator[Callable[[str], None]]:
    """Draw texts on stdout. At a terminal each replaces the last, and leaving wipes it."""
    if not sys.stdout.isatty():
        yield lambda text: print(text, end="\n\n", flush=True)
        return
    from rich.live import Live
    from rich.text import Text

    with Live(auto_refresh=False, transient=True, redirect_stdout=False) as live:
        yield lambda text: live.update(Text(text), refresh=True)
