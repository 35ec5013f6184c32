"""Plays the games that train and test a net. Workers run them with JSON nets and no PyTorch."""

from collections.abc import Callable, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np

from entrant.arena.executors import Pool
from entrant.bots.gomoku.balance import MAX_STONES, even_opening, scatter
from entrant.bots.gomoku.catalogue import make_search_bot
from entrant.bots.gomoku.network import policy_value_net
from entrant.bots.gomoku.policy_bot import PolicyBot, cell_of, first_choice
from entrant.bots.gomoku.search_bot import SearchBot
from entrant.bots.gomoku.settings import PLAYOUT_SETTINGS, TREE_SETTINGS
from entrant.bots.gomoku.tree_bot import TreeBot
from entrant.bots.interface import Bot, BotConfig, Turn, start_game
from entrant.bots.model import Model
from entrant.engines.core.clock import Deadline
from entrant.engines.gomoku.board import Board
from entrant.engines.gomoku.policy_value import NetworkPolicyValue, PolicyValue
from entrant.engines.gomoku.tree import Tree
from entrant.training.gomoku.examples import Rows, SearchTarget, Variant, encode, game_rows
from entrant.training.gomoku.selfplay import OPENING_MARGIN, TD_LAMBDA, play_on, take_back
from entrant.training.labels import td_lambda_returns
from entrant.training.run import joined

Result = TypeVar("Result")

HASH_MB = 16
MAX_SEEDS = 8  # in one task, since an interrupt waits for the workers' present tasks
EARLY_START_CHANCE = 0.1  # of a game from fewer than three stones
NOISE_SHARE = 0.25
NOISE_CONCENTRATION = 10  # the sum of the Dirichlet parameters
SAMPLED_PLIES = 6  # after the opening, moves are drawn in proportion to their visits
MATCH_MARGIN = 100


