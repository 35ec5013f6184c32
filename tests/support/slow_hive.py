"""Hive's rules and metrics written the plain, slow way, to check the compiled ones against.

``stacks`` maps axial coordinates to piece names, bottom first.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import chain

STEPS = [(1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1)]
SLOTS = ["Q", "S1", "S2", "B1", "B2", "G1", "G2", "G3", "A1", "A2", "A3", "M", "L", "P"]


@cache
def around(cell):
    return tuple((cell[0] + q, cell[1] + r) for q, r in STEPS)


@cache
def flanks(start, end):
    return tuple(set(around(start)) & set(around(end)))


def height(stacks, cell):
    return len(stacks.get(cell, ()))


def lifted(stacks, cell):
    rest = {**stacks, cell: stacks[cell][:-1]}
    if not rest[cell]:
        del rest[cell]
    return rest


def cell_of(stacks, piece):
    return next((cell for cell, stack in stacks.items() if piece in stack), None)


def moved(stacks, piece, cell):
    origin = cell_of(stacks, piece)
    rest = stacks if origin is None else lifted(stacks, origin)
    return {**rest, cell: [*rest.get(cell, []), piece]}


def splits(stacks, cell):
    return disconnected(frozenset(lifted(stacks, cell)))


@lru_cache(1024)
def disconnected(cells):
    left = set(cells)
    pending = [left.pop()] if left else []
    while pending:
        near = left.intersection(around(pending.pop()))
        left -= near
        pending += near
    return bool(left)


def can_step(stacks, start, end):
    left, right = flanks(start, end)
    low, high = sorted((height(stacks, left), height(stacks, right)))
    level = max(height(stacks, start), height(stacks, end))
    return low <= level and (level > 0 or high > 0)


def steps(stacks, cell, onto_hive):
    return [c for c in around(cell) if (c in stacks) == onto_hive and can_step(stacks, cell, c)]


def destinations(stacks, start, bug):
    """``stacks`` lacks the mover."""
    if bug in "QP":
        return set(steps(stacks, start, False))
    if bug == "B":
        return set(steps(stacks, start, False) + steps(stacks, start, True))
    if bug == "G":
        ends = set()
        for q, r in STEPS:
            jump = next(
                n for n in range(1, 30) if (start[0] + n * q, start[1] + n * r) not in stacks
            )
            ends |= {(start[0] + jump * q, start[1] + jump * r)} if jump > 1 else set()
        return ends
    if bug == "A":
        reached = frontier = {start}
        while frontier := {c for cell in frontier for c in steps(stacks, cell, False)} - reached:
            reached = reached | frontier
        return reached - {start}
    paths = [[start]]
    for onto_hive in (False, False, False) if bug == "S" else (True, True, False):
        paths = [[*p, c] for p in paths for c in steps(stacks, p[-1], onto_hive) if c not in p]
    return {path[-1] for path in paths}


def legal_moves(stacks, hand, ply, last):
    """The set of (piece, cell); empty when the mover must pass."""
    colour = "wb"[ply % 2]
    queen_down = colour + "Q" not in hand
    offered = {min(p for p in hand if p[1] == piece[1]) for piece in hand}
    spots = {c for cell in stacks for c in around(cell) if c not in stacks} or {(0, 0)}
    if ply < 2:
        offered.discard(colour + "Q")
    else:
        spots = {
            s for s in spots if all(stacks[c][-1][0] == colour for c in around(s) if c in stacks)
        }
    if ply >= 6 and not queen_down:
        offered = {colour + "Q"}
    moves = {(piece, spot) for piece in offered for spot in spots}
    for cell, stack in stacks.items():
        piece = stack[-1]
        if not queen_down or piece[0] != colour or piece == last:
            continue
        bugs = {piece[1]}
        if bugs == {"M"}:
            copied = {stacks[c][-1][1] for c in around(cell) if c in stacks} - {"M"}
            bugs = {"B"} if len(stack) > 1 else copied
        if not splits(stacks, cell):
            rest = lifted(stacks, cell)
            moves |= {(piece, end) for bug in bugs for end in destinations(rest, cell, bug)}
        for source in around(cell) if "P" in bugs else ():
            if (
                height(stacks, source) == 1
                and stacks[source] != [last]
                and not splits(stacks, source)
            ):
                rest = lifted(stacks, source)
                if can_step(rest, source, cell):
                    ends = set(steps(rest, cell, False)) - {source}
                    moves |= {(stacks[source][0], end) for end in ends}
    return moves


def tight_spaces(stacks, colour):
    queen = cell_of(stacks, colour + "Q")
    spaces = [c for c in around(queen) if c not in stacks] if queen else []
    return sum(not steps(stacks, space, False) for space in spaces)


def rings(stacks):
    """The cells of each ring around a hole of one or two cells."""
    found = set()
    for hole, neighbours in Counter(chain.from_iterable(map(around, stacks))).items():
        if hole not in stacks and neighbours >= 5:
            inside = {hole} | {c for c in around(hole) if c not in stacks}
            border = {c for cell in inside for c in around(cell)} - inside
            if border <= stacks.keys():
                found.add(frozenset(border))
    return found


def lead(stacks, ring, colour):
    return sum(1 if stacks[cell][-1][0] == colour else -1 for cell in ring)


def has_queen(stacks, ring, colour):
    return any(stacks[cell][-1] == colour + "Q" for cell in ring)


def pinned_enemies(stacks, cell, enemy):
    near = [c for c in around(cell) if c in stacks and stacks[c][-1][0] == enemy]
    return {c for c in near if splits(stacks, c)}


def piece_metrics(stacks, piece, moves, extended):
    colour, enemy = piece[0], "wb"[piece[0] == "w"]
    origin, target = cell_of(stacks, piece), cell_of(stacks, enemy + "Q")
    siege = set(around(target)) if target else set()
    ends = [cell for mover, cell in moves if mover == piece]
    noisy = quiet = noisy_ring = defence_ring = 0
    tight = tight_spaces(stacks, colour)
    for end in ends:
        after = moved(stacks, piece, end)
        is_noisy, frees = end in siege, False
        if extended and origin:
            trapped = pinned_enemies(after, end, enemy) - pinned_enemies(stacks, end, enemy)
            is_noisy |= bool(trapped & siege)
            frees = any(
                height(after, cell) == 1 and not splits(after, cell)
                for cell in pinned_enemies(stacks, origin, enemy)
            )
        is_noisy &= origin not in siege
        noisy += is_noisy
        quiet += not is_noisy and not frees
        if extended:
            defence_ring |= tight_spaces(after, colour) > tight
            noisy_ring |= end not in stacks and any(
                has_queen(after, ring, colour)
                or (not has_queen(after, ring, enemy) and lead(after, ring, colour) > 0)
                for ring in rings(after)
                if end in ring
            )
    level = stacks[origin].index(piece) if origin else 0
    near = (
        [stacks[c][level][0] for c in around(origin) if height(stacks, c) > level] if origin else []
    )
    covered = bool(origin) and stacks[origin][-1] != piece
    original = [
        bool(origin),
        not ends,
        covered,
        noisy,
        quiet,
        near.count(colour),
        near.count(enemy),
    ]
    return [int(value) for value in [*original, noisy_ring, defence_ring]]


def board_metrics(stacks, colour):
    queen = cell_of(stacks, colour + "Q")
    life = sum(cell not in stacks for cell in around(queen)) if queen else 6
    credit = sum(
        (lead(stacks, r, colour) >= 0) + has_queen(stacks, r, colour) for r in rings(stacks)
    )
    return [life, tight_spaces(stacks, colour), credit]


def last_moved(board):
    return board.history[-1].split()[0] if board.ply else None
