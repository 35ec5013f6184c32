"""Evolves a team in a league of a pool, passive teams, past champions and their exploiters.

The champion and its exploiter each move by an evolution strategy: variations of their traits fight
the same battles, and the best third are averaged.
"""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from statistics import fmean

from entrant.arena.executors import Pool
from entrant.base.errors import reading
from entrant.bots.interface import BotConfig
from entrant.bots.nero.agents import Context
from entrant.bots.nero.team_file import genome_team, save_team
from entrant.training.nero.battles import BattleConfig, check_config, run_terms
from entrant.training.nero.roles import FOUNDERS, PASSIVE, STEPS, Traits, team_genomes
from entrant.training.nero.runs import BEST, BEST_FITNESS, MEAN_FITNESS
from entrant.training.nero.trials import Opponent, Squad, play_trials
from entrant.training.run import Chart, Json, Options, open_run

SEASON = 5  # generations, after which the champion and its exploiter join the archive
PARENTS = 3  # one in this many variations is kept
HEATS = 10  # generations for each founder, before the first champion is chosen
BOLDNESS = 1.5  # variations are this many times as large in the heats and for an exploiter
COOLING, LEAST_BOLDNESS = 0.98, 0.6  # the champion's variations shrink with each generation
PLAY_OFF_ROUNDS = 2  # a play-off has this many generations' battles for each place in the rota
FORGETTING = 0.5  # the weight of the latest score against an opponent
LEAST_NEED = 0.1  # keeps an opponent that is always beaten in the draw
# The groups from which a generation's battles take their opponents in turn.
ROTA = ("pool", "passive", "pool", "archive", "pool", "pool")
POOL_ONLY = ("pool",) * len(ROTA)
EXPLOITER_FITNESS, ARCHIVED = "exploiter's fitness", "archived teams"
CHART = Chart("generation", [[MEAN_FITNESS, BEST_FITNESS, EXPLOITER_FITNESS], [ARCHIVED]])


