"""Takes SGF trees apart into their lines, and joins lines into a tree, whatever the game."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_VALUE = r"\[[^\]\\]*+(?:\\.[^\]\\]*+)*+\]"
# Without the branch (?!), Python before 3.11.5 keeps what a failed possessive repeat has read.
_PIECE = re.compile(rf"[()]|;(?:[^;()\[]++|{_VALUE}|(?!))*+|{_VALUE}", re.DOTALL)


@dataclass
class Node:
    text: str  # from its semicolon on; empty for the file, whose children are the games
    children: list["Node"] = field(default_factory=list)

    @property
    def move(self) -> str:
        """Give the first property, in which our writers put the move."""
        return self.text.partition("]")[0]

    @property
    def forks(self) -> bool:
        """Tell whether more than one line goes on from here."""
        node = self
        while len(node.children) == 1:
            node = node.children[0]
        return bool(node.children)


def games_of(text: str) -> list[Node]:
    """Give the first node of each game, in a text that a game's reader has accepted."""
    path = [file := Node("")]
    for piece in _PIECE.findall(text):
        if piece == "(":
            path.append(path[-1])
        elif piece == ")" and len(path) > 1:
            path.pop()
        elif piece[0] == ";" and len(path) > 1:
            path[-1].children.append(node := Node(piece.rstrip() + "\n"))
            path[-1] = node
    return file.children


def lines_of(game: Node) -> Iterator[str]:
    """Write the way to each leaf as a game of its own, beginning with the main line."""
    line, rest = list[str](), [(0, game)]
    while rest:
        depth, node = rest.pop()
        line[depth:] = [node.text]
        rest += [(depth + 1, child) for child in reversed(node.children)]
        if not node.children:
            yield f"({''.join(line)})\n"


def joined(text: str) -> str:
    """Make variations of all games but the first, which must start as they do."""
    first, *others = games_of(text)
    for other in others:
        pairs = [(first, other)]
        while pairs:
            ours, theirs = pairs.pop()
            for child in theirs.children:
                if twin := next((each for each in ours.children if each.move == child.move), None):
                    twin.text = max(twin.text, child.text, key=len)
                    pairs.append((twin, child))
                else:
                    ours.children.append(child)
    return _spelt(first)


def _spelt(game: Node) -> str:
    pieces: list[str] = []
    rest: list[Node | str] = [")\n", game, "("]
    while rest:
        if isinstance(top := rest.pop(), str):
            pieces.append(top)
            continue
        pieces.append(top.text)
        for child in reversed(top.children):
            rest += [")", child, "("] if len(top.children) > 1 else [child]
    return "".join(pieces)
