"""The socket's frames: a length of 4 bytes, then XML from the window or a pickle from the panel."""

import codecs
import pickletools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree import ElementTree

from entrant.base.errors import InputError, printable, quote
from entrant.engines.nero.rules import DIMENSIONS, Life

MAX_FRAME_BYTES = 1 << 16
PACKAGE = "edu.utexas.cs.nn.opennero"
_END = b"</message>"
_HEADER_BYTES = 4
_FRAMING = {"PROTO", "FRAME", "MARK", "TUPLE", "TUPLE1", "PUT", "BINPUT", "MEMOIZE", "STOP"}
_TEXTS = {"UNICODE", "BINUNICODE", "SHORT_BINUNICODE"}
_BYTES = {"BINSTRING", "SHORT_BINSTRING"}
_OLD_STRING = re.compile(rb"""\(?S(['"])(.*)\1\n(?:p\d+\n)?(?:t(?:p\d+\n)?)?\.""")


class Command(NamedTuple):
    name: str
    argument: str
    from_panel: bool = False  # the battle panel, rather than the training window


class Frame(NamedTuple):
    payload: bytes
    stated_length: int


class OversizeError(InputError):
    """A frame is past the limit, so nothing more can be read from this client."""


class FrameSplitter:
    """Cuts the socket's stream into frames.

    The window states a frame's length in UTF-8 but writes a byte a character, so a frame with a
    non-ASCII path is short. XML therefore ends at its closing tag, whatever the length says.
    """

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._slack = 0  # bytes that the last frame stated but had not sent by its closing tag

    def feed(self, data: bytes) -> Iterator[Frame]:
        buffer = self._buffer
        buffer += data
        while True:
            while self._slack and buffer[:1].isspace():
                del buffer[0]
                self._slack -= 1
            if len(buffer) < _HEADER_BYTES:
                return
            length = int.from_bytes(buffer[:_HEADER_BYTES])
            if length > MAX_FRAME_BYTES:
                raise OversizeError(
                    f"a frame of {length} bytes is over the {MAX_FRAME_BYTES} allowed"
                )
            payload = bytes(buffer[_HEADER_BYTES : _HEADER_BYTES + length])
            if _is_xml(payload) and _END in payload:
                payload = payload[: payload.index(_END) + len(_END)]
            elif len(payload) < length:
                return
            del buffer[: _HEADER_BYTES + len(payload)]
            self._slack = length - len(payload)
            yield Frame(payload, length)


def _is_xml(payload: bytes) -> bool:
    return payload.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<")


def parse_frame(frame: Frame) -> list[Command | dict[str, float]]:
    """Read a frame's commands and reward weights. Other kinds of message are skipped."""
    if not _is_xml(frame.payload):
        name, _, argument = _pickled_text(frame.payload).partition(" ")
        return [Command(name, argument, from_panel=True)]
    text = _xml_text(frame)
    if "<!DOCTYPE" in text.upper() or "<!ENTITY" in text.upper():
        raise InputError("XML with a document type or entities is refused")
    try:
        root = ElementTree.fromstring(text.strip())
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(f"the message is not valid XML: {error}") from None
    found: list[Command | dict[str, float]] = []
    for content in root:
        kind = content.get("class", "").rpartition(".")[2]
        if kind == "Command":
            found.append(Command(content.get("command", ""), content.get("arg", "")))
        elif kind == "FitnessWeights":
            found.append(dict(map(_weight, content.iter("entry"))))
    return found


def _xml_text(frame: Frame) -> str:
    """Decode a frame's XML.

    The window may send only the low byte of each character. Such a frame is shorter than its stated
    length, and only Latin-1 text can be recovered from it.
    """
    latin = frame.payload.decode("latin-1")
    if len(latin.encode()) == frame.stated_length:
        return latin
    try:
        text = frame.payload.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = latin if frame.stated_length == len(frame.payload) else ""
    if not text or frame.stated_length - len(frame.payload) > 2:  # more than a line ending
        raise InputError("the window cannot send that path; use one with only Latin-1 letters")
    return text


def _weight(entry: ElementTree.Element) -> tuple[str, float]:
    name = entry.get("dimension", "").lower()
    try:
        if name in DIMENSIONS and abs(float(entry.text or "")) < 1e9:
            return name, float(entry.text or "") / 100
    except ValueError:
        pass
    raise InputError(f"{quote(entry.text)} for {quote(name.upper())} is not a reward weight")


def _pickled_text(payload: bytes) -> str:
    """Extract the one string from a pickle. Its opcodes are only listed, and never run."""
    texts = []
    try:
        if old := _OLD_STRING.fullmatch(payload):  # which pickletools reads only if it is ASCII
            return old[2].decode("unicode_escape").encode("latin-1").decode()
        for opcode, value, _ in pickletools.genops(payload):
            if opcode.name in _BYTES:
                texts.append(str(value).encode("latin-1").decode())
            elif opcode.name in _TEXTS:
                texts.append(str(value))
            elif opcode.name not in _FRAMING:
                raise ValueError
    except ValueError:
        texts = []
    if len(texts) != 1:
        raise InputError("a frame must be an XML message, or the pickle of one string")
    return texts[0]


def _message(kind: str, attributes: Mapping[str, object], life: Life | None = None) -> bytes:
    root = ElementTree.Element("message")
    fields = {key: printable(str(value)) for key, value in attributes.items()}
    content = ElementTree.SubElement(root, "content", {"class": f"{PACKAGE}.{kind}", **fields})
    if life:
        raw = ElementTree.SubElement(content, "rawFitness")
        for name, part in zip(DIMENSIONS, life.parts, strict=True):
            ElementTree.SubElement(raw, "entry", dimension=name.upper()).text = f"{part:.6g}"
    payload: bytes = ElementTree.tostring(root)  # in ASCII, since the window assumes no encoding
    return len(payload).to_bytes(_HEADER_BYTES) + payload


def genome_frame(genome: int, body: int, life: Life, *, champion: bool = False) -> bytes:
    fields = {"id": genome % 2**31, "bodyId": body, "fitness": f"{life.reward:.6g}"}
    extra = {"timeAlive": life.steps, **({"champ": "true"} if champion else {})}
    return _message("Genome", {**fields, **extra}, life)


def error_frame(name: str, text: str) -> bytes:
    return _message("ErrorMessage", {"name": name, "text": text[:1000]})