def spread(
    pool: Pool, work: Callable[[Sequence[str]], list[Result]], name: str, count: int
) -> list[Result]:
    """Return a result for each of ``count`` seeds, the same however many workers share them."""
    seeds = [f"{name} {number}" for number in range(count)]
    step = min(-(-count // pool.slots), MAX_SEEDS)
    batches = [tuple(seeds[first : first + step]) for first in range(0, count, step)]
    results = dict(pool.as_finished(work, batches))
    return list(chain.from_iterable(results[batch] for batch in batches))


def joined_games(play: Callable[[Sequence[str]], list[Rows]], seeds: Sequence[str]) -> Rows:
    """Play a game for each seed, and join their rows."""
    return joined(play(seeds))


def _opening(bot: SearchBot, variant: Variant, random: Random) -> Board:
    size = (variant.side, variant.side)
    bot.new_game()
    if random.random() < EARLY_START_CHANCE:
        return scatter(size, variant.rule, random.randrange(3), random)
    return even_opening(bot, size, variant.rule, OPENING_MARGIN, random)


def teacher_games(variant: Variant, nodes: int, seeds: Sequence[str]) -> list[Rows]:
    """Play the ``default`` bot against itself, a game for each seed."""
    bot, games = make_search_bot(BotConfig(hash_mb=1)), []
    for random in map(Random, seeds):
        board = _opening(bot, variant, random)
        searches = play_on(bot, board, nodes, random)
        moves = board.history
        targets = [SearchTarget({s.line[0]: 1}, chance) for s, chance in take_back(board, searches)]
        games.append(game_rows(moves, targets[::-1], variant.side))
    return games


def self_play(variant: Variant, model: Model, simulations: int, seeds: Sequence[str]) -> list[Rows]:
    constants = (TREE_SETTINGS[name] / 100 for name in ("exploration", "caution"))
    tree = Tree(policy_value_net(model), HASH_MB, *constants)
    dealer, games = make_search_bot(BotConfig(hash_mb=1)), []
    for random in map(Random, seeds):
        board = _opening(dealer, variant, random)
        targets: list[SearchTarget] = []
        tree.clear(0)
        while not board.over:
            targets.append(_search(tree, board, simulations, random))
            moves, visits = zip(*targets[-1].shares.items(), strict=True)
            sampled = len(targets) <= SAMPLED_PLIES
            board.play(random.choices(moves, visits)[0] if sampled else moves[0])
        after = 0.5 if board.winner is None else float(board.winner == board.to_move)
        shares, chances = zip(*targets, strict=True)
        labels = td_lambda_returns(chances, [False] * len(chances), after, TD_LAMBDA)
        targets = list(map(SearchTarget, shares, labels))
        games.append(game_rows(board.history, targets, variant.side))
    return games


def _search(tree: Tree, board: Board, simulations: int, random: Random) -> SearchTarget:
    count, winning_plies = tree.start(board)
    if winning_plies:
        return SearchTarget({tree.choices()[0][0]: 1}, 1)
    # Dirichlet noise at the root, as in AlphaZero.
    noise = [random.gammavariate(NOISE_CONCENTRATION / count, 1) + 1e-30 for _ in range(count)]
    tree.perturb((np.array(noise) / sum(noise)).tolist(), NOISE_SHARE)
    tree.grow(Deadline(), simulations if count > 1 else 1)
    choices = tree.choices()
    return SearchTarget(
        {move: visits for move, visits, _ in choices if visits}, (1 + choices[0][2]) / 2
    )


class QPlay(NamedTuple):
    """Gathers transitions for deep Q-learning, by epsilon-greedy play."""

    variant: Variant
    learner: Model
    opponent: Model
    steps: int  # for each seed
    epsilon: float
    discount: float

    def gather(self, seeds: Sequence[str]) -> list[Rows]:
        nets = policy_value_net(self.learner), policy_value_net(self.opponent)
        results = []
        for random in map(Random, seeds):
            games: list[Rows] = []
            while sum(len(game["target"]) for game in games) < self.steps:
                games.append(self.game(*nets, random))
            results.append({name: rows[-self.steps :] for name, rows in joined(games).items()})
        return results

    def game(
        self, learner: NetworkPolicyValue, opponent: NetworkPolicyValue, random: Random
    ) -> Rows:
        """Play a game, and return the learner's boards, moves and discounted results."""
        size, seat = (self.variant.side, self.variant.side), random.randrange(2)
        board = scatter(size, self.variant.rule, random.randint(0, MAX_STONES), random)
        boards, cells = [], []
        while not board.over:
            if random.random() < self.epsilon:
                move = random.choice(board.legal_moves())
            else:
                net = learner if board.to_move == seat else opponent
                move = first_choice(board, net.judge(board)[0])
            if board.to_move == seat:
                boards.append(encode(learner.network.planes, board))
                cells.append(cell_of(move, size))
            board.play(move)
        reward = 0 if board.winner is None else 1 if board.winner == seat else -1
        targets = reward * self.discount ** np.arange(len(cells), dtype=np.float32)[::-1]
        return {"planes": np.array(boards), "cell": np.array(cells), "target": targets}


class Match(NamedTuple):
    """Plays pairs of games from even openings. A player without a net is plain tree search."""

    variant: Variant
    first: Model
    second: Model | None
    simulations: int  # for each move; 0 plays the net's first choice

    def score(self, pool: Pool, name: str, games: int) -> float:
        """Return the first player's share of the points."""
        return float(np.mean(spread(pool, self.pairs, name, -(-games // 2))))

    def pairs(self, seeds: Sequence[str]) -> list[float]:
        bots, scores = [self.bot(self.first), self.bot(self.second)], []
        dealer, size = make_search_bot(BotConfig(hash_mb=1)), (self.variant.side,) * 2
        for random in map(Random, seeds):
            dealer.new_game()
            opening = even_opening(dealer, size, self.variant.rule, MATCH_MARGIN, random)
            scores.append(sum(self.game(bots, opening.copy(), seat) for seat in (0, 1)) / 2)
        return scores

    def bot(self, model: Model | None) -> Bot[Board, str]:
        config = BotConfig(hash_mb=HASH_MB)
        if model is None:
            return TreeBot(PolicyValue(), PLAYOUT_SETTINGS, config)
        guide = policy_value_net(model)
        return TreeBot(guide, TREE_SETTINGS, config) if self.simulations else PolicyBot(guide)

    def game(self, bots: Sequence[Bot[Board, str]], board: Board, seat: int) -> float:
        for bot in bots:
            start_game(bot)
        while not board.over:
            board.play(bots[board.to_move ^ seat].choose(board, Turn(nodes=self.simulations)))
        return 0.5 if board.winner is None else float(board.winner == seat)
