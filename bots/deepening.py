"""Iterative deepening, for the best line or for several, over any game's compiled search."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from entrant.engines.core.clock import now

WIN_SCORE = 30_000  # less the plies to the end of the game
PROVEN_SCORE = 28_000
# No new depth starts after this multiple of the turn's aim. The calm share applies if the last
# depth changed little.
CALM_SHARE, TROUBLED_SHARE = 0.6, 1.5
TROUBLING_DROP = 40


class Line(NamedTuple):
    """A root move with the replies that the search expects, and their score for the mover."""

    depth: int
    score: int
    moves: list[str]

    @property
    def won(self) -> bool:
        return self.score >= PROVEN_SCORE

    @property
    def lost(self) -> bool:
        return self.score <= -PROVEN_SCORE

    @property
    def proven(self) -> bool:
        return self.won or self.lost


class Searcher(Protocol):
    """One thread's compiled search. The node loop is the game's own."""

    @property
    def nodes(self) -> int: ...
    @property
    def spent(self) -> bool: ...
    def clear_count(self) -> None: ...
    def limit(self, nodes: int) -> None: ...
    def tell(self, watch: Callable[[str, str], None] | None) -> None: ...
    def moves(self) -> list[str]: ...
    def restrict(self, moves: list[str]) -> None: ...


class Root(Protocol):
    """A searcher that has started on a position, and its game's way of using it."""

    choices: int  # how many moves are worth a search
    first: Line  # the answer without any search
    forced_nodes: int  # in which to see whether a forced move that scores well starts a win
    proves_first: bool  # whether ``prove`` comes before each depth, and not after it

    @property
    def searcher(self) -> Searcher: ...

    def deepen(self, depth: int, guess: int) -> Line | None:
        """Search one depth in a window around the last score. None means a limit came first."""

    def prove(self, depth: int, best: Line) -> Line | None:
        """Give the game's prover its turn, and return the win that it finds."""

    def settled(self, line: Line, depth: int, proofs: int) -> bool:
        """Tell whether a line that has been proven for ``proofs`` depths is past improving."""


def deepen(root: Root, best: Line, depths: range, aim: float) -> Iterator[Line]:
    """Yield the best line after each step of the search. An unfinished depth may improve it."""
    started, proofs = now(), 0
    for depth in depths:
        before = best
        for proving in (root.proves_first, not root.proves_first):
            found = root.prove(depth, best) if proving else root.deepen(depth, best.score)
            # A move that the search has not reached may still avoid the loss.
            if found and found.lost and root.searcher.spent:
                found = found._replace(score=max(found.score, min(best.score, 0)))
            if found:
                yield (best := _kept(best, found))
            if root.searcher.spent:
                return
        proofs = proofs + 1 if best.proven else 0
        if (proofs and root.settled(best, depth, proofs)) or _due(before, best, started, aim):
            return


def glance(root: Root, moves: Sequence[str]) -> list[Line]:
    """Score each move by a search of one ply, the best first. Only the deadline leaves any out."""
    lines = []
    for move in moves:
        root.searcher.restrict([move])
        if not (found := root.deepen(1, 0)):
            break
        lines.append(found)
    return _ranked(lines)


def deepen_several(
    root: Root, lines: list[Line], count: int, depths: range, aim: float
) -> Iterator[list[Line]]:
    """Yield the ``count`` best of the ``lines``, at once and then after each depth (MultiPV).

    Only whole depths count, so that the scores can be compared. A proof counts at any time.
    """
    started, proofs = now(), 0
    yield lines[:count]
    for depth in depths:
        before = lines[0]
        root.searcher.restrict([line.moves[0] for line in lines])
        if not root.searcher.spent and (win := root.prove(depth - (not root.proves_first), before)):
            lines = _updated(lines, [win._replace(depth=depth - 1)])
            lines.sort(key=lambda line: -line.score * line.won)
            yield lines[:count]
        found = _one_depth(root, lines, count, depth)
        if root.searcher.spent:
            proven = [line._replace(depth=depth - 1) for line in found if line.proven]
            yield _ranked(_updated(lines[:count], proven))[:count]
            return
        fresh = {line.moves[0] for line in found}
        lines = _updated(lines, found)
        current = _ranked([line for line in lines if line.proven or line.moves[0] in fresh])
        stale = [line for line in lines if not line.proven and line.moves[0] not in fresh]
        yield (best := [line._replace(depth=depth) for line in current[:count]])
        lines = [*best, *current[count:], *stale]
        proofs = proofs + 1 if all(line.proven for line in best) else 0
        if proofs and all(root.settled(line, depth, proofs) for line in best):
            return
        if _due(before, best[0], started, aim):
            return


def _one_depth(root: Root, lines: list[Line], count: int, depth: int) -> list[Line]:
    """Search enough moves to know the ``count`` best. A lost move is not searched again.

    The leaders are searched one by one. Then the best of the rest is sought, until it is no leader.
    """
    won = [line for line in lines if line.won][:count]
    unproven = [line for line in lines if not line.proven]
    leaders = count - len(won) if 2 * count < len(unproven) else len(unproven)
    found: list[Line] = []

    def search(moves: list[Line]) -> Line | None:
        root.searcher.restrict([line.moves[0] for line in moves])
        line = root.deepen(depth, moves[0].score)
        if root.searcher.spent or not line:
            return None
        found.append(line)
        return line

    if all(search([line]) for line in (*won, *unproven[:leaders])):
        rest = unproven[leaders:]
        while rest and (best := search(rest)):
            rest = [line for line in rest if line.moves[0] != best.moves[0]]
            if sum(line.score >= best.score for line in _updated(won, found)) >= count:
                break
    return found


def _kept(old: Line, new: Line) -> Line:
    """Choose between two results. A proven win gives way only to a faster one."""
    return old if old.won and old.score > new.score else new


def _updated(lines: Sequence[Line], found: Sequence[Line]) -> list[Line]:
    by_move = {line.moves[0]: line for line in lines}
    for line in found:
        by_move[line.moves[0]] = _kept(by_move.get(line.moves[0], line), line)
    return list(by_move.values())


def _ranked(lines: Sequence[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: -line.score)


def _due(before: Line, best: Line, started: float, aim: float) -> bool:
    calm = best.moves[0] == before.moves[0] and best.score > before.score - TROUBLING_DROP
    return now() > started + aim * (CALM_SHARE if calm else TROUBLED_SHARE)
