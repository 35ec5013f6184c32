"""What a Kore replay page points out: collisions, and shipyards built, attacked or captured."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entrant.arena.views.pages.replay_data import Event, Side, called
from entrant.base.errors import IllegalMoveError, InputError
from entrant.engines.kore.pieces import Fleet, Shipyard
from entrant.engines.kore.state import State


class _Loss(NamedTuple):
    piece: Fleet | Shipyard  # as it would have been with no enemy
    ships: int


def events_of(
    step: int,
    before: State,
    actions: Sequence[object],
    after: State,
    sides: Sequence[Side],
    failed: Sequence[int],
) -> Iterator[Event]:
    """Describe one step. The players that ``failed`` lose their pieces without a fight."""
    earlier = {yard.cell: yard for yard in before.shipyards()}
    losses = [
        loss
        for seat in range(len(sides))
        if seat not in failed
        for loss in _losses(before, actions, after, seat)
    ]
    for yard in after.shipyards():
        point, name, place = (
            _point(after, yard.cell),
            called(sides, yard.owner),
            _place(after, yard),
        )
        if yard.cell not in earlier:
            yield Event("new shipyard", step, f"{name} builds a shipyard at {place}.", point)
        elif (old := earlier[yard.cell]).owner != yard.owner:
            fallen = {old.id, *(loss.piece.id for loss in losses if loss.piece.cell == yard.cell)}
            losses = [loss for loss in losses if loss.piece.cell != yard.cell]
            text = f"{name} takes the shipyard of {called(sides, old.owner)} at {place}."
            yield Event("capture", step, text, point, sorted(fallen))
    for fight in _fights(after, losses):
        first = fight[0].piece
        accounts = "; ".join(_account(loss, sides) for loss in fight)
        text = f"At {_place(after, first)}, {accounts}."
        pieces = [loss.piece.id for loss in fight]
        yield Event("collision", step, text, _point(after, first.cell), pieces)


def _losses(before: State, actions: Sequence[object], after: State, seat: int) -> list[_Loss]:
    """Find what a player lost, by playing the step again with no enemy on the board."""
    alone = before.copy()
    for other in set(range(len(actions))) - {seat}:
        alone.remove(other)
    try:
        alone.step([action if at == seat else None for at, action in enumerate(actions)])
    except (IllegalMoveError, InputError):  # the record's notice tells of it
        return []
    left: dict[int, int] = {}
    for piece in _pieces(after, seat):
        left[piece.cell] = left.get(piece.cell, 0) + piece.ships
    return [
        _Loss(piece, piece.ships - left.get(piece.cell, 0))
        for piece in _pieces(alone, seat)
        if piece.ships > left.get(piece.cell, 0)
    ]


def _pieces(state: State, seat: int) -> list[Fleet | Shipyard]:
    return [*state.shipyards(seat), *state.fleets(seat)]


def _fights(state: State, losses: list[_Loss]) -> list[list[_Loss]]:
    """Group the losses that touch, since fleets also damage their neighbours."""
    fights: list[list[_Loss]] = []
    for loss in losses:
        near = [
            fight
            for fight in fights
            if any(state.distance(each.piece.cell, loss.piece.cell) <= 1 for each in fight)
        ]
        fights = [fight for fight in fights if fight not in near]
        fights.append([*(each for fight in near for each in fight), loss])
    return fights


def _account(loss: _Loss, sides: Sequence[Side]) -> str:
    piece = loss.piece
    kind = "fleet" if isinstance(piece, Fleet) else "shipyard"
    owner = called(sides, piece.owner)
    return f"{kind} {piece.id} of {owner} loses {loss.ships} of its {piece.ships} ships"


def _point(state: State, cell: int) -> tuple[int, int]:
    return cell % state.size, cell // state.size


def _place(state: State, piece: Fleet | Shipyard) -> str:
    """Spell x and y as Kaggle's helpers do, with y counted from the bottom."""
    x, row = _point(state, piece.cell)
    return f"({x}, {state.size - 1 - row})"
