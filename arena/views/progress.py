"""What a run shows on stderr while it plays."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from entrant.base.errors import printable


class Display:
    """A line for each step; at a terminal, a bar instead, with only the notable lines above it."""

    def __init__(self, show: Callable[[int, str, str, bool], None]) -> None:
        self._show = show

    def step(self, done: int, status: str, lines: list[str], *, notable: bool = False) -> None:
        self._show(done, printable(status), "\n".join(map(printable, lines)), notable)


@contextmanager
def open_display(done: int, total: int | None) -> Iterator[Display]:
    if not sys.stderr.isatty():
        yield Display(lambda done, status, text, notable: print(text, file=sys.stderr, flush=True))
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        refresh_per_second=2,
        transient=True,
    )
    task = bar.add_task("", total=total, completed=done)

    def show(done: int, status: str, text: str, notable: bool) -> None:
        bar.update(task, completed=done, description=status)
        if notable:
            bar.console.out(text, highlight=False)

    with bar:
        yield Display(show)
