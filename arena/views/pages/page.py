"""Puts a page together from its data and the files in ``assets/``, and saves it."""

import base64
import gzip
import html
import json
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from entrant.base import formats
from entrant.base.errors import InputError, printable
from entrant.base.files import is_stream, make_folder, write_atomically
from entrant.base.registry import PLAIN
from entrant.base.version import VERSION

STAMP_BYTES = 200  # a page's stamp lies within its first bytes

_ASSETS = files(__package__) / "assets"
_SKELETON = """<!doctype html>
<html lang="en" data-stamp="{stamp}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="entrant {version}">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body>
<noscript>This page needs JavaScript.</noscript>
{body}
<script id="data" type="application/json">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def page_text(
    kind: str, title: str, data: dict[str, object], scripts: Sequence[str], stamp: str = ""
) -> str:
    """Assemble a page that needs no other file.

    ``kind`` names the page's own HTML, CSS and script, and the other ``scripts`` come before that
    one. The content security policy lets the browser run only that script and style, and fetch
    nothing.
    """
    style = _asset("base.css") + _asset(f"{kind}.css")
    script = "\n".join(_asset(name) for name in ("dom.js", *scripts, f"{kind}.js"))
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    fields = {"format": f"entrant-{kind}-page", "version": formats.PAGE.version, **data}
    return _SKELETON.format(
        stamp=stamp,
        policy=policy,
        version=VERSION,
        title=html.escape(printable(title)),
        style=style,
        body=_asset(f"{kind}.html"),
        data=_json(fields).replace("<", "\\u003c"),  # so that no text can end its element
        script=script,
    )


def packed(data: object) -> str:
    """Compress bulky data into the text that ``unpack`` in dom.js reads."""
    return base64.b64encode(gzip.compress(_json(data).encode(), 4, mtime=0)).decode()


def board_scripts(game: str) -> list[str]:
    names = sorted(each.name for each in (_ASSETS / "boards").iterdir())
    own = [f"boards/{name}" for name in names if name.startswith((f"{game}.", f"{game}_"))]
    return own or [f"boards/{PLAIN}.js"]


def require_page_path(path: Path, source: Path) -> None:
    """Refuse to write a page over a record, or over any other file that is not a page."""
    if path.exists() and not is_stream(path):
        is_page = path.suffix.lower() in (".html", ".htm") or not path.stat().st_size
        if not (path.is_file() and is_page) or (source.exists() and path.samefile(source)):
            raise InputError(f"{path}: exists, and is not a page; give --html a name in .html")


def save_page(path: Path, text: str) -> None:
    make_folder(path.parent)
    write_atomically(path, text, durable=False)


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


@cache
def _asset(name: str) -> str:
    return _ASSETS.joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(sha256(text.encode()).digest()).decode()
