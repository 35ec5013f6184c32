"""Games of plain rules, each with something that Connect Four lacks."""

from entrant.base.registry import Game

CELLS = [column + row for row in "123" for column in "ABC"]
LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]


class Noughts:
    """Its moves have capitals and come as a set, its text is not ASCII, and it has no copy()."""

    def __init__(self):
        self.marks = ["·"] * 9

    def legal_moves(self):
        return {cell for cell, mark in zip(CELLS, self.marks, strict=True) if mark == "·"}

    def play(self, move):
        self.marks[CELLS.index(move)] = "✕" if self.marks.count("·") % 2 else "○"

    def result(self):
        lines = {"".join(self.marks[int(at)] for at in line) for line in LINES}
        full = None if "·" in self.marks else "1/2-1/2"
        return "1-0" if "✕✕✕" in lines else "0-1" if "○○○" in lines else full

    def __str__(self):
        return "\n".join("".join(self.marks[at : at + 3]) for at in (0, 3, 6))


class Boxes:
    """Dots and boxes on a row of three, where a move that closes a box earns another."""

    def __init__(self):
        self.boxes = [{f"|{at}", f"|{at + 1}", f"^{at}", f"_{at}"} for at in range(3)]
        self.scores, self.to_move = [0, 0], 0

    def legal_moves(self):
        return sorted(set().union(*self.boxes))

    def play(self, move):
        closed = self.boxes.count({move})
        self.boxes = [box - {move} for box in self.boxes]
        self.scores[self.to_move] += closed
        self.to_move ^= not closed

    def result(self):
        return None if any(self.boxes) else "1-0" if self.scores[0] > 1 else "0-1"

    def __str__(self):
        return f"<b>{self.scores}</b>\t\x1b[31m{' '.join(self.legal_moves())}\x1b[0m\a"


class Endless:
    """It never ends, and its moves are named like commands, or differ only in case."""

    def legal_moves(self):
        return ["swap", "quit", "-x", "-X"]

    def play(self, move):
        pass

    def result(self):
        return None

    def __str__(self):
        return "nothing"


NOUGHTS = Game("noughts", "Noughts and Crosses", rules=Noughts)
BOXES = Game("boxes", "Dots and Boxes", rules=Boxes)
ENDLESS = Game("endless", "Endless", rules=Endless)
