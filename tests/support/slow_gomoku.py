"""The four rules, written plainly. A position is a dict from (x, y) to 0 (black), 1 or 2 (dead)."""

LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]


class SlowBoard:
    def __init__(self, size, rule, stones=()):
        self.width, self.height = size
        self.rule = rule
        self.stones = dict(stones)

    def is_empty(self, point):
        x, y = point
        return 0 <= x < self.width and 0 <= y < self.height and point not in self.stones

    def empty_points(self):
        points = ((x, y) for y in range(self.height) for x in range(self.width))
        return [point for point in points if point not in self.stones]

    def with_stone(self, point, colour):
        return SlowBoard((self.width, self.height), self.rule, {**self.stones, point: colour})

    def run(self, point, line):
        """The unbroken stones through a point, and the two points beyond them."""
        run, ends = {point}, []
        for sign in (1, -1):
            x, y = point
            while self.stones.get((x, y)) == self.stones[point]:
                run.add((x, y))
                x, y = x + sign * line[0], y + sign * line[1]
            ends.append((x, y))
        return run, ends

    def wins_on(self, point, line):
        colour = self.stones[point]
        run, ends = self.run(point, line)
        if len(run) == 5:
            capped = all(self.stones.get(end) == 1 - colour for end in ends)
            return not (capped and self.rule.startswith("caro"))
        overlines_win = self.rule in ("freestyle", "caro-overlines")
        return len(run) > 5 and (overlines_win or (self.rule == "renju" and colour == 1))

    def is_five(self, point, colour):
        after = self.with_stone(point, colour)
        return any(after.wins_on(point, line) for line in LINES)

    def is_forbidden(self, point):
        if self.rule != "renju" or self.is_five(point, 0):
            return False
        after = self.with_stone(point, 0)
        if any(len(after.run(point, line)[0]) > 5 for line in LINES):
            return True
        fours = [after._fours(point, line) for line in LINES]
        if sum(map(len, fours)) > 1:
            return True
        lines = [line for line, found in zip(LINES, fours, strict=True) if not found]
        threes = [list(after._open_four_points(point, line)) for line in lines]
        if sum(map(bool, threes)) < 2:
            return False
        real = [
            any(not after.is_five(p, 0) and not after.is_forbidden(p) for p in points)
            for points in threes
        ]
        return sum(real) > 1

    def _beside(self, point, line):
        points = ((point[0] + n * line[0], point[1] + n * line[1]) for n in range(-4, 5))
        return filter(self.is_empty, points)

    def _fours(self, point, line):
        """The sets of four stones, this one among them, that one more makes a five."""
        tries = ((extra, self.with_stone(extra, 0)) for extra in self._beside(point, line))
        return {
            frozenset(board.run(point, line)[0] - {extra})
            for extra, board in tries
            if board.wins_on(point, line)
        }

    def _open_four_points(self, point, line):
        for extra in self._beside(point, line):
            board = self.with_stone(extra, 0)
            run, ends = board.run(point, line)
            if len(run) == 4 and all(
                board.is_empty(end) and board.with_stone(end, 0).wins_on(point, line)
                for end in ends
            ):
                yield extra
