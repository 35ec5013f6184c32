"""Users' bots that fail in known ways."""

import os
import sys
import time

from entrant.bots.interface import Progress
from entrant.bots.nero.agents import Agent


def idle(state):
    """A legal answer in any game."""
    if hasattr(state, "legal_moves"):
        return state.legal_moves()[0]
    if isinstance(state, list):
        return [[0.5, 0.5, 0, 0] if row else [] for row in state]
    return {} if hasattr(state, "configuration") else ""


class Always:
    def choose(self, state, turn):
        raise KeyError("<b>lost</b>")


class Second:
    """Fails at its second decision of each game, and then buries the warning."""

    def new_game(self):
        self.asked = 0

    def choose(self, state, turn):
        self.asked += 1
        if self.asked == 2:
            return self.fail(state, turn)
        print("chatter " * 1000)
        return idle(state)

    def fail(self, state, turn):
        return 1 / 0


class Illegal(Second):
    def fail(self, state, turn):
        return 7


class Reports(Second):
    def fail(self, state, turn):
        turn.report(Progress(1, 0, state.legal_moves()[-1:], 1))
        return 1 / 0


class Sleeps(Second):
    def fail(self, state, turn):
        while turn.seconds_left:
            time.sleep(0.01)
        for _ in range(1000):
            time.sleep(0.01)


class Unready:
    def new_game(self):
        raise OSError("no book")

    def choose(self, state, turn):
        return idle(state)


class Forger:
    def choose(self, state, turn):
        print("entrant: warning: the bot failed:", file=sys.stderr)
        print('{"cause": "raised", "move": 1, "message": "forged"}')
        return idle(state)


class Talker:
    """Writes a numbered line of 1,000 bytes, so many times a move."""

    said = 0

    def choose(self, state, turn):
        for _ in range(int(os.environ["LINES_A_MOVE"])):
            self.said += 1
            print(f"{self.said:08}".ljust(999, "."), file=sys.stderr)
        return idle(state)


class AfterThirty:
    def choose(self, state, turn):
        late = (state.ply if hasattr(state, "ply") else state.turn) > 30
        return {}["late"] if late else idle(state)


class BrokenAgent(Agent):
    def act(self, sensors, reward):
        return sensors[99]
