"""A smoke test in Firefox, which is driven by WebDriver BiDi."""

import asyncio
import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from tornado.websocket import websocket_connect
from web_app import PATIENCE, App

pytestmark = pytest.mark.browser

# Whatever Firefox would fetch for itself goes to the app's port, which refuses it.
PROXY = {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1", "failover_direct": False}
UNTIL = """(async () => {{
    while (!document.querySelector({selector!r})) await new Promise((go) => setTimeout(go, 20));
    return JSON.stringify({result});
}})()"""
PLACE = "['x', 'y'].map(k => Math.round(board.getBoundingClientRect()[k] + board.placeOf({!r})[k]))"


@pytest.fixture
def app(tmp_path):
    with App(tmp_path) as app:
        yield app


@pytest.fixture
def firefox(app, tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox on PATH")
    settings = PROXY | {"http_port": app.port, "ssl_port": app.port}
    lines = [f'user_pref("network.proxy.{k}", {json.dumps(v)});' for k, v in settings.items()]
    (tmp_path / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", tmp_path]
    command += ["--remote-debugging-port=0", "about:blank"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(
                found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line))
            )
        finally:
            process.kill()


async def play_and_analyse(address, url):
    socket, numbers, logged = await websocket_connect(f"{address}/session"), count(1), []

    async def call(method, **params):
        number = next(numbers)
        await socket.write_message(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(await socket.read_message())).get("id") != number:
            logged.append(message)
        assert message["type"] == "success", message
        return message["result"]

    async def until(selector, result="null"):
        script = UNTIL.format(selector=selector, result=result)
        found = await call("script.evaluate", expression=script, target=tab, awaitPromise=True)
        return json.loads(found["result"]["value"])

    async def click(spot):
        x, y = await until('#board[aria-busy="false"]', PLACE.format(spot))
        moves = [{"type": "pointerMove", "x": x, "y": y}]
        moves += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        await call("input.performActions", actions=[mouse], **tab)

    await call("session.new", capabilities={})
    tab = {"context": (await call("browsingContext.getTree"))["contexts"][0]["context"]}
    await call("session.subscribe", events=["log.entryAdded"])
    await call("browsingContext.navigate", url=url, wait="complete", **tab)
    for spot in "wG", "0,0":
        await click(spot)
    moves = await until("#moves .side1", "document.querySelector('#moves').textContent")
    await call("browsingContext.navigate", url=f"{url}#analyse", wait="complete", **tab)
    headline = await until(".line button", "document.querySelector('#headline').textContent")
    socket.close()
    return moves, headline, logged


def test_a_move_is_played_and_answered_and_analysis_comes(firefox, app):
    work = asyncio.wait_for(play_and_analyse(firefox, app.url), PATIENCE)
    moves, headline, logged = asyncio.run(work)
    assert moves.startswith("1 wG12 b") and headline.endswith("%") and logged == []
