"""Starts ``entrant ui``, and talks to it as its page does."""

import asyncio
import json
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

SUPPORT = Path(__file__).parent
HIVE = {"game": "hive", "setup": {"variant": "Base", "queen_first": "no"}, "moves": []}
GOMOKU = {"game": "gomoku", "setup": {"rule": "renju", "width": "15", "height": "15"}, "moves": []}
PATIENCE = 120


def fake(script, *arguments):
    return " ".join(map(str, [sys.executable, SUPPORT / f"fake_{script}.py", *arguments]))


class App:
    def __init__(self, folder, *arguments):
        self._command = [sys.executable, "-P", "-m", "entrant.cli", "ui", "--no-browser"]
        self._command += map(str, ["--seed=1", "--hash=2", "--keep", folder / "kept", *arguments])
        self._errors, self.port = folder / "stderr.txt", 0
        self.start()

    def start(self):
        """It takes the same port again."""
        with self._errors.open("w") as errors:
            command = [*self._command, f"--port={self.port}"]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors)
        self.url = self.process.stdout.readline().decode().strip()
        assert self.url, self._errors.read_text()
        self.port = urlsplit(self.url).port
        self.origin = f"http://127.0.0.1:{self.port}"

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)
        assert (self.process.returncode, self._errors.read_text().count("\n")) == (0, 1), (
            self._errors.read_text()
        )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()

    def fetch(self, path, body=None, **headers):
        """Return the response, with its ``text``."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    def upload(self, name, data):
        return json.loads(self.fetch(f"/upload?name={name}", data, Origin=self.origin).text)["key"]


class Page:
    def __init__(self, app, **headers):
        async def connect():
            given = {"Origin": app.origin} | headers
            sent = {name: value for name, value in given.items() if value}
            url = f"ws://127.0.0.1:{app.port}/socket"
            return await websocket_connect(HTTPRequest(url, headers=sent))

        self._runner, self._count, self.news = asyncio.Runner(), 0, []
        try:
            self.socket = self._runner.run(connect())
        except BaseException:
            self._runner.close()
            raise

    def write(self, text):
        async def write():
            await self.socket.write_message(text)

        self._runner.run(write())

    def send(self, method, *places, **fields):
        self._count += 1
        for place in reversed(places):
            fields = place | fields
        self.write(json.dumps({"id": self._count, "method": method, **fields}))
        return self._count

    def read(self):
        async def read():
            return await asyncio.wait_for(self.socket.read_message(), PATIENCE)

        return json.loads(self._runner.run(read()) or "null")

    def ask(self, method, *places, **fields):
        """Return the result, or else the error's text after ``error: ``."""
        number, self.news = self.send(method, *places, **fields), []
        while (message := self.read())["id"] != number or "news" in message:
            self.news += [message["news"]] if message["id"] == number else []
        return f"error: {message['error']}" if "error" in message else message["result"]

    def close(self):
        async def close():
            self.socket.close()
            while self.socket.close_code is None and await self.socket.read_message():
                pass

        self._runner.run(close())
        self._runner.close()
