"""Measures the web app in headless Chromium: its start, its moves, its analysis and its memory."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from entrant.base.errors import InputError
from entrant.base.registry import GAMES
from entrant.engines.core.clock import now
from entrant.ui.games import UI

GAME_PLIES = 40  # after which the analysis goes back to its start, and takes another way
WARM_UP_SHARE = 0.2  # of the moves, before the first reading of the memory
_QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
_READY = '#board[aria-busy="false"]'
_PLACE = "s => ['x', 'y'].map(k => board.getBoundingClientRect()[k] + board.placeOf(s)[k])"
# Gives the milliseconds from the next click until the frame that shows its move has been
# rendered, and until the first line of the new position is listed.
_WATCH = """() => { window.timed = (async () => {
    const changed = (element, test) => new Promise((done) => {
        const watch = new MutationObserver(() => test() && done(watch.disconnect()));
        watch.observe(element, { attributes: true, childList: true, subtree: true });
    });
    const ply = board.dataset.ply;
    let clicked;
    addEventListener("pointerdown", (event) => (clicked = event.timeStamp), { once: true });
    await changed(board, () => board.dataset.ply !== ply);
    const listed = changed(lines, () => lines.textContent).then(() => performance.now());
    await new Promise(requestAnimationFrame);
    await scheduler.postTask(() => {}, { priority: "user-blocking" });  // the first after the frame
    return [performance.now() - clicked, (await listed) - clicked];
})() }"""


@contextmanager
def _browser() -> Iterator[Any]:
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        raise InputError("this needs the extra browser: pip install 'entrant[browser]'") from None
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise InputError("this needs chromium on PATH")
    with sync_playwright() as driver:
        flags = ["--no-first-run", *(f"--disable-{each}" for each in _QUIET)]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@contextmanager
def _app(browser: Any) -> Iterator[tuple[Any, psutil.Process, float]]:
    """Give a page, its server, and the seconds from the command to the first board."""
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    with TemporaryDirectory() as kept:
        command = [sys.executable, "-P", "-m", "entrant.cli", "ui", "--no-browser", "--port=0"]
        command += ["--seed=0", f"--keep={kept}"]
        started = now()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                page.goto(server.stdout.readline().decode().strip(), wait_until="commit")
                page.wait_for_selector(_READY)
                yield page, psutil.Process(server.pid), now() - started
            finally:
                page.close()
                server.terminate()


def measure(moves: int, starts: int) -> dict[str, Any]:
    """Time the app's start, and its analysis board in each game.

    The browser is already running when the command is given, as a user's is.
    """
    with _browser() as browser:
        seconds = []
        for _ in range(starts):
            with _app(browser) as (_page, _server, taken):
                seconds.append(taken)
        results: dict[str, Any] = {"first_board_seconds": round(median(seconds), 3)}
        for game in UI.games():
            with _app(browser) as (page, server, _taken):
                results[game] = _analyse(game, page, server, moves)
    return results


def _analyse(game: str, page: Any, server: psutil.Process, moves: int) -> dict[str, Any]:
    """Click random moves on the analysis board, each while the engine thinks about the last."""
    part, random, tools = UI.of(game), Random(0), page.context.new_cdp_session(page)
    setup = {choice.key: choice.usual for choice in part.choices}
    page.get_by_role("radio", name=GAMES[game].title).check()
    page.evaluate("location.hash = '#analyse/new'")
    page.wait_for_selector(".line button")
    line: list[str] = []
    times: list[list[float]] = []
    memory = []
    while len(times) < moves:
        board = part.board_after(setup, line)
        step = part.steps(board, [random.choice(board.legal_moves())])[0]
        line.append(step["move"])
        if len(line) > GAME_PLIES or not step["to"] or part.board_after(setup, line).over:
            line.clear()
            page.keyboard.press("Home")
            page.wait_for_selector(f'{_READY}[data-ply="0"]')
            continue
        if step["from"]:
            page.mouse.click(*page.evaluate(_PLACE, step["from"]))
        page.evaluate(_WATCH)
        page.mouse.click(*page.evaluate(_PLACE, step["to"]))
        times.append(page.evaluate("timed"))
        if len(times) in (round(WARM_UP_SHARE * moves), moves):
            tools.send("HeapProfiler.collectGarbage")
            memory.append(
                (server.memory_info().rss, tools.send("Runtime.getHeapUsage")["usedSize"])
            )
    drawn, listed = zip(*times, strict=True)
    return {
        "move_drawn_ms": _spread(list(drawn)),
        "first_analysis_ms": _spread(list(listed)),
        "server_mb": _growth(memory[0][0], memory[1][0]),
        "page_heap_mb": _growth(memory[0][1], memory[1][1]),
    }


def _spread(values: list[float]) -> dict[str, float]:
    high = quantiles(values, n=20, method="inclusive")[-1]
    return {"median": round(median(values), 1), "p95": round(high, 1), "max": round(max(values), 1)}


def _growth(first: int, last: int) -> dict[str, float]:
    return {"after_warm_up": round(first / 2**20, 1), "at_the_end": round(last / 2**20, 1)}