class League:
    def __init__(self, config: BattleConfig, pool: Pool, checkpoint: Json) -> None:
        self._config, self._pool = config, pool
        self.generation = 0
        self.champion, self._exploiter = FOUNDERS["sniper"], FOUNDERS["charger"]
        self.best = self.champion  # of the champions so far
        self._archive = list(FOUNDERS.values())
        self._scores: dict[str, float] = {}  # the champion's, by opponent
        if checkpoint:
            self.generation = int(checkpoint["generation"])
            self.champion, self._exploiter, self.best, *self._archive = (
                {name: float(traits[name]) for name in STEPS} for traits in checkpoint["teams"]
            )
            self._scores = {key: float(score) for key, score in dict(checkpoint["scores"]).items()}

    def checkpoint(self) -> Json:
        teams = [self.champion, self._exploiter, self.best, *self._archive]
        return {"generation": self.generation, "teams": teams, "scores": self._scores}

    def advance(self) -> Json:
        """Run a generation of the champion, and then one of its exploiter."""
        random = Random(f"{self._config.seed}/{self.generation}")
        if not self.generation:
            self._hold_heats(random)
        opponents = self._draw_opponents(ROTA, random)
        boldness = max(COOLING**self.generation, LEAST_BOLDNESS)
        rivals = [opponent for _, opponent in opponents]
        self.champion, scores = self._evolve(self.champion, boldness, rivals, random)
        for (key, _), column in zip(opponents, zip(*scores, strict=True), strict=True):
            earlier = self._scores.get(key, fmean(column))
            self._scores[key] = earlier + FORGETTING * (fmean(column) - earlier)
        fitnesses = [fmean(row) for row in scores]
        exploited = self._evolve_exploiter(random)
        self.generation += 1
        if self.generation % SEASON == 0:
            self.best = self._play_off([self.best, self.champion], ROTA, random)
            self._archive += [self.champion, self._exploiter]
        row = {MEAN_FITNESS: fmean(fitnesses), BEST_FITNESS: max(fitnesses)}
        return row | {EXPLOITER_FITNESS: exploited, ARCHIVED: len(self._archive)}

    def _evolve_exploiter(self, random: Random) -> float:
        """Evolve a team against the champion alone. Each season's starts from another founder."""
        if self.generation % SEASON == 0:
            founders = list(FOUNDERS.values())
            self._exploiter = founders[self.generation // SEASON % len(founders)]
        champion = self._squad(self.champion)
        self._exploiter, scores = self._evolve(self._exploiter, BOLDNESS, [champion], random)
        return fmean(row[0] for row in scores)

    def _evolve(
        self, team: Traits, boldness: float, opponents: Sequence[Opponent], random: Random
    ) -> tuple[Traits, list[list[float]]]:
        """Run a generation of a team. Return its offspring, and each variation's scores."""
        variations = _variations(team, self._config.population, boldness, random)
        scores = self._play(variations, opponents, random)
        return _offspring(variations, [fmean(row) for row in scores]), scores

    def _groups(self) -> dict[str, Sequence[Opponent]]:
        return {
            "pool": self._config.pool,
            "passive": [BotConfig("random"), *map(self._squad, PASSIVE)],
            "archive": [*map(self._squad, self._archive)],
        }

    def _draw_opponents(self, rota: Sequence[str], random: Random) -> list[tuple[str, Opponent]]:
        """Draw each battle's opponent and its key, the more often the worse the champion fares."""
        config, groups = self._config, self._groups()
        drawn: list[tuple[str, Opponent]] = []
        for battle in range(config.battles):
            group = rota[(self.generation * config.battles + battle) % len(rota)]
            group = group if groups[group] else "archive"
            entries = [(f"{group} {n}", opponent) for n, opponent in enumerate(groups[group])]
            entries = [entry for entry in entries if entry not in drawn] or entries
            needs = [(LEAST_NEED + 1 - self._scores.get(key, 0)) ** 2 for key, _ in entries]
            drawn += random.choices(entries, needs)
        return drawn

    def _hold_heats(self, random: Random) -> None:
        """Evolve every founder a little, and crown the best, since a champion keeps its role.

        Only the pool judges here, as it is the best evidence of how strangers play.
        """
        teams = list(FOUNDERS.values())
        for _ in range(HEATS):
            opponents = [opponent for _, opponent in self._draw_opponents(POOL_ONLY, random)]
            teams = [self._evolve(team, BOLDNESS, opponents, random)[0] for team in teams]
        self._archive += teams
        self.best = self.champion = self._play_off(teams, POOL_ONLY, random)

    def _play_off(self, teams: Sequence[Traits], rota: Sequence[str], random: Random) -> Traits:
        """Return the team that does best against all the groups, weighted as in the rota."""
        groups, opponents = self._groups(), list[Opponent]()
        for name in rota:
            group = random.sample(members := groups[name] or groups["archive"], len(members))
            opponents += islice(cycle(group), PLAY_OFF_ROUNDS * self._config.battles)
        fitnesses = [fmean(row) for row in self._play(teams, opponents, random)]
        return teams[fitnesses.index(max(fitnesses))]

    def _play(
        self, teams: Sequence[Traits], opponents: Sequence[Opponent], random: Random
    ) -> list[list[float]]:
        config, bouts = self._config, [(each, random.getrandbits(32)) for each in opponents]
        squads = [self._squad(traits) for traits in teams]
        return play_trials(
            self._pool, config.rules, squads, bouts, config.squad, config.ticks, config.pool
        )

    def _squad(self, traits: Traits) -> Squad:
        return Squad(team_genomes(traits, self._config.rules, self._config.squad))


def _variations(traits: Traits, count: int, boldness: float, random: Random) -> list[Traits]:
    """Vary all traits at random, in pairs that go opposite ways."""
    variations: list[Traits] = []
    while len(variations) < count:
        shifts = {name: random.gauss(0, boldness * step) for name, step in STEPS.items()}
        variations += [{n: traits[n] + sign * shifts[n] for n in STEPS} for sign in (1, -1)]
    return variations[:count]


def _offspring(variations: Sequence[Traits], fitnesses: Sequence[float]) -> Traits:
    ranked = sorted(range(len(variations)), key=lambda number: -fitnesses[number])
    parents = [variations[number] for number in ranked[: max(len(ranked) // PARENTS, 1)]]
    return {name: fmean(parent[name] for parent in parents) for name in STEPS}


def evolve_in_league(config: BattleConfig, options: Options, generations: int | None) -> None:
    """Run or resume a league, and keep its best champion in the run's folder."""
    check_config(config)
    terms = {key: value for key, value in run_terms(config).items() if key != "neat"}
    with open_run(options, "nero league", terms, CHART) as run:
        pool = run.pool
        with reading(str(run.checkpoint)):
            league = League(config, pool, run.state)
        for generation in run.steps(league.generation, generations):
            run.record(generation, league.advance())
            genomes = team_genomes(league.best, config.rules)
            save_team(
                str(run.folder / BEST), genome_team(genomes, Context(config.rules, Random(0)))
            )
            run.save(league.checkpoint())
